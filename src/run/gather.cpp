#include "run/gather.hpp"

#include <algorithm>
#include <cstring>

namespace nablacl::run {

using Values = std::vector<std::complex<double>>;

void GatherModes(const Communicator& communicator, Spectrum own, const std::function<void(std::size_t, Values)>& take) {
  constexpr std::size_t kPieceModes = std::size_t{1} << 20;
  constexpr std::size_t kModeBytes = sizeof(Values::value_type);
  if (communicator.Size() == 1) return take(0, std::move(own.values));
  // Each slab has `shared` runs of modes, which the ranks share out.
  const int axis = own.share.axis, shared = own.modes.at(axis);
  const std::size_t run = axis == 1 ? own.modes[0] : 1, slabs = own.modes.at(axis + 1);
  const std::size_t step = std::clamp<std::size_t>(kPieceModes / (shared * run), 1, communicator.ShareOf(slabs));
  std::vector<std::vector<int>> held;
  for (ModeShare share = own.share; std::ssize(held) < (communicator.Rank() == 0 ? share.ranks : 1); ++share.rank)
    held.push_back(share.Indices(axis, shared));

  for (std::size_t first = 0; first < slabs; first += step) {
    const std::size_t count = std::min(step, slabs - first), own_slab = held[0].size() * run;
    const auto* const start = reinterpret_cast<const unsigned char*>(own.values.data() + first * own_slab);
    Communicator::Bytes part(start, start + count * own_slab * kModeBytes);
    if (communicator.Rank() > 0) {
      communicator.Send(std::move(part), 0);
      continue;
    }
    Values piece(count * shared * run);
    for (int rank = 0; rank < communicator.Size(); ++rank) {
      const std::vector<int>& indices = held[rank];
      if (rank > 0) part = communicator.Receive(count * indices.size() * run * kModeBytes, rank);
      for (std::size_t i = 0; i < count * indices.size(); ++i) {
        const std::size_t place = i / indices.size() * shared + indices[i % indices.size()];
        std::memcpy(&piece[place * run], &part[i * run * kModeBytes], run * kModeBytes);
      }
    }
    take(first * shared * run, std::move(piece));
  }
}

std::unique_ptr<io::CheckpointReader> OpenOnAllRanks(const Communicator& communicator, const io::Path& checkpoint) {
  auto reader = communicator.Rank() == 0 ? std::make_unique<io::CheckpointReader>(checkpoint) : nullptr;
  communicator.Barrier();
  return reader ? std::move(reader) : std::make_unique<io::CheckpointReader>(checkpoint, /*verify=*/false);
}

}  // namespace nablacl::run
