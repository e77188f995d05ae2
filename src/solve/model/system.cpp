#include "solve/model/system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "expr/analysis/degree.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "solve/model/cheapest_form.hpp"
#include "solve/model/hidden_linear_terms.hpp"
#include "solve/model/solenoidal.hpp"
#include "solve/model/symmetric_tensors.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

double DealiasDegree(const Problem& problem, std::vector<std::string>& remarks) {
  if (GraphOf(problem)->has_varying_power) {
    throw ProblemError({Part::kGrid},
                       "an exponent differs between the members, and so would the dealiasing that it calls for; set "
                       "'dealias' for all, such as 1/2 for cubic terms");
  }
  int highest = 1;
  for (const Problem::FieldInfo& field : problem.Fields()) {
    if (!field.rate) continue;
    bool has_other_terms = false;
    for (const Term& rate : TermsOf(*field.rate)) {
      const Degree degree = DegreeOf(rate);
      highest = std::max({highest, degree.polynomial, degree.has_other_terms ? 2 : 0});
      has_other_terms = has_other_terms || degree.has_other_terms;
    }
    if (has_other_terms) {
      remarks.push_back(
          fmt::format("the equation of '{}' has a non-polynomial term, which no cut frees of aliasing; "
                      "it counts as degree 2",
                      field.name));
    }
  }
  return highest;
}

spectral::Degrees DealiasingOf(const Problem& problem, std::vector<std::string>& remarks) {
  std::vector given = problem.Options().dealias_by_axis;
  if (given.empty()) given.resize(3, problem.Options().dealias_degree);
  spectral::Degrees degrees =
      std::ranges::contains(given, std::optional<double>()) ? DealiasDegree(problem, remarks) : 1;
  for (std::size_t axis = 0; axis < given.size(); ++axis) degrees.at(axis) = given[axis].value_or(degrees.at(axis));
  return degrees;
}

spectral::Setup SetupOf(const Problem& problem, const spectral::Degrees& dealiasing) {
  const ProblemOptions& options = problem.Options();
  const auto with = [&](Engine engine) {
    return spectral::Setup(
        problem.GetGrid(), dealiasing,
        {options.precision, engine, options.tuning, options.communicator, std::max(options.members, 1UZ)},
        problem.Backend().Info(), options.truncation);
  };
  // What the library engine cannot run is a fault of the grid, since that engine takes any size.
  Concerning({Part::kGrid}, [&] { with(Engine::kLibrary); });
  return Concerning({Part::kEngine}, [&] { return with(options.engine); });
}

/// More ranks would only idle. That does no harm where nothing evolves, as when a small grid is resampled.
void CheckRankCount(const spectral::Setup& setup) {
  const int ranks = setup.split.modes.ranks, axis = setup.split.modes.axis;
  const int points = setup.state[axis + 1].points, modes = setup.state[axis].modes;
  if (ranks <= std::min(points, modes)) return;
  throw ProblemError(
      {Part::kGrid},
      fmt::format("this grid takes at most {} ranks, not {}: it has {} points along {}, and keeps {} modes along {}",
                  std::min(points, modes), ranks, points, AxisName(axis + 1), modes, AxisName(axis)));
}

RateParts SeparateLinear(const Form& rate, Term own_modes) {
  RateParts parts{own_modes.Constant(0), rate};
  if (const auto own = parts.remainder.extract(own_modes)) {
    const auto [steady, changing] = SeparateSteady(own.mapped());
    parts.linear = steady;
    spectral::AddScaled(parts.remainder, changing, spectral::ToForm(own_modes));
  }
  return parts;
}

}  // namespace

Form RateParts::Whole(Term own_modes) const {
  Form whole = remainder;
  spectral::AddScaled(whole, linear, spectral::ToForm(own_modes));
  return whole;
}

std::pair<Term, Term> SeparateSteady(Term symbol) {
  const auto changes = [](Term term) { return term.Uses(kUsesClock | kUsesReduction); };
  const auto distributes = [&](Term term) {
    return changes(term) && (term.Is(Op::kAdd) || (term.Is(Op::kMul) && changes(term[0]) != changes(term[1])));
  };
  const Term zero = symbol.Constant(0);
  TermMap<std::pair<Term, Term>> parts;
  for (const Term& term : PostOrder({symbol}, std::not_fn(distributes))) {
    if (!distributes(term)) {
      parts[term] = changes(term) ? std::pair(zero, term) : std::pair(term, zero);
      continue;
    }
    const auto [a, b] = parts.at(term[0]);
    const auto [c, d] = parts.at(term[1]);
    parts[term] = term.Is(Op::kAdd) ? std::pair(a + c, b + d) : std::pair(a * c, a * d + b * c);
  }
  return parts.at(symbol);
}

System::System(const Problem& problem, const std::optional<Stepping>& stepping)
    : graph(GraphOf(problem)),
      roster(std::make_unique<Roster>(problem.Options())),
      values(std::make_unique<Values>(&graph->stated)),
      infos(problem.Fields()),
      dealiasing(DealiasingOf(problem, remarks)),
      setup(SetupOf(problem, dealiasing)),
      truncation(problem.Options().truncation),
      twins(FindTwins(infos, setup.state)) {
  if (!setup.fallback_reason.empty()) {
    remarks.push_back("the library engine runs, since the fused engine cannot serve this grid: " +
                      setup.fallback_reason);
  }
  ListComponents();
  const bool has_wall_solves = graph->grid.HasChebyshevAxis();
  has_exact_coupling = stepping && stepping->exact_coupling && !has_wall_solves;
  if (has_wall_solves) projected = RemoveProjections(*this);
  if (has_exact_coupling && stepping->stepper != "strang") ExposeLinearTerms(*this);
  for (const Form& rate : StoredModes(MakeStageLowering(), Rates(), Part::kEquation))
    rates.push_back(
        SeparateLinear(rate, spectral::Modes(*graph, {spectral::FieldRef::kInput, static_cast<int>(rates.size())})));
  if (!has_wall_solves) RegroupSolenoidalRates(*this);
  if (has_wall_solves) wall_parts = FindWallParts(*this, problem.Conditions());
  if (has_exact_coupling) FindCoupledBlocks(*this, stepping->step);
  remainders = CheapestRemainders(*this);
}

void System::ListComponents() {
  TermMap<Term> initials;
  for (std::size_t owner = 0; owner < infos.size(); ++owner) {
    const Terms of_field = TermsOf(infos[owner].stored), starts = TermsOf(infos[owner].initial);
    for (std::size_t i = 0; i < of_field.size(); ++i) {
      initials[of_field[i]] = Concerning({Part::kInitialValue, infos[owner].name}, [&] {
        return Substitute(starts[i], [&](Term term) {
          return term.Is(Op::kField) ? std::optional(initials.at(term)) : std::nullopt;
        });
      });
      if (twins.contains(of_field[i])) continue;
      const Term rate = infos[owner].rate ? InStoredComponents(TermsOf(*infos[owner].rate)[i]) : Term();
      components.push_back({of_field[i], initials[of_field[i]], rate, 0, owner});
    }
  }
  const auto steady = std::stable_partition(components.begin(), components.end(),
                                            [&](const Component& c) { return infos[c.owner].rate.has_value(); });
  evolving = steady - components.begin();
  if (evolving > 0) CheckRankCount(setup);
  fields.of_component.resize(components.size() + twins.size());
  for (std::size_t i = 0; i < components.size(); ++i) {
    const ComponentInfo& info = graph->components[components[i].field->tag];
    const int stored = static_cast<int>(fields.stored.size());
    fields.of_component[components[i].field->tag] = components[i].stored = stored;
    fields.stored.push_back({info.name, info.odd, info.is_complex ? stored + 1 : stored});
    if (info.is_complex) fields.stored.push_back({"conj(" + info.name + ")", info.odd, stored});
    if (i < evolving) fields.evolving = static_cast<int>(fields.stored.size());
  }
  for (const auto& [twin, stored] : twins) fields.of_component[twin->tag] = fields.of_component[stored->tag];
}

Term System::InStoredComponents(const Term& term) const { return twins.empty() ? term : WithTwins(term, twins); }

std::vector<Form> System::StoredModes(spectral::Lowering lowering, const std::vector<Term>& terms, Part part) const {
  std::vector<std::pair<Term, AxisMask>> wanted;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    wanted.emplace_back(terms[i], fields.stored[components[i].stored].odd);
    // One by one first, to learn whose fault an error is.
    Concerning({part, NameOf(components[i])}, [&] { lowering.ToModes({wanted.back()}); });
  }
  const std::vector<Form> forms = lowering.ToModes(wanted);
  std::vector<Form> stored;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    stored.push_back(forms[i]);
    if (components[i].field->is_complex) stored.push_back(lowering.Conjugate(forms[i]));
  }
  return stored;
}

std::vector<Term> System::Rates() const {
  std::vector<Term> written;
  for (std::size_t i = 0; i < evolving; ++i) written.push_back(components[i].rate);
  return written;
}

bool System::HasTerm(const std::function<bool(Term, Term)>& holds) const {
  return std::ranges::any_of(rates, [&](const RateParts& rate) {
    return std::ranges::any_of(rate.remainder, [&](const auto& entry) { return holds(entry.first, entry.second); });
  });
}

std::size_t System::OwnerOf(int stored) const {
  const int first = std::min(stored, fields.stored[stored].partner);
  return std::ranges::find(components, first, &Component::stored)->owner;
}

double System::Epsilon() const {
  return setup.precision == Precision::kDouble ? std::numeric_limits<double>::epsilon()
                                               : std::numeric_limits<float>::epsilon();
}

}  // namespace nablacl::solve
