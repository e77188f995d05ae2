#include "spectral/columns/column_jobs.hpp"

#include <algorithm>
#include <ranges>

#include "expr/graph/algebra.hpp"
#include "expr/graph/chebyshev.hpp"
#include "expr/graph/nonlocal.hpp"
#include "spectral/columns/solenoidal_flow.hpp"

namespace nablacl::spectral {

using namespace expr;

namespace {

using Place = BoundaryProblem::Place;
using Fields = std::vector<FieldRef>;

void WriteProjection(ColumnWriter& column, const std::vector<Term>& r, const Fields& results) {
  const Term zero = r[0].Constant(0);
  BoundaryProblem problem;
  const SolenoidalFlow flow(problem, zero + 1.0, zero, results);
  for (const Place wall : {Place::kLower, Place::kUpper})
    problem.conditions.push_back({flow.Probes(static_cast<int>(r.size()) - 1, 0, wall, zero + 1.0), zero});
  WriteSolve(column, problem, [&] { return flow.Sources(column, r); }, [&](const auto& x) { flow.Keep(column, x); });
  column.Sweep(ColumnSweep::Way::kDown, [&] {
    for (const auto& [target, value] : std::views::zip(results, flow.Velocity(column))) column.Store(target, value);
  });
}

/// With slopes alone at both walls, the mean has no solution unless the source fits them. The source then loses what
/// does not fit, as a constant, and the solution has no mean.
void WritePoisson(ColumnWriter& column, const std::vector<Term>& a, FieldRef result) {
  const Term zero = a[0].Constant(0), one = zero + 1.0, k2 = SquaredWavenumberAlongWalls(column.GetGraph());
  BoundaryProblem problem{.blocks = {{{{-k2}}, {{one}}}}, .room = {result}};
  problem.conditions = {{{{0, 0, Place::kLower, a[3]}, {0, 1, Place::kLower, a[4]}}, a[1]},
                        {{{0, 0, Place::kUpper, a[5]}, {0, 1, Place::kUpper, a[6]}}, a[2]}};
  const Term is_singular = Choose(a[3], zero, Choose(a[5], zero, Choose(k2, zero, one)));
  if (!is_singular.Is(0.0)) problem.forces = {{0, is_singular, {{{0, 0, Place::kMean, one}}, zero}}};
  WriteSolve(column, problem, [&] { return std::vector{a[0]}; }, [&](const auto& x) { column.Store(result, x[0]); });
}

std::vector<Term*> TermsIn(Task& task) {
  std::vector<Term*> terms;
  for (Assignment& assignment : task.variants | std::views::join) terms.push_back(&assignment.value);
  for (Term& scalar : task.scalars) terms.push_back(&scalar);
  for (auto& output : task.outputs) terms.push_back(&output.second);
  return terms;
}

/// Those that wait for no other.
std::vector<Term> InnermostJobs(const std::vector<Term*>& terms) {
  std::vector<Term> jobs =
      PostOrder(terms | std::views::transform([](Term* term) { return *term; }) | std::ranges::to<std::vector>());
  std::erase_if(jobs,
                [](const Term& term) { return !term.Is(Op::kColumnJob) || Contains(term->arguments, Op::kColumnJob); });
  std::sort(jobs.begin(), jobs.end());
  return jobs;
}

/// Whether the kernel of the columns can compute it from stored modes.
bool IsAtHand(const Term& operand) {
  return !operand.Uses(kUsesReduction) && !Contains({operand}, Op::kForward) && !Contains({operand}, Op::kNoise);
}

Term WithResults(const Term& term, const TermMap<Fields>& results) {
  return Substitute(term, [&](const Term& part) -> std::optional<Term> {
    if (!part.Is(Op::kColumnResult) || !results.contains(part[0])) return std::nullopt;
    return Modes(*term->graph, results.at(part[0])[part->tag]);
  });
}

}  // namespace

std::vector<Task> ExtractColumnJobs(Task& task, const Band& band) {
  std::vector<Task> earlier;
  if (band[band.dimensions - 1].basis != Basis::kChebyshev) return earlier;
  int& fields = task.column_fields;
  const std::vector<Term*> terms = TermsIn(task);
  for (std::vector<Term> jobs; !(jobs = InnermostJobs(terms)).empty();) {
    Graph& graph = *jobs[0]->graph;
    std::vector<Assignment> operands;
    Task solves{.inputs = task.inputs};
    TermMap<Fields> results;
    for (const Term& job : jobs) {
      const auto kind = static_cast<ColumnJob>(job->tag);
      Fields& own = results[job];
      while (own.size() < (kind == ColumnJob::kProjection ? job->arguments.size() : 1))
        own.push_back({FieldRef::kColumns, fields++});
      // An operand lies where a result will, if there is one.
      std::vector<Term> arguments = job->arguments;
      for (std::size_t i = 0; i < FieldArguments(job); ++i) {
        if (IsAtHand(job[i])) continue;
        operands.push_back({i < own.size() ? own[i] : FieldRef{FieldRef::kColumns, fields++}, job[i]});
        arguments[i] = Modes(graph, operands.back().target);
      }
      ColumnWriter column(graph, band, fields);
      switch (kind) {
        case ColumnJob::kProjection: WriteProjection(column, arguments, own); break;
        case ColumnJob::kPoisson: WritePoisson(column, arguments, own[0]); break;
        case ColumnJob::kDerivative:
          column.Sweep(ColumnSweep::Way::kDown, [&] { column.Store(own[0], column.Derivative("f", arguments[0])); });
      }
      solves.columns.push_back(column.Sweeps());
    }
    if (!operands.empty())
      earlier.push_back({.variants = std::vector(task.inputs.size(), operands), .inputs = task.inputs});
    earlier.push_back(solves);
    for (Term* term : terms) *term = WithResults(*term, results);
  }
  return earlier;
}

}  // namespace nablacl::spectral
