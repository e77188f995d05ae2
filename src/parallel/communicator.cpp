#include "nablacl/parallel/communicator.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "nablacl/core/error.hpp"
#include "parallel/shared_memory.hpp"

namespace nablacl {
namespace {

using namespace std::chrono_literals;
using Watch = std::chrono::steady_clock;

// A notice is one of these, and then the message.
constexpr char kBadInput = 'i', kOtherFailure = 'e';

}  // namespace

Communicator::Communicator(std::shared_ptr<Transport> transport)
    : transport_(std::move(transport)), info_(transport_->Info()), has_failed_(std::make_shared<bool>()) {
  shares_memory_ = Size() > 1 && info_.ranks_on_node == Size() && parallel::AttachSharedMemory(*this, 0);
}

Slab Communicator::SlabOf(std::size_t extent, int rank) const {
  const std::size_t first = std::min(rank * ShareOf(extent), extent);
  return {first, std::min(ShareOf(extent), extent - first)};
}

void Communicator::Await(const std::function<bool()>& is_done) const {
  const Watch::time_point start = Watch::now();
  while (!is_done()) {
    // A CPU device, a compiler or a file's writer may need this core.
    const Watch::duration waited = Watch::now() - start;
    waited < 50ms ? std::this_thread::yield() : std::this_thread::sleep_for(200us);
    // Not at once, so that an error that all ranks are about to meet is each one's own.
    const std::optional<std::string> notice = waited > 1s ? transport_->TakeNotice() : std::nullopt;
    if (!notice) continue;
    *has_failed_ = true;
    if (notice->front() == kBadInput) throw InputError(notice->substr(1));
    throw Error(notice->substr(1));
  }
}

void Communicator::Await(const Transport::Pending& request) const {
  Await([&] { return request->IsDone(); });
}

void Communicator::Fail(const std::exception& error) const {
  if (Size() == 1 || std::exchange(*has_failed_, true)) return;
  const char kind = dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kOtherFailure;
  const Transport::Pending notice =
      transport_->StartNotice(kind + ("on rank " + std::to_string(Rank())) + ": " + error.what());
  // A rank that has failed too may never take it.
  const Watch::time_point deadline = Watch::now() + 10s;
  while (!notice->IsDone() && Watch::now() < deadline) std::this_thread::sleep_for(200us);
}

Communicator::Bytes Communicator::AllGatherBytes(const void* own, std::size_t bytes) const {
  const auto* const first = static_cast<const unsigned char*>(own);
  if (Size() == 1) return {first, first + bytes};
  const auto arrays = std::make_shared<std::pair<Bytes, Bytes>>(Bytes(first, first + bytes), Bytes(bytes * Size()));
  Await(transport_->StartAllGather({arrays, arrays->first.data(), arrays->second.data(), bytes}));
  return std::move(arrays->second);
}

std::vector<double> Communicator::Join(const std::vector<double>& own,
                                       const std::function<double(std::size_t, double, double)>& join) const {
  std::vector<double> all = AllGather(own);
  for (std::size_t i = own.size(); i < all.size(); ++i) {
    double& total = all[i % own.size()];
    total = join(i % own.size(), total, all[i]);
  }
  all.resize(own.size());
  return all;
}

std::string Communicator::Broadcast(std::string text) const {
  if (Size() == 1) return text;
  text.resize(AllGather(std::vector{text.size()}).front());
  const auto shared = std::make_shared<std::string>(std::move(text));
  Await(transport_->StartBroadcast({shared, nullptr, shared->data(), shared->size()}));
  return std::move(*shared);
}

void Communicator::Send(Bytes bytes, int to) const {
  const auto shared = std::make_shared<Bytes>(std::move(bytes));
  Await(transport_->StartSend({shared, shared->data(), nullptr, shared->size()}, to));
}

Communicator::Bytes Communicator::Receive(std::size_t bytes, int from) const {
  const auto shared = std::make_shared<Bytes>(bytes);
  Await(transport_->StartReceive({shared, nullptr, shared->data(), bytes}, from));
  return std::move(*shared);
}

}  // namespace nablacl
