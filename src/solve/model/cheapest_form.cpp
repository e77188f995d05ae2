#include "solve/model/cheapest_form.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "expr/analysis/spelling_rules.hpp"
#include "solve/model/solenoidal.hpp"
#include "solve/model/vanishing.hpp"
#include "spectral/lower/dependence.hpp"
#include "spectral/schedule/cost.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

bool IsProduct(const Form::value_type& entry) { return entry.first.Is(Op::kForward); }

struct Candidate {
  Candidate(const System& system, std::vector<Form> forms) : remainders(std::move(forms)) {
    spectral::FoldForwards(remainders);
    spectral::Task task{.variants = {{}}};
    for (const auto& [field, form] : std::views::enumerate(remainders))
      task.variants[0].push_back({{0, static_cast<int>(field)}, spectral::ToTerm(*system.graph, form)});
    const spectral::Schedule schedule = MakeSchedule(task);
    cost = CostOf(schedule, system.setup.state);
    for (const spectral::Round& round : schedule.rounds) forwards += round.forwards.size();
  }

  std::vector<Form> remainders;
  double cost = 0;
  std::size_t forwards = 0;
};

/// Between walls, lowering takes some linear terms to the points, and which depends on the order of a sum.
bool HaveSameLinearTerms(const System& system, const Form& a, const Form& b) {
  Form difference = a;
  spectral::AddScaled(difference, system.graph->Constant(-1), b);
  return std::ranges::all_of(difference, [&](const auto& entry) {
    return IsProduct(entry) || VanishesForAllModes(entry.second, system.setup.state);
  });
}

/// The system's remainders with the products of other rates, if those have the same linear terms as the `typed` ones.
std::optional<Candidate> WithProductsOf(const System& system, const std::vector<Form>& typed,
                                        const std::vector<Term>& rates) {
  const std::vector<Form> lowered = system.StoredModes(system.MakeStageLowering(), rates, Part::kEquation);
  std::vector<Form> remainders;
  for (const auto& [rate, before, after] : std::views::zip(system.rates, typed, lowered)) {
    if (!HaveSameLinearTerms(system, before, after)) return std::nullopt;
    Form& remainder = remainders.emplace_back(rate.remainder);
    std::erase_if(remainder, IsProduct);
    remainder.insert_range(after | std::views::filter(IsProduct));
  }
  return Candidate(system, remainders);
}

}  // namespace

std::vector<Form> CheapestRemainders(const System& system) {
  constexpr double kClearGain = 0.97;
  const auto as_typed = system.rates | std::views::transform(&RateParts::remainder) | std::ranges::to<std::vector>();
  // Steppers tell the terms with white noise by their transforms.
  const auto has_noise = [](Term source, Term) { return source.Is(Op::kForward) && Contains({source}, Op::kNoise); };
  if (as_typed.empty() || system.HasTerm(has_noise)) return as_typed;
  Candidate best(system, as_typed);
  const std::size_t typed_forwards = best.forwards;
  // The remainders of solenoidal fields then leave out the Nyquist modes, which their rates do not.
  if (typed_forwards == 0 || system.graph->grid.HasChebyshevAxis() ||
      (system.setup.state.NyquistAxes() != 0 && !system.solenoidal.empty()))
    return best.remainders;

  const std::vector<Form> typed = system.StoredModes(system.MakeStageLowering(), system.Rates(), Part::kEquation);
  const bool is_double = system.setup.precision == Precision::kDouble;
  std::set tried = {system.Rates()};
  for (unsigned choice = 1; choice < 16; ++choice) {
    const SpellingRules rules{.pushes_derivatives = (choice & 1) != 0,
                              .rotates = (choice & 2) != 0,
                              .conserves = (choice & 8) != 0,
                              .factors = (choice & 4) != 0,
                              .exact_degree = system.LeastDealiasDegree(),
                              .is_solenoidal = [&](const auto& vector) { return HasNoDivergence(system, vector); }};
    // The derivative of a product rounds like the product, so a large mean costs the variation digits. Single precision
    // has none to spare, and takes no rule that leaves such a derivative.
    if (rules.conserves && !is_double) continue;
    try {
      const std::vector<Term> rates = Respell(system.Rates(), rules);
      const std::optional<Candidate> candidate =
          tried.insert(rates).second ? WithProductsOf(system, typed, rates) : std::nullopt;
      if (candidate && candidate->cost < kClearGain * best.cost && (is_double || candidate->forwards <= typed_forwards))
        best = *candidate;
    } catch (const InputError&) {  // this spelling is too long, or has no parity at the walls
    }
  }
  return best.remainders;
}

}  // namespace nablacl::solve
