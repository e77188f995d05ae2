#include <algorithm>

#include "spectral/emit/shared_commands.hpp"
#include "spectral/engines/library/library_engine.hpp"

namespace nablacl::spectral {
namespace {

constexpr bool kToPoints = true, kToModes = false;

/// Lists the transforms of a round, with the sweeps and exchanges between their plans.
class TransformList {
 public:
  TransformList(const RoundContext& context, const RoundWork& work, const LibraryPasses& passes, Commands& commands)
      : context_(context), work_(work), passes_(passes), last_(context.band[context.last_axis]), commands_(commands) {}

  void AddInverses() {
    if (!passes_.has_two_plans) {
      for (int field = 0; field < context_.inverses; ++field) {
        AddSweep("fill_spectrum", passes_.modes, field);
        commands_.emplace_back(RunFft{kToPoints, RealSpec(), passes_.spectra.At(0), passes_.points.At(field)});
      }
      return;
    }
    const auto before = [&](int field) {
      AddSweep("fill_columns", passes_.columns * last_.length, field);
      AddColumns(kToPoints, field);
    };
    AroundExchanges(context_.inverses, before, [&](int field) {
      AddSweep("spread_modes", passes_.modes, field);
      AddPlanes(kToPoints, field);
    });
  }

  void AddForwards() {
    if (!passes_.has_two_plans) {
      for (int field = 0; field < context_.forwards; ++field)
        commands_.emplace_back(RunFft{kToModes, RealSpec(), passes_.spectra.At(field), passes_.points.At(field)});
      return;
    }
    const auto before = [&](int field) {
      AddPlanes(kToModes, field);
      AddSweep("gather_modes", passes_.columns * passes_.planes * context_.setup.split.Ranks(), field);
    };
    AroundExchanges(context_.forwards, before, [&](int field) {
      AddSweep("extend_columns", passes_.columns * (last_.length - last_.points), field);
      AddColumns(kToModes, field);
    });
  }

 private:
  /// Along all axes or, with two plans, all but the last.
  FftSpec RealSpec() const {
    FftSpec spec{.kind = FftKind::kReal,
                 .precision = context_.setup.precision,
                 .scaling = FftScaling::kNone,
                 .keep_input = false};
    for (int axis = context_.last_axis - (passes_.has_two_plans ? 1 : 0); axis >= 0; --axis)
      spec.shape.push_back(context_.band[axis].length);
    return spec;
  }

  void AddSweep(std::string kernel, std::size_t elements, int field) {
    LaunchKernel sweep = SweepOver(elements, std::move(kernel), work_.sweep);
    sweep.scope = OneField{field};
    commands_.emplace_back(sweep);
  }

  void AddColumns(bool is_inverse, int field) {
    const FftSpec spec{.shape = {static_cast<std::size_t>(last_.length), passes_.batch_columns},
                       .precision = context_.setup.precision,
                       .axes = {0},
                       .scaling = FftScaling::kNone};
    for (std::size_t batch = 0; batch < passes_.spectra.batches; ++batch) {
      const ArrayPlace place = passes_.spectra.At(field, batch);
      commands_.emplace_back(RunFft{is_inverse, spec, place, place});
    }
  }

  void AddPlanes(bool is_inverse, int field) {
    FftSpec spec = RealSpec();
    for (std::size_t batch = 0; batch < passes_.points.batches; ++batch) {
      spec.batch = std::min(passes_.batch_planes, passes_.planes - batch * passes_.batch_planes);
      commands_.emplace_back(RunFft{is_inverse, spec, passes_.slab.At(0, batch), passes_.points.At(field, batch)});
    }
  }

  /// Each field is under way to the other ranks while the next one is prepared.
  void AroundExchanges(int fields, const std::function<void(int)>& before, const std::function<void(int)>& after) {
    const std::size_t run = passes_.batch_columns * context_.setup.CellBytes(), runs = passes_.planes;
    const int parcels = context_.setup.split.Exchanges() ? static_cast<int>(passes_.spectra.batches) : 0;
    for (int field = 0; field <= fields; ++field) {
      if (field < fields) before(field);
      for (int batch = 0; field < fields && batch < parcels; ++batch) {
        const auto [array, offset] = passes_.spectra.At(field, batch);
        commands_.emplace_back(StartExchange{array, {offset, run, runs, run, run * runs}});
      }
      if (field == 0) continue;
      if (parcels > 0) commands_.emplace_back(FinishExchanges{.left = field < fields ? parcels : 0});
      after(field - 1);
    }
  }

  const RoundContext& context_;
  const RoundWork& work_;
  const LibraryPasses& passes_;
  const BandAxis& last_;
  Commands& commands_;
};

}  // namespace

Commands CommandsOf(const RoundContext& context, const RoundWork& work, const LibraryPasses& passes) {
  Commands commands;
  TransformList transforms(context, work, passes, commands);
  transforms.AddInverses();
  commands.emplace_back(SweepOver(passes.lines * context.band[0].length, "sweep_points", work.sweep));
  AddReductions(context, work, commands);
  transforms.AddForwards();
  return commands;
}

}  // namespace nablacl::spectral
