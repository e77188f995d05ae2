#include <algorithm>

#include "spectral/engines/library/library_arrays.hpp"

namespace nablacl::spectral {
namespace {

/// The library engine's round. A transform may have two plans, and on several ranks an exchange between them.
class LibraryPasses {
 public:
  explicit LibraryPasses(RoundBuilder& builder)
      : builder_(builder), setup_(builder.setup), last_(builder.band[builder.band.dimensions - 1]), arrays_(builder) {
    const Band& band = builder.band;
    for (int axis = band.dimensions - (arrays_.HasTwoPlans() ? 2 : 1); axis >= 0; --axis)
      real_plan_.shape.push_back(band[axis].length);
    complex_plan_ = {.shape = {static_cast<std::size_t>(last_.length), arrays_.batch_columns},
                     .precision = setup_.precision,
                     .axes = {0},
                     .scaling = FftScaling::kNone};
  }

  void Add() {
    AppendKernels();
    if (arrays_.HasTwoPlans()) {
      AddSplitInverses();
    } else {
      for (int f = 0; f < builder_.inverses; ++f) {
        AddSweep("fill_spectrum", arrays_.modes, f);
        AddFft(Launch::Kind::kInverseFft, real_plan_, arrays_.Spectrum(0), arrays_.Points(f));
      }
    }
    const Launch sweep = builder_.Sweep("sweep_points", arrays_.lines * builder_.band[0].length);
    builder_.AddLaunch(sweep);
    builder_.FinishReductions(sweep.groups);
    if (arrays_.HasTwoPlans()) {
      AddSplitForwards();
    } else {
      for (int f = 0; f < builder_.forwards; ++f)
        AddFft(Launch::Kind::kForwardFft, real_plan_, arrays_.Spectrum(f), arrays_.Points(f));
    }
    if (builder_.forwards > 0) builder_.SweepModes();
  }

 private:
  void AppendKernels() {
    const std::vector<Macro> macros = arrays_.Use();
    KernelSource& source = builder_.source;
    source.Define({{"FORWARD_SCALE", source.RealCode(1 / static_cast<double>(builder_.band.TotalLength()))}});
    builder_.AppendSource("source_x", RoundBuilder::InverseOperands(builder_.round));
    builder_.AppendExpressions();
    source.Include({"spectral/library/points.cl",
                    arrays_.HasTwoPlans() ? "spectral/library/two_plans.cl" : "spectral/library/one_plan.cl"},
                   macros);
  }

  void AddSweep(std::string kernel, std::size_t count, int field) {
    Launch sweep = builder_.Sweep(std::move(kernel), count);
    sweep.part = field;
    builder_.AddLaunch(sweep);
  }

  void AddFft(Launch::Kind kind, const FftSpec& plan, const Launch::Place& spectrum, const Launch::Place& points) {
    builder_.AddLaunch({.kind = kind, .spectrum = spectrum, .points = points, .fft = plan});
  }

  void TransformColumns(Launch::Kind kind, int field) {
    for (std::size_t batch = 0; batch < arrays_.ColumnBatches(); ++batch)
      AddFft(kind, complex_plan_, arrays_.Spectrum(field, batch), arrays_.Spectrum(field, batch));
  }

  void TransformPlanes(Launch::Kind kind, int field) {
    FftSpec plan = real_plan_;
    for (std::size_t batch = 0; batch < arrays_.PlaneBatches(); ++batch) {
      plan.batch = std::min(arrays_.batch_planes, arrays_.planes - batch * arrays_.batch_planes);
      AddFft(kind, plan, arrays_.Slab(batch), arrays_.Points(field, batch));
    }
  }

  /// Each field is under way to the other ranks while the next one is prepared.
  void Overlap(int fields, const std::function<void(int)>& before, const std::function<void(int)>& after) {
    const std::size_t run = arrays_.batch_columns * setup_.CellBytes(), runs = arrays_.planes;
    const int parcels = setup_.IsSplit() ? static_cast<int>(arrays_.ColumnBatches()) : 0;
    for (int f = 0; f <= fields; ++f) {
      if (f < fields) before(f);
      for (int batch = 0; f < fields && batch < parcels; ++batch) {
        const auto [array, offset] = arrays_.Spectrum(f, batch);
        builder_.StartExchange(array, {offset, run, runs, run, run * runs});
      }
      if (f == 0) continue;
      if (parcels > 0) builder_.FinishExchanges(f < fields ? parcels : 0);
      after(f - 1);
    }
  }

  void AddSplitInverses() {
    const auto before = [&](int f) {
      AddSweep("fill_columns", arrays_.columns * last_.length, f);
      TransformColumns(Launch::Kind::kInverseFft, f);
    };
    Overlap(builder_.inverses, before, [&](int f) {
      AddSweep("spread_modes", arrays_.modes, f);
      TransformPlanes(Launch::Kind::kInverseFft, f);
    });
  }

  void AddSplitForwards() {
    const auto before = [&](int f) {
      TransformPlanes(Launch::Kind::kForwardFft, f);
      AddSweep("gather_modes", arrays_.columns * arrays_.planes * setup_.communicator.Size(), f);
    };
    Overlap(builder_.forwards, before, [&](int f) {
      AddSweep("extend_columns", arrays_.columns * (last_.length - last_.points), f);
      TransformColumns(Launch::Kind::kForwardFft, f);
    });
  }

  RoundBuilder& builder_;
  const Setup& setup_;
  const BandAxis& last_;
  LibraryArrays arrays_;
  FftSpec real_plan_{
      .kind = FftKind::kReal, .precision = setup_.precision, .scaling = FftScaling::kNone, .keep_input = false};
  FftSpec complex_plan_;
};

}  // namespace

void AddLibraryPasses(RoundBuilder& builder) { LibraryPasses(builder).Add(); }

}  // namespace nablacl::spectral
