#include "spectral/emit/round_code.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <utility>
#include "codegen/emit.hpp"
#include "expr/graph/chebyshev.hpp"
#include "spectral/basis/green_function.hpp"
#include "spectral/plan/column_plan.hpp"

namespace nablacl::spectral {
namespace {

void DefineBands(const RoundContext& context, KernelSource& source) {
  const Band full = MakeBand(context.setup.grid, context.round.space);
  source.Define({{"BAND", source.BandCode(context.band)},
                 {"STATE", source.BandCode(context.setup.state)},
                 {"FULL", source.BandCode(full)},
                 {"X_AXIS", "BAND.x"},
                 {"Y_AXIS", "BAND.y"},
                 {"Z_AXIS", "BAND.z"},
                 {"LAST_AXIS", fmt::format("BAND.{}", AxisName(context.last_axis))},
                 {"SHARE", context.setup.split.PointShare(context.band)},
                 {"INVERSES", context.inverses},
                 {"FORWARDS", context.forwards}});
  source.DefineList("kInverseOdd", OddAxesOf(context.round.inverses));
  source.DefineList("kForwardOdd", OddAxesOf(context.round.forwards));
  source.NoteExtent(2 * full.TotalLength());
}

void DefineReductions(const RoundContext& context, const RoundWork& work, KernelSource& source) {
  std::vector<int> kinds, indices;
  for (const Term& reduction : context.round.reductions) {
    kinds.push_back(reduction->tag);
    indices.push_back(context.schedule.scalars.at(reduction));
  }
  const double weight = context.round.SumsModes() ? 1 : 1 / static_cast<double>(context.setup.grid.TotalPoints());
  source.Define({{"REDUCTIONS", kinds.size()},
                 {"PARTIALS", work.partials},
                 {"SUM_WEIGHT", source.RealCode(weight)},
                 {"SWEEP_GROUP", work.sweep.group},
                 {"SWEEP_SPAN", work.sweep.span}});
  source.DefineList("kReductionKinds", kinds);
  source.DefineList("kScalarIndices", indices);
}

/// Every function takes all of the kernel's parameters, and passes them on.
void DefineParameters(const Setup& setup, const KernelArguments& given, KernelSource& source) {
  // `only` stands for `restrict`, and only in kernels: in an inlined function that leaves markers that Oclgrind cannot
  // run. The first parameters are those of FixedArgument.
  std::string parameters = "int variant, int selector, uint draw, int rank, global const pair* only tables";
  std::string arguments = "variant, selector, draw, rank, tables";
  std::string entry;
  const auto add = [&](std::string_view type, const std::string& name) {
    parameters += fmt::format(", {}{}", type, name);
    arguments += ", " + name;
  };
  for (const BufferUse& use : given.buffers) {
    // The run may give one buffer twice. And `restrict` would let a GPU compiler move loads across barriers.
    const bool may_alias =
        use.kind == BufferUse::Kind::kStateCopy || use.kind == BufferUse::Kind::kArray || setup.shape == Shape::kGpu;
    for (const std::string& name : use.pieces.ParameterNames(use.name))
      add(fmt::format("global {}* {}", use.type, may_alias ? "" : "only "), name);
    if (setup.takes_views && use.kind == BufferUse::Kind::kArray) {
      add("View ", use.name + "_view");
      entry += fmt::format("{0} += {0}_view.offset + get_global_id(2) * {0}_view.member; ", use.name);
    } else if (setup.takes_views || setup.IsEnsemble()) {
      // Work arrays have room only for the members of one launch.
      const char* const first = setup.IsEnsemble() && use.kind != BufferUse::Kind::kWork ? "first_member + " : "";
      add("ulong ", use.name + "_step");
      if (use.pieces.Count() == 1)
        entry += fmt::format("{0} += ({1}get_global_id(2)) * ({0}_step / sizeof(*{0})); ", use.name, first);
    }
    const std::size_t ranks = use.kind == BufferUse::Kind::kShared ? setup.split.Ranks() : 1;
    source.NoteExtent(use.pieces.bytes / setup.CellBytes() * ranks);
    source.NotePieces(use.name, use.type, use.pieces, ranks);
  }
  if (given.packs_uniforms) add("global const real* only ", "uniforms");
  for (std::size_t i = 0; i < given.common_uniforms; ++i) {
    const std::string name = fmt::format("uniform{}", i);
    given.packs_uniforms ? source.Define({{name, fmt::format("uniforms[{}]", i)}}) : add("real ", name);
  }
  if (setup.IsEnsemble()) {
    const std::size_t own = given.uniforms.size() - given.common_uniforms;
    add("uint ", "first_member");
    add("global const real* only ", "own_uniforms");
    entry += fmt::format("own_uniforms += (first_member + get_global_id(2)) * {}; ", own);
    for (std::size_t i = 0; i < own; ++i)
      source.Define({{fmt::format("uniform{}", given.common_uniforms + i), fmt::format("own_uniforms[{}]", i)}});
  }
  source.Define({{"PARAMETERS_WITH(only)", parameters},
                 {"PARAMETERS", "PARAMETERS_WITH()"},
                 {"KERNEL_PARAMETERS", "PARAMETERS_WITH(restrict)"},
                 {"ARGUMENTS", arguments},
                 {"ENTER_MEMBER", entry}});
}

/// Everything that the task computes.
std::vector<Term> NodesOf(const Schedule& schedule) {
  std::vector<Term> roots;
  for (const Round& round : schedule.rounds) {
    for (const Assignment& assignment : round.variants | std::views::join) roots.push_back(assignment.value);
    for (const ColumnSweep& sweep : round.columns | std::views::join) roots.append_range(ValuesOf(sweep));
    roots.append_range(round.reductions);
    roots.append_range(round.outputs | std::views::values);
  }
  return PostOrder(roots);
}

void AppendPointTables(const RoundContext& context, const std::vector<Term>& nodes, KernelSource& source) {
  std::vector<int> starts;
  for (int table = 0; table <= std::to_underlying(expr::PointTable::kUpperWall); ++table) {
    const auto needs_it = [&](const Term& term) { return term.Is(Op::kPointTable) && term->tag == table; };
    std::vector<std::complex<double>> values;
    if (table == 0 || std::ranges::any_of(nodes, needs_it))
      values.append_range(
          PointTableValues(static_cast<expr::PointTable>(table), context.setup.grid.Points(context.last_axis)));
    starts.push_back(values.empty() ? 0 : source.Table(values));
  }
  source.DefineList("kPointTables", starts);
  source.Include({"spectral/chebyshev/points.cl"});
}

/// The functions of small matrices, or the tables that hold their results.
void AppendMatrixCode(const RoundContext& context, const std::vector<Term>& nodes, KernelSource& source) {
  std::set<std::string> included;
  for (const Term& term : nodes) {
    if (term.Is(Op::kTable) && included.insert("tables").second) {
      const Setup folded = context.setup.Folded(context.schedule.sparsity.even_tables);
      source.Include({"spectral/block_tables.cl"},
                     {{"TABLES", source.BandCode(folded.state, folded.ModeLayout(folded.state))}});
    } else if ((term.Is(Op::kMatrixFunctions) || term.Is(Op::kLinearSolve)) &&
               included.insert(codegen::MatrixFunctionsName(term)).second) {
      source.Include(
          {term.Is(Op::kLinearSolve) ? "spectral/chebyshev/linear_solve.cl" : "spectral/matrix_functions.cl"},
          {{"ORDER", term->tag},
           {"IS_COMPLEX", codegen::HasComplexEntry(term)},
           {"FUNCTIONS", codegen::MatrixFunctionsName(term)}});
    }
  }
}

void AppendGreenFunction(const RoundContext& context, KernelSource& source) {
  const auto needs_it = [&](const Term& forward) {
    return forward->arguments.size() > 1 && Contains({forward[1]}, Op::kGreen);
  };
  if (std::ranges::none_of(context.round.forwards, needs_it)) return;
  const GreenFunction green(context.setup.grid, context.round.space.open);
  std::vector<int> starts;
  for (const std::vector<double>& factors : green.factors)
    starts.push_back(source.Table({reinterpret_cast<const std::complex<double>*>(factors.data()), factors.size() / 2}));
  source.DefineList("kGreenFactors", starts);
  source.Include({"spectral/green_function.cl"}, {{"GREEN_TERMS", green.terms}});
}

}  // namespace

RoundCode::RoundCode(const RoundContext& round_context, const RoundWork& round_work)
    : context(round_context), work(round_work), source(context.setup) {
  DefineBands(context, source);
  DefineReductions(context, work, source);
  DefineParameters(context.setup, work.arguments, source);
  source.Include({"spectral/noise.cl", "spectral/arrays.cl", "spectral/reductions.cl"});
  if (context.setup.takes_views) source.Include({"spectral/mode_arrays.cl"});
  AppendGreenFunction(context, source);
  const std::vector<Term> nodes = NodesOf(context.schedule);
  AppendMatrixCode(context, nodes, source);
  if (context.setup.grid.HasChebyshevAxis() && context.round.HasPoints()) AppendPointTables(context, nodes, source);
  if (!context.schedule.is_shifted) return;
  std::vector<int> roots;
  for (const BandAxis& axis : context.band.axes) roots.push_back(source.Roots(axis.limit + 1, 2 * axis.length));
  source.DefineList("kShiftRoots", roots);
  source.Include({"spectral/shifts.cl"});
}

}  // namespace nablacl::spectral
