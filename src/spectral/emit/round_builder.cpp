#include "spectral/emit/round_builder.hpp"

#include <algorithm>

#include "spectral/plan/gpu_shape.hpp"
#include "spectral/runtime/state_copy.hpp"

namespace nablacl::spectral {

std::vector<RoundPlan> PlanRounds(const Setup& setup, const Schedule& schedule) {
  std::vector<RoundPlan> plans;
  for (std::size_t index = 0; index < schedule.rounds.size(); ++index) {
    const bool is_primed = index > 0 && plans.back().launches.back().chaining_part;
    std::optional<RoundBuilder> builder;
    for (const bool bundles : {false, true}) {
      builder.emplace(setup, schedule, index, is_primed).bundles_fields = bundles;
      builder->AddPasses();
      if (!builder->HasTooManyBuffers()) break;
    }
    plans.push_back(builder->Finish());
  }
  return plans;
}

RoundBuilder::RoundBuilder(const Setup& engine_setup, const Schedule& task_schedule, std::size_t index, bool primed)
    : setup(engine_setup),
      schedule(task_schedule),
      round(task_schedule.rounds[index]),
      successor(setup.tuning.chain.value_or(true) ? SuccessorOf(task_schedule, index) : nullptr),
      only_feeds_successor(successor != nullptr && OnlyFeedsNextRound(task_schedule, index)),
      is_primed(primed),
      band(round.all_modes ? MakeBand(setup.grid, round.space) : setup.state),
      inverses(static_cast<int>(round.inverses.size())),
      forwards(static_cast<int>(round.forwards.size())),
      source(setup) {
  std::vector<int> kinds, indices;
  for (const Term reduction : round.reductions) {
    kinds.push_back(reduction->tag);
    indices.push_back(schedule.scalars.at(reduction));
  }
  source.Define({{"BAND", source.BandCode(band)},
                 {"STATE", source.BandCode(setup.state)},
                 {"FULL", source.BandCode(MakeBand(setup.grid, round.space))},
                 {"X_AXIS", "BAND.x"},
                 {"Y_AXIS", "BAND.y"},
                 {"Z_AXIS", "BAND.z"},
                 {"LAST_AXIS", fmt::format("BAND.{}", AxisName(band.dimensions - 1))},
                 {"SHARE", setup.PointShare(band)},
                 {"INVERSES", inverses},
                 {"FORWARDS", forwards},
                 {"REDUCTIONS", kinds.size()},
                 {"SWEEP_GROUP", SweepGroup()},
                 {"SWEEP_SPAN", SweepSpan()}});
  source.DefineList("kInverseOdd", OddAxes(round.inverses));
  source.DefineList("kForwardOdd", OddAxes(round.forwards));
  source.DefineList("kReductionKinds", kinds);
  source.DefineList("kScalarIndices", indices);
  source.NoteExtent(2 * MakeBand(setup.grid, round.space).TotalLength());
  source.Include({"noise.cl", "arrays.cl", "reductions.cl"});
  UseBuffer({BufferUse::Kind::kOwn, "scalars", "real", 0, {schedule.scalars.size() * setup.RealBytes()}});
}

void RoundBuilder::AddPasses() {
  if (!round.HasPoints()) {
    AppendExpressions();
    source.Append("#define transformed(...) zero()\n");
    SweepModes();
  } else if (setup.shape == Shape::kCpu) {
    AddCpuPasses(*this);
  } else if (setup.shape == Shape::kGpu && WhyNotOnGpu(setup, band).empty()) {
    AddGpuPasses(*this);
  } else {
    AddLibraryPasses(*this);
  }
  UseBuffer({BufferUse::Kind::kWork, "partials", "real", 0, {partials_ * round.reductions.size() * setup.RealBytes()}});
}

std::vector<Term> RoundBuilder::InverseOperands(const Round& of) {
  std::vector<Term> operands;
  for (const Term inverse : of.inverses) operands.push_back(inverse[0]);
  return operands;
}

std::vector<int> RoundBuilder::OddAxes(const std::vector<Term>& transforms) {
  std::vector<int> odd;
  for (const Term transform : transforms) odd.push_back(static_cast<int>(DomainOf(transform).odd));
  return odd;
}

std::string RoundBuilder::UseBuffer(const BufferUse& use) {
  if (std::ranges::count(plan_.buffers, use.name, &BufferUse::name) == 0) plan_.buffers.push_back(use);
  source.NoteExtent(use.pieces.bytes / setup.CellBytes() * RanksIn(use));
  return use.name;
}

// A CPU core is fastest on a long run of its own.
int RoundBuilder::SweepGroup() const {
  const bool is_cpu = setup.device.type == DeviceType::kCpu && setup.shape != Shape::kGpu;
  return is_cpu ? 1 : static_cast<int>(std::min<std::size_t>(256, setup.device.max_work_group_size));
}

int RoundBuilder::SweepSpan() const {
  return SweepGroup() == 1 ? 512 : SweepGroup() * (round.reductions.empty() ? 1 : 8);
}

Launch RoundBuilder::Sweep(std::string kernel, std::size_t count) const {
  return {.kernel = std::move(kernel), .groups = CeilDivide(count, SweepSpan()), .width = SweepGroup()};
}

void RoundBuilder::FinishReductions(std::size_t jobs) {
  partials_ = jobs;
  if (round.reductions.empty()) return;
  AddLaunch({.kernel = "finish_reductions", .groups = round.reductions.size(), .width = SweepGroup()});
  if (setup.IsSplit()) AddLaunch({.kind = Launch::Kind::kJoinReductions});
}

void RoundBuilder::StartExchange(const std::string& buffer, const parallel::Parcel& parcel) {
  AddLaunch({.kind = Launch::Kind::kStartExchange, .spectrum = {buffer}, .parcel = parcel});
  plan_.exchanged += parcel.Bytes() * (setup.share.ranks - 1);
}

void RoundBuilder::SweepModes() {
  const std::size_t cells = setup.ModeLayout(band).size;
  source.Include({"sweep_modes.cl"}, {{"CELLS", cells}, {"SUMS_MODES", round.SumsModes()}});
  const Launch sweep = Sweep("sweep_modes", cells);
  AddLaunch(sweep);
  if (round.SumsModes()) FinishReductions(sweep.groups);
}

void RoundBuilder::RunWholeStages() {
  const auto pieces_of = [&](int index) {
    return Register::PiecesOf(setup, register_fields_).ParameterNames(UseRegister(index));
  };
  std::vector<std::string> choices;
  for (std::size_t piece = 0; piece < Register::PiecesOf(setup, register_fields_).Count(); ++piece) {
    std::string input;
    for (std::size_t variant = 0; variant < schedule.inputs.size(); ++variant)
      input += fmt::format("variant == {} ? {} : ", variant, pieces_of(schedule.inputs[variant])[piece]);
    choices.push_back(fmt::format("{} = {}0", pieces_of(Slot::kInput)[piece], input));
  }
  source.Define({{"STAGES", schedule.inputs.size()}, {"NEXT_INPUT", fmt::format("{}", fmt::join(choices, ", "))}});
  source.Include({"fused_stages.cl"});
  plan_.runs_stages = true;
}

RoundPlan RoundBuilder::Finish() {
  DefineParameters();
  const double weight = round.SumsModes() ? 1 : 1 / static_cast<double>(setup.grid.TotalPoints());
  source.Define({{"PARTIALS", partials_}, {"SUM_WEIGHT", source.RealCode(weight)}});
  plan_.source = source.Text();
  plan_.tables = source.Tables();
  plan_.reductions = round.reductions;
  plan_.is_constant = round.is_constant;
  return std::move(plan_);
}

}  // namespace nablacl::spectral
