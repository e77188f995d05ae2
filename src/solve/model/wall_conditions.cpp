#include "solve/model/wall_conditions.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "expr/analysis/parity.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/chebyshev.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

const char* NameOf(Wall wall) {
  return wall == Wall::kLower ? "the lower wall" : wall == Wall::kUpper ? "the upper wall" : "'flux'";
}

/// The field whose mean the left side of a flux is.
Term FieldUnderMean(const Term& left) {
  const Term weight = PointTableTerm(*left->graph, PointTable::kQuadrature);
  const Term field = left.Is(Op::kReduce) ? Substitute(left[0], weight, left.Constant(1)) : left;
  if (!left.Is(Op::kReduce) || left->tag != 0 || !field.Is(Op::kField))
    throw InputError("a flux fixes the mean of a real field or of a component, as in mean(u.x) = 1");
  return field;
}

std::vector<WallTerm> TermsOfForm(const System& system, const Form& form, Wall wall) {
  std::vector<WallTerm> terms;
  for (const auto& [source, symbol] : form) {
    const std::optional<WallTerm> term = AsWallTerm(source);
    if (!term || symbol.Uses(kUsesClock | kUsesReduction | UsesChebyshevMode(*system.graph))) {
      throw InputError(
          fmt::format("a condition at {} must be linear in fields that have equations and in their "
                      "derivatives, with constant factors; inv_lap takes conditions of its own",
                      NameOf(wall)));
    }
    terms.push_back({term->field, term->order, symbol});
  }
  if (terms.empty()) throw InputError(fmt::format("a condition at {} holds no field", NameOf(wall)));
  return terms;
}

void AddCondition(const System& system, Wall wall, const Term& difference, std::vector<WallCondition>& conditions) {
  Term left = difference.Constant(0), value = left;
  for (const Term& summand : Summands(difference)) IsFormula(summand) ? value = value - summand : left = left + summand;
  value = AtWall(value, wall == Wall::kUpper);
  if (value->is_complex && !left->is_complex)
    throw InputError(fmt::format("at {}, a real field has a complex value", NameOf(wall)));
  spectral::Lowering lowering = system.MakeStageLowering();
  const Form form = lowering.ToModes({{left, ExpansionOf(left, true)}}).front();
  conditions.push_back({wall, TermsOfForm(system, form, wall), value});
  if (left->is_complex) conditions.push_back({wall, TermsOfForm(system, lowering.Conjugate(form), wall), Conj(value)});
}

int NeededAtEachWall(const ImplicitGroup& group) {
  if (group.is_flow) return group.OrderOf(group.fields[0]) > 0 ? static_cast<int>(group.fields.size()) : 1;
  int needed = 0;
  for (const auto& [field, terms] : std::views::zip(group.fields, group.rates)) {
    needed += std::ranges::any_of(terms, [](const WallTerm& term) { return term.order > 0; }) ? 1 : 0;
    needed += std::max(group.OrderOf(field) / 2 - 1, 0);
  }
  return needed;
}

template <class Fields>
std::string NamesOf(const System& system, const Fields& fields) {
  std::set<std::string> names;
  for (const int field : fields)
    names.insert(system.fields.stored[std::min(field, system.fields.stored[field].partner)].name);
  return fmt::format("'{}'", fmt::join(names, "', '"));
}

void CheckCount(const System& system, const std::vector<int>& fields, Wall wall, std::ptrdiff_t given, int needed) {
  if (given == needed) return;
  throw InputError(fmt::format(
      "{} has too {} conditions on {}: {}, where the equations need {}{}", NameOf(wall),
      given < needed ? "few" : "many", NamesOf(system, fields), given, needed,
      given < needed ? ""
                     : ". Only derivatives of even order across the walls, with a constant factor, take conditions; if "
                       "the factor varies, add such a term and subtract it within the other"));
}

void CheckFlow(const System& system, const ImplicitGroup& flow, Wall wall,
               const std::vector<WallCondition>& conditions) {
  for (const int field : flow.fields) {
    const bool is_across = field == flow.fields.back();
    const auto settles = [&](const WallCondition& condition) {
      return std::ranges::any_of(condition.terms, [&](const WallTerm& term) {
        return term.field == field && (!is_across || term.order == 0);
      });
    };
    if (std::ranges::any_of(conditions, settles) || (!is_across && flow.OrderOf(field) == 0)) continue;
    throw InputError(fmt::format("{} lacks a condition on {}{}", NameOf(wall), is_across ? "the value of " : "",
                                 NamesOf(system, std::array{field})));
  }
}

/// By elimination, at one wavenumber that is nothing special.
void CheckIndependent(const System& system, const std::vector<WallCondition>& conditions) {
  std::vector<std::map<std::pair<int, int>, Complex>> rows;
  const auto wavenumber = [&](Term k) { return std::cbrt(2.0 + k->tag) * system.graph->grid.Fundamental(k->tag); };
  for (const WallCondition& condition : conditions) {
    std::map<std::pair<int, int>, Complex> row;
    for (const auto& [field, order, factor] : condition.terms)
      row[{field, order}] = {Evaluate(Re(factor), wavenumber), Evaluate(Im(factor), wavenumber)};
    for (const auto& pivot : rows) {
      const Complex factor = row[pivot.begin()->first] / pivot.begin()->second;
      for (const auto& [place, entry] : pivot) {
        const Complex left = row[place] - factor * entry;
        row[place] = std::abs(left) > 1e-12 * std::abs(row[place]) ? left : 0;
      }
    }
    std::erase_if(row, [](const auto& entry) { return entry.second == 0.0; });
    if (row.empty()) {
      throw InputError(fmt::format("at {}, the conditions on {} repeat or contradict each other",
                                   NameOf(condition.wall),
                                   NamesOf(system, condition.terms | std::views::transform(&WallTerm::field))));
    }
    rows.push_back(row);
  }
}

/// What flows in through one wall has to leave through the other.
void CheckThroughFlow(const System& system, const ImplicitGroup& flow, const std::vector<WallCondition>& conditions) {
  std::vector<double> speeds;
  for (const auto& [wall, terms, value] : conditions) {
    if (terms.size() > 1 || terms[0].field != flow.fields.back() || terms[0].order > 0) continue;
    if (wall == Wall::kFlux) throw InputError("the walls set the flux through them, so 'flux' cannot");
    if (value.IsKnownToHost() && terms[0].factor.IsKnownToHost())
      speeds.push_back(Evaluate(Re(value / terms[0].factor)));
  }
  if (speeds.size() != 2 || std::abs(speeds[0] - speeds[1]) <= 1e-12 * std::abs(speeds[0])) return;
  throw InputError(fmt::format(
      "the conditions contradict each other: {} is {} at one wall and {} at the other, but the flow has no divergence",
      NamesOf(system, std::array{flow.fields.back()}), speeds[0], speeds[1]));
}

}  // namespace

bool Touches(const WallCondition& condition, const ImplicitGroup& group) {
  return std::ranges::any_of(condition.terms,
                             [&](const WallTerm& term) { return std::ranges::contains(group.fields, term.field); });
}

std::vector<WallCondition> LowerConditions(const System& system, const std::vector<Problem::ConditionInfo>& typed) {
  std::vector<WallCondition> conditions;
  for (const auto& [wall, left, right] : typed) {
    std::set<Term> done;  // a symmetric tensor has some components twice
    for (const auto& [a, b] : std::views::zip(TermsOf(left), TermsOf(right))) {
      if (wall == Wall::kFlux && !b.IsKnownToHost()) throw InputError("a flux is a number, or a formula in t");
      const Term difference = system.InStoredComponents((wall == Wall::kFlux ? FieldUnderMean(a) : a) - b);
      if (done.insert(difference).second) AddCondition(system, wall, difference, conditions);
    }
  }
  return conditions;
}

void CheckConditions(const System& system, const WallPart& part) {
  for (const Wall wall : {Wall::kLower, Wall::kUpper, Wall::kFlux}) {
    std::vector<WallCondition> here = part.conditions;
    std::erase_if(here, [&](const WallCondition& condition) { return condition.wall != wall; });
    CheckIndependent(system, here);
    std::vector<int> fields;
    int needed = 0;
    for (const ImplicitGroup& group : part.groups) {
      const auto touching =
          std::ranges::count_if(here, [&](const WallCondition& condition) { return Touches(condition, group); });
      if (wall == Wall::kFlux) {
        if (touching > 0 && (group.OrderOf(group.fields[0]) == 0 || (!group.is_flow && group.fields.size() > 1)))
          throw InputError(fmt::format("a flux needs a viscosity or diffusion of its own in the equation of {}",
                                       NamesOf(system, group.fields)));
        continue;
      }
      if (group.is_flow) CheckFlow(system, group, wall, here);
      if (touching < NeededAtEachWall(group)) CheckCount(system, group.fields, wall, touching, NeededAtEachWall(group));
      fields.append_range(group.fields);
      needed += NeededAtEachWall(group);
    }
    if (wall != Wall::kFlux) CheckCount(system, fields, wall, std::ssize(here), needed);
  }
  for (const ImplicitGroup& group : part.groups) {
    if (group.is_flow) CheckThroughFlow(system, group, part.conditions);
  }
}

}  // namespace nablacl::solve
