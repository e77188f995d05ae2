#include "spectral/engines/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/arithmetic.hpp"
#include "spectral/emit/load_code.hpp"

namespace nablacl::spectral {
namespace {

std::string WorkAtMode(const RoundCode& code, const ColumnSweep& sweep, const std::vector<Term>& reads) {
  codegen::Emitter emitter(code.context.setup.precision, [&](Term term, auto& self) -> Loaded {
    if (term.Is(Op::kColumnVariable)) return fmt::format("variables[{}]", term->tag);
    if (term.Is(Op::kModes)) return fmt::format("old[{}]", IndexIn(reads, term).value());
    return LoadAtMode(code, term, self);
  });
  std::string results;
  for (const auto& [variable, value] : sweep.variables)
    results += fmt::format("  variables[{}] = {};\n", variable->tag, emitter.Real(value));
  for (const auto& [target, value] : sweep.stores)
    results += fmt::format("  {} = without_padding(STATE, m, {});\n", StateElement(target), emitter.Complex(value));
  return emitter.Statements() + results;
}

}  // namespace

void AppendKernels(RoundCode& code, const ColumnPlan& plan) {
  std::string reading, working, walks;
  std::size_t index = 0, most_reads = 1;
  for (std::size_t part = 0; const std::vector<ColumnSweep>& sweeps : code.context.round.columns) {
    walks += fmt::format("if (part == {}) {{ ", part++);
    for (const ColumnSweep& sweep : sweeps) {
      const std::vector<Term>& reads = plan.reads[index];
      reading += fmt::format("if (sweep == {}) {{\n", index);
      for (std::size_t i = 0; i < reads.size(); ++i)
        reading += fmt::format("  old[{}] = {};\n", i, StateElement(FieldRefOf(reads[i])));
      reading += "}\n";
      working += fmt::format("if (sweep == {}) {{\n{}}}\n", index, WorkAtMode(code, sweep, reads));
      walks += fmt::format("walk({}, {}); ", index++, std::to_underlying(sweep.way));
      most_reads = std::max(most_reads, reads.size());
    }
    walks += "} ";
  }
  code.source.Append(fmt::format(
      "\nINLINE void read_mode(PARAMETERS, int sweep, Mode m, cplx* old) {{\n{}}}\n"
      "\nINLINE void work_at_mode(PARAMETERS, int sweep, Mode m, const cplx* old, lanes* variables) {{\n{}}}\n",
      reading, working));
  code.source.Include({"spectral/chebyshev/columns.cl"}, {{"WALKS(walk)", walks},
                                                          {"VARIABLES", plan.variables + 1},
                                                          {"READS", most_reads},

                                                          {"COLUMN_COUNT", plan.columns},
                                                          {"COLUMN_GROUP", plan.group}});
}

Commands CommandsOf(const RoundContext& context, const RoundWork&, const ColumnPlan& plan) {
  return {LaunchKernel{.name = "walk_columns",
                       .groups = context.round.columns.size() * CeilDivide(plan.columns, plan.group),
                       .width = plan.group}};
}

}  // namespace nablacl::spectral
