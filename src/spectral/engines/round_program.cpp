#include "spectral/engines/round_program.hpp"

#include "spectral/emit/shared_commands.hpp"
#include "spectral/emit/update_code.hpp"
#include "spectral/engines/columns.hpp"
#include "spectral/engines/cpu/cpu_engine.hpp"
#include "spectral/engines/gpu/gpu_engine.hpp"
#include "spectral/engines/library/library_engine.hpp"

namespace nablacl::spectral {
namespace {

void AppendKernels(RoundCode& code, const NoTransforms&) {
  AppendUpdate(code);
  code.source.Append("#define transformed(...) zero()\n");
}

Commands CommandsOf(const RoundContext&, const RoundWork&, const NoTransforms&) { return {}; }

}  // namespace

RoundProgram EmitProgram(const RoundContext& context, const PassPlan& plan) {
  RoundCode code(context, plan.work);
  std::visit([&](const auto& passes) { AppendKernels(code, passes); }, plan.passes);
  if (plan.work.sweeps_modes) {
    code.source.Include({"spectral/sweep_modes.cl"},
                        {{"CELLS", context.SweptCells()}, {"SUMS_MODES", context.round.SumsModes()}});
  }
  return {code.source.Text(), code.source.Tables()};
}

Commands ListCommands(const RoundContext& context, const PassPlan& plan) {
  Commands commands =
      std::visit([&](const auto& passes) { return CommandsOf(context, plan.work, passes); }, plan.passes);
  if (plan.work.sweeps_modes) commands.emplace_back(SweepOver(context.SweptCells(), "sweep_modes", plan.work.sweep));
  if (context.round.SumsModes()) AddReductions(context, plan.work, commands);
  return commands;
}

}  // namespace nablacl::spectral
