#include <algorithm>

#include "spectral/round_builder.hpp"

namespace nablacl::spectral {
namespace {

/// The library engine's round. On several ranks each transform has two parts, with an exchange between them.
class LibraryPasses {
 public:
  explicit LibraryPasses(RoundBuilder& builder)
      : builder_(builder),
        setup_(builder.setup),
        last_(builder.band[builder.band.dimensions - 1]),
        share_(setup_.PointShare(builder.band)) {
    const Band& band = builder.band;
    for (int axis = band.dimensions - (setup_.IsSplit() ? 2 : 1); axis >= 0; --axis)
      real_plan_.shape.push_back(band[axis].length);
    real_plan_.batch = setup_.IsSplit() ? share_ : 1;
    lines_ = band.TotalLength() / band[0].length;
    if (setup_.IsSplit()) lines_ = lines_ / last_.length * share_;
    modes_ = lines_ * (band[0].length / 2 + 1);
    columns_ = setup_.IsSplit() ? setup_.ModeLayout(band).size / last_.modes : 0;
    complex_plan_ = {.shape = {static_cast<std::size_t>(last_.length), columns_},
                     .precision = setup_.precision,
                     .axes = {0},
                     .scaling = FftScaling::kNone};
  }

  void Add() {
    AppendKernels();
    if (setup_.IsSplit()) {
      AddSplitInverses();
    } else {
      for (int f = 0; f < builder_.inverses; ++f) {
        AddSweep("fill_spectrum", modes_, f);
        AddFft(Launch::Kind::kInverseFft, real_plan_, spectra_[0], arrays_[f]);
      }
    }
    const Launch sweep = builder_.Sweep("sweep_points", lines_ * builder_.band[0].length);
    builder_.AddLaunch(sweep);
    builder_.FinishReductions(sweep.groups);
    if (setup_.IsSplit()) {
      AddSplitForwards();
    } else {
      for (int f = 0; f < builder_.forwards; ++f)
        AddFft(Launch::Kind::kForwardFft, real_plan_, spectra_[f], arrays_[f]);
    }
    if (builder_.forwards > 0) builder_.SweepModes();
  }

 private:
  std::string UseSpectrum(const std::string& name, std::size_t cells) {
    const std::size_t bytes = builder_.inverses + builder_.forwards > 0 ? cells * setup_.CellBytes() : 1;
    return builder_.UseBuffer({BufferUse::Kind::kWork, name, "cplx", 0, bytes});
  }

  void AppendKernels() {
    const int fields = std::max(builder_.inverses, builder_.forwards);
    // On one rank, the inverse transforms take turns in one spectrum.
    for (int f = 0; f < std::max(setup_.IsSplit() ? fields : builder_.forwards, 1); ++f) {
      const std::size_t cells =
          setup_.IsSplit() ? columns_ * std::max(last_.length, share_ * setup_.communicator.Size()) : modes_;
      spectra_.push_back(UseSpectrum(fmt::format("spectrum{}", f), cells));
    }
    if (setup_.IsSplit()) UseSpectrum("slab", modes_);
    for (int f = 0; f < fields; ++f) {
      const std::size_t bytes = setup_.RealBytes() * lines_ * builder_.band[0].length;
      arrays_.push_back(builder_.UseBuffer({BufferUse::Kind::kWork, fmt::format("points{}", f), "real", 0, bytes}));
    }
    KernelSource& source = builder_.source;
    source.Define({{"FORWARD_SCALE", source.RealCode(1 / static_cast<double>(builder_.band.TotalLength()))}});
    builder_.AppendSource("source_x", RoundBuilder::InverseOperands(builder_.round));
    builder_.AppendExpressions();
    source.Include({"library_points.cl", setup_.IsSplit() ? "library_split.cl" : "library_whole.cl"},
                   {{"LINES", fmt::format("((index_t){})", lines_)},
                    {"SPECTRA", fmt::format("{}", fmt::join(spectra_, ", "))},
                    {"POINT_ARRAYS", arrays_.empty() ? "0" : fmt::format("{}", fmt::join(arrays_, ", "))}});
  }

  void AddSweep(std::string kernel, std::size_t count, int field) {
    Launch sweep = builder_.Sweep(std::move(kernel), count);
    sweep.part = field;
    builder_.AddLaunch(sweep);
  }

  void AddFft(Launch::Kind kind, const FftSpec& plan, const std::string& spectrum, const std::string& points) {
    builder_.AddLaunch({.kind = kind, .spectrum = spectrum, .points = points, .fft = plan});
  }

  /// Each field is under way while the next one is prepared.
  void Overlap(int fields, const std::function<void(int)>& before, const std::function<void(int)>& after) {
    const std::size_t run = columns_ * setup_.CellBytes(), runs = share_;
    for (int f = 0; f <= fields; ++f) {
      if (f < fields) {
        before(f);
        builder_.StartExchange(spectra_[f], {0, run, runs, run, run * runs});
      }
      if (f == 0) continue;
      builder_.FinishExchanges(f < fields ? 1 : 0);
      after(f - 1);
    }
  }

  void AddSplitInverses() {
    const auto before = [&](int f) {
      AddSweep("fill_columns", columns_ * last_.length, f);
      AddFft(Launch::Kind::kInverseFft, complex_plan_, spectra_[f], spectra_[f]);
    };
    Overlap(builder_.inverses, before, [&](int f) {
      AddSweep("spread_modes", modes_, f);
      AddFft(Launch::Kind::kInverseFft, real_plan_, "slab", arrays_[f]);
    });
  }

  void AddSplitForwards() {
    const auto before = [&](int f) {
      AddFft(Launch::Kind::kForwardFft, real_plan_, "slab", arrays_[f]);
      AddSweep("gather_modes", columns_ * share_ * setup_.communicator.Size(), f);
    };
    Overlap(builder_.forwards, before, [&](int f) {
      AddSweep("extend_columns", columns_ * (last_.length - last_.points), f);
      AddFft(Launch::Kind::kForwardFft, complex_plan_, spectra_[f], spectra_[f]);
    });
  }

  RoundBuilder& builder_;
  const Setup& setup_;
  const BandAxis& last_;
  const int share_;
  std::size_t lines_;    // along x, that this rank transforms
  std::size_t modes_;    // of those lines
  std::size_t columns_;  // along the last axis, that each rank has room for
  FftSpec real_plan_{
      .kind = FftKind::kReal, .precision = setup_.precision, .scaling = FftScaling::kNone, .keep_input = false};
  FftSpec complex_plan_;
  std::vector<std::string> spectra_, arrays_;
};

}  // namespace

void AddLibraryPasses(RoundBuilder& builder) { LibraryPasses(builder).Add(); }

}  // namespace nablacl::spectral
