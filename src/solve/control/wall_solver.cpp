#include "solve/control/wall_solver.hpp"

#include <utility>

namespace nablacl::solve {
namespace {

std::vector<Term> TermsOfConditions(const System& system) {
  std::vector<Term> roots;
  for (const WallPart& part : system.wall_parts) {
    for (const WallCondition& condition : part.conditions) {
      roots.push_back(condition.value);
      for (const WallTerm& term : condition.terms) roots.push_back(term.factor);
    }
  }
  return roots;
}

}  // namespace

WallPlan::WallPlan(const System& system) : solve(system), columns(system.setup, solve.task) {
  if (!solve.wall_values.variants.empty()) wall_values.emplace(system.setup, solve.wall_values);
}

WallSolver::WallSolver(const OpenclBackend& backend, const System& system, const WallPlan& plan,
                       spectral::Workspace& workspace)
    : backend_(backend),
      system_(system),
      numbers_(plan.solve),
      columns_(backend, plan.columns, *system.values, workspace),
      parameters_(TermsOfConditions(system), *system.values,
                  [](const Term& term) { return term.Uses(expr::kUsesParameter); }) {
  if (!plan.wall_values) return;
  find_wall_values_.emplace(backend, *plan.wall_values, *system.values, workspace);
  wall_values_ = {backend, system.setup, "values at the walls", plan.WallValueFields()};
}

void WallSolver::operator()(const std::vector<spectral::StateCopy>& copies, const ImplicitSolve& solve, double start,
                            double step, double implicit_share) {
  system_.Set(system_.graph->Time(), start + solve.time * step);
  system_.Set(numbers_.start_time, start);
  system_.Set(numbers_.implicit_step, implicit_share * step);
  system_.Set(numbers_.only_adjusts, step == 0 ? 1 : 0);
  system_.Set(numbers_.kappa, solve.kappa);
  system_.Set(numbers_.alpha, solve.alpha);
  system_.Set(numbers_.beta, solve.beta);
  const std::array bound = {copies[0], copies[1], copies[solve.added], copies[solve.result], wall_values_};
  if (find_wall_values_ && find_wall_values_->IsOutdated()) find_wall_values_->Run({.copies = bound});
  columns_.Run({.copies = bound});
}

void WallSolver::Adjust(const std::vector<spectral::StateCopy>& copies, double time) {
  copies[0].CopyTo(backend_, copies[1], system_.fields.evolving);
  (*this)(copies, {.result = 0}, time, 0, 0);
}

}  // namespace nablacl::solve
