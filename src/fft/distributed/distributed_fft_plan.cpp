#include "nablacl/fft/distributed_fft_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "fft/distributed/slab_blocks.hpp"
#include "fft/plan/operands.hpp"
#include "fft/providers/provider.hpp"
#include "nablacl/fft/fft_plan.hpp"

namespace nablacl {
namespace {

using fft::kSignal;
using fft::kSpectrum;
using fft::Side;
using fft::SlabBlocks;
using Chunk = SlabBlocks::Chunk;

void CheckSupported(const FftSpec& spec) {
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) throw InputError(fmt::format("a distributed FFT {}", rule));
  };
  require(spec.shape.size() == 3, fmt::format("has a shape of 3 axes, not {}", spec.shape.size()));
  require(spec.kind == FftKind::kComplex || spec.kind == FftKind::kReal,
          fmt::format("is complex or real, not {}", NameOf(spec.kind)));
  require(spec.precision != Precision::kHalf, "is in single or double precision, not half");
  require(spec.batch == 1, "takes no `batch`: call it for each array");
  require(spec.axes.empty(), "transforms all axes, so leave `axes` empty");
  require(spec.signal == FftLayout{} && spec.spectrum == FftLayout{}, "takes no layouts: its slabs are dense");
  require(!spec.in_place, "pads no rows, so leave `in_place` unset; its input and output may still share a buffer");
  require(spec.vkfft.reorder_four_step, "needs `reorder_four_step`");
  fft::Resolve(spec);
  fft::CheckProviderSettings(spec);
}

// Ranks that differ in these would wait for ever, or mix up their numbers.
void CheckRanksAgree(const Communicator& communicator, const FftSpec& spec, const DistributedFftOptions& options) {
  const std::vector<std::size_t> own = {spec.shape[0],           spec.shape[1],
                                        spec.shape[2],           static_cast<std::size_t>(spec.kind),
                                        BytesOf(spec.precision), static_cast<std::size_t>(spec.scaling),
                                        options.transposed,      options.chunks};
  const std::vector<std::size_t> all = communicator.AllGather(own);
  for (std::size_t i = own.size(); i < all.size(); ++i) {
    if (all[i] == all[i % own.size()]) continue;
    throw InputError(
        fmt::format("ranks 0 and {} differ in the shape, kind, precision, scaling or options of a distributed FFT",
                    i / own.size()));
  }
}

/// The part of `chunk` that a slab of `count` reaches.
Slab Within(const Chunk& chunk, std::size_t count) {
  const std::size_t first = std::min(chunk.slab.first, count);
  return {first, std::min(chunk.slab.count, count - first)};
}

fft::Location LocationOf(const FftBuffer& buffer) { return {buffer.Real().memory, buffer.Real().offset_bytes}; }

}  // namespace

// Forward: planes are transformed into the blocks and exchanged, which leaves columns to transform. Inverse retraces
// it.
class DistributedFftPlan::Implementation {
 public:
  Implementation(const OpenclBackend& backend, const Communicator& communicator, const FftSpec& spec,
                 const DistributedFftOptions& options)
      : transposed_(options.transposed),
        z_(communicator.SlabOf(spec.shape[0])),
        y_(communicator.SlabOf(spec.shape[1])),
        blocks_(backend, communicator, spec, options.chunks),
        exchange_(backend, communicator) {
    for (const Side side : {kSignal, kSpectrum}) {
      FftSpec slab = spec;
      slab.shape = {SlabOf(side).count, spec.shape[side == kSpectrum && transposed_ ? 0 : 1], spec.shape[2]};
      slab.keep_input = true;
      if (SlabOf(side).count > 0) rules_[side].emplace(slab, backend.Context()());
    }
    if (z_.count > 0) {
      FftSpec planes = spec;
      planes.shape = {spec.shape[1], spec.shape[2]};
      planes.batch = Within(blocks_.AlongZ().front(), z_.count).count;
      planes.keep_input = true;
      plane_spectra_ = backend.Allocate("fft planes", planes_.emplace(backend, planes, workspace_).SpectrumBytes());
    }
    if (y_.count > 0) {
      // Each plan scales for its own axes, and that of the planes brings in the factors.
      FftSpec columns = spec;
      columns.shape = blocks_.ColumnShape();
      columns.kind = FftKind::kComplex;
      columns.axes = {0};
      columns.forward_factor = columns.inverse_factor = 1;
      columns.signal = columns.spectrum = blocks_.ColumnLayout();
      columns_.emplace(backend, columns, workspace_);
    }
  }

  void Forward(const FftBuffer& signal, const FftBuffer& spectrum) {
    Check(kSignal, signal, spectrum);
    SendAfter(blocks_.AlongZ(), [&](const Chunk& chunk) { ForwardPlanes(chunk, signal); });
    const Work columns = [&](const Chunk& chunk) { TransformColumns(kSignal, chunk); };
    if (transposed_) {
      std::ranges::for_each(blocks_.AlongY(), columns);
    } else {
      SendAfter(blocks_.AlongY(), columns);
    }
    MoveSpectrum(SlabBlocks::kOut, spectrum);
  }

  void Inverse(const FftBuffer& spectrum, const FftBuffer& signal) {
    Check(kSpectrum, spectrum, signal);
    MoveSpectrum(SlabBlocks::kIn, spectrum);
    const Work columns = [&](const Chunk& chunk) { TransformColumns(kSpectrum, chunk); };
    if (transposed_) {
      std::ranges::for_each(blocks_.AlongY(), columns);
    } else {
      ReceiveFor(blocks_.AlongY(), columns);
    }
    ReceiveFor(blocks_.AlongZ(), [&](const Chunk& chunk) { InversePlanes(chunk, signal); });
  }

  Slab SlabOf(Side side) const { return side == kSpectrum && transposed_ ? y_ : z_; }
  std::size_t Bytes(Side side) const { return rules_[side] ? rules_[side]->Bytes(side) : 0; }
  std::size_t WorkspaceBytes() const {
    return blocks_.Memory().Bytes() + plane_spectra_.Bytes() +
           std::max(planes_ ? planes_->WorkspaceBytes() : 0, columns_ ? columns_->WorkspaceBytes() : 0);
  }

 private:
  using Work = std::function<void(const Chunk&)>;

  // The input goes into the blocks, and only then does the output come out of them. So the two may overlap.
  void Check(Side from, const FftBuffer& input, const FftBuffer& output) const {
    if (rules_[from]) rules_[from]->Check(from, input, blocks_.Memory(), nullptr, 0);
    if (rules_[Other(from)]) rules_[Other(from)]->Check(from, blocks_.Memory(), output, nullptr, 0);
  }

  // Each chunk travels during the work on the next.
  void SendAfter(const std::vector<Chunk>& chunks, const Work& work) {
    for (const Chunk& chunk : chunks) {
      work(chunk);
      exchange_.Start(blocks_.Memory(), chunk.parcel);
      exchange_.Finish(1);
    }
    exchange_.Finish();
  }

  // Each chunk travels during the work on the one before.
  void ReceiveFor(const std::vector<Chunk>& chunks, const Work& work) {
    exchange_.Start(blocks_.Memory(), chunks.front().parcel);
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const bool has_next = i + 1 < chunks.size();
      if (has_next) exchange_.Start(blocks_.Memory(), chunks[i + 1].parcel);
      exchange_.Finish(has_next ? 1 : 0);
      work(chunks[i]);
    }
  }

  // A short last chunk repeats some planes before it, so that one plan serves all.
  Slab BatchFor(Slab planes) const {
    const std::size_t batch = planes_->Spec().batch;
    return {planes.first + planes.count - batch, batch};
  }

  FftBuffer FromPlane(std::size_t plane, const FftBuffer& signal) const {
    return {signal.Real().memory, signal.Real().offset_bytes + plane * (Bytes(kSignal) / z_.count)};
  }

  void ForwardPlanes(const Chunk& chunk, const FftBuffer& signal) const {
    const Slab planes = Within(chunk, z_.count);
    if (planes.count == 0) return;
    const Slab batch = BatchFor(planes);
    planes_->Forward(FromPlane(batch.first, signal), plane_spectra_);
    blocks_.MovePlanes(SlabBlocks::kIn, {plane_spectra_(), (planes.first - batch.first) * blocks_.PlaneBytes()},
                       planes);
  }

  void InversePlanes(const Chunk& chunk, const FftBuffer& signal) const {
    const Slab planes = Within(chunk, z_.count);
    if (planes.count == 0) return;
    const Slab batch = BatchFor(planes);
    blocks_.MovePlanes(SlabBlocks::kOut, {plane_spectra_()}, batch);
    planes_->Inverse(plane_spectra_, FromPlane(batch.first, signal));
  }

  void TransformColumns(Side from, const Chunk& chunk) const {
    if (chunk.slab.first >= y_.count) return;
    const FftBuffer columns(blocks_.Memory(), chunk.parcel.offset);
    from == kSignal ? columns_->Forward(columns) : columns_->Inverse(columns);
  }

  void MoveSpectrum(SlabBlocks::Way way, const FftBuffer& spectrum) const {
    transposed_ ? blocks_.MoveColumns(way, LocationOf(spectrum), y_.count)
                : blocks_.MovePlanes(way, LocationOf(spectrum), {0, z_.count});
  }

  bool transposed_;
  Slab z_, y_;
  SlabBlocks blocks_;
  parallel::Exchange exchange_;
  FftWorkspace workspace_;
  DeviceMemory plane_spectra_;
  // A rank has none of these for a slab that is empty.
  std::array<std::optional<fft::OperandRules>, 2> rules_;
  std::optional<FftPlan> planes_, columns_;
};

DistributedFftPlan::DistributedFftPlan(const OpenclBackend& backend, const Communicator& communicator,
                                       const FftSpec& spec, const DistributedFftOptions& options) {
  CheckSupported(spec);
  CheckRanksAgree(communicator, spec, options);
  implementation_ = std::make_unique<Implementation>(backend, communicator, spec, options);
}

DistributedFftPlan::DistributedFftPlan(DistributedFftPlan&&) noexcept = default;
DistributedFftPlan& DistributedFftPlan::operator=(DistributedFftPlan&&) noexcept = default;
DistributedFftPlan::~DistributedFftPlan() = default;

void DistributedFftPlan::Forward(const FftBuffer& signal, const FftBuffer& spectrum) {
  implementation_->Forward(signal, spectrum);
}

void DistributedFftPlan::Inverse(const FftBuffer& spectrum, const FftBuffer& signal) {
  implementation_->Inverse(spectrum, signal);
}

Slab DistributedFftPlan::SignalSlab() const { return implementation_->SlabOf(kSignal); }
Slab DistributedFftPlan::SpectrumSlab() const { return implementation_->SlabOf(kSpectrum); }
std::size_t DistributedFftPlan::SignalBytes() const { return implementation_->Bytes(kSignal); }
std::size_t DistributedFftPlan::SpectrumBytes() const { return implementation_->Bytes(kSpectrum); }
std::size_t DistributedFftPlan::WorkspaceBytes() const { return implementation_->WorkspaceBytes(); }

}  // namespace nablacl
