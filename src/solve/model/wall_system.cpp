#include "solve/model/wall_system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "expr/graph/algebra.hpp"
#include "expr/graph/chebyshev.hpp"
#include "expr/graph/nonlocal.hpp"
#include "solve/model/system.hpp"
#include "solve/model/vanishing.hpp"
#include "solve/model/wall_conditions.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

Term SourceOf(const System& system, const WallTerm& term) {
  Term source = spectral::Modes(*system.graph, {spectral::FieldRef::kInput, term.field});
  for (int n = 0; n < term.order; ++n) source = ColumnResult(ColumnJob::kDerivative, {source}, 0, true);
  return source;
}

/// The constant terms of even order in a field's rate.
std::vector<WallTerm> CandidatesOf(const System& system, int field) {
  std::vector<WallTerm> terms;
  for (const auto& [source, symbol] : system.rates[field].remainder) {
    std::optional<WallTerm> term = AsWallTerm(source);
    if (!term || term->order % 2 == 1) continue;
    term->factor = SeparateSteady(symbol).first;
    if (!term->factor.Uses(UsesChebyshevMode(*system.graph)) && !VanishesForAllModes(term->factor, system.setup.state))
      terms.push_back(*term);
  }
  return terms;
}

void CheckSharesViscosity(const System& system, const ImplicitGroup& flow) {
  for (const auto& [field, implicit] : std::views::zip(flow.fields, flow.rates)) {
    Form rest;
    for (const WallTerm& term : CandidatesOf(system, field)) {
      if (term.field == field && term.order > 0)
        spectral::AddScaled(rest, term.factor, spectral::ToForm(SourceOf(system, term)));
    }
    for (const WallTerm& term : implicit) {
      if (term.order == 2) spectral::AddScaled(rest, -term.factor, spectral::ToForm(SourceOf(system, term)));
    }
    if (VanishesForAllModes(spectral::ToTerm(*system.graph, rest), system.setup.state)) continue;
    throw ProblemError({Part::kEquation, system.infos[system.OwnerOf(field)].name},
                       "across Chebyshev walls, a projected vector takes one viscosity for all components, and no "
                       "derivative above the second");
  }
}

std::vector<ImplicitGroup> GroupsOf(const System& system) {
  std::vector<ImplicitGroup> groups;
  std::vector<int> labels(system.rates.size());
  std::iota(labels.begin(), labels.end(), 0);
  for (const std::vector<int>& flow : system.projected) {
    ImplicitGroup& group = groups.emplace_back(ImplicitGroup{.fields = flow, .is_flow = true});
    std::vector<WallTerm> shared = CandidatesOf(system, flow.back());
    std::erase_if(shared, [&](const WallTerm& term) { return term.field != flow.back(); });
    for (const int field : flow) {
      for (WallTerm& term : shared) term.field = field;
      group.rates.push_back(shared);
      labels[field] = -1;
    }
    CheckSharesViscosity(system, group);
  }
  // A term in another field is implicit if it is stiff, and then all between those two are.
  for (int field = 0; field < std::ssize(labels); ++field) {
    for (const WallTerm& term : CandidatesOf(system, field)) {
      if (term.order > 0 && labels[field] >= 0 && labels[term.field] >= 0)
        std::ranges::replace(labels, auto(labels[term.field]), auto(labels[field]));
    }
  }
  for (int label = 0; label < std::ssize(labels); ++label) {
    ImplicitGroup group;
    for (int field = 0; field < std::ssize(labels); ++field) {
      if (labels[field] != label) continue;
      group.fields.push_back(field);
      std::erase_if(group.rates.emplace_back(CandidatesOf(system, field)),
                    [&](const WallTerm& term) { return labels[term.field] != label; });
    }
    if (!group.fields.empty()) groups.push_back(group);
  }
  return groups;
}

/// For step control and for `check`, the linear part is written as if the axis had a wavenumber.
void MoveToLinearPart(const ImplicitGroup& group, System& system) {
  const Term second = -Norm(system.graph->Wavenumber(system.graph->grid.Dimensions() - 1));
  for (const auto& [field, terms] : std::views::zip(group.fields, group.rates)) {
    RateParts& rate = system.rates[field];
    for (const WallTerm& term : terms) {
      spectral::AddScaled(rate.remainder, -term.factor, spectral::ToForm(SourceOf(system, term)));
      if (term.field == field)
        rate.linear = rate.linear + term.factor * Power(second, second.Constant(term.order / 2.0));
    }
    for (Term& symbol : rate.remainder | std::views::values) {
      if (!symbol.Uses(kUsesModes | kUsesReduction) && VanishesForAllModes(symbol, system.setup.state))
        symbol = symbol.Constant(0);
    }
    std::erase_if(rate.remainder, [](const auto& entry) { return entry.second.Is(0.0); });
  }
}

}  // namespace

int ImplicitGroup::OrderOf(int field) const {
  int order = 0;
  for (const WallTerm& term : rates | std::views::join)
    order = term.field == field ? std::max(order, term.order) : order;
  return order;
}

std::optional<WallTerm> AsWallTerm(const Term& source) {
  if (source.Is(Op::kModes) && spectral::FieldRefOf(source).buffer == spectral::FieldRef::kInput)
    return WallTerm{spectral::FieldRefOf(source).field, 0, source.Constant(1)};
  if (!source.Is(Op::kColumnResult) || static_cast<ColumnJob>(source[0]->tag) != ColumnJob::kDerivative)
    return std::nullopt;
  std::optional<WallTerm> term = AsWallTerm(source[0][0]);
  if (term) ++term->order;
  return term;
}

std::vector<std::vector<int>> RemoveProjections(System& system) {
  const int axes = system.graph->grid.Dimensions();
  std::vector<std::vector<int>> flows;
  for (std::size_t first = 0; first < system.evolving; ++first) {
    const std::size_t owner = system.components[first].owner;
    const Expr& value = system.infos[owner].value;
    if ((first > 0 && system.components[first - 1].owner == owner) || !value.IsVector() || value.Size() < axes)
      continue;
    bool is_projected = false;
    std::vector<int> flow, conjugate;
    for (int axis = 0; axis < axes; ++axis) {
      System::Component& component = system.components[first + axis];
      component.rate = Substitute(component.rate, [&](const Term& term) -> std::optional<Term> {
        if (term.Is(Op::kAdd) || (term.Is(Op::kMul) && term[0].IsUniform() && !term.IsUniform())) return std::nullopt;
        if (!term.Is(Op::kColumnResult) || static_cast<ColumnJob>(term[0]->tag) != ColumnJob::kProjection ||
            term->tag != axis)
          return term;
        is_projected = true;
        return term[0][axis];
      });
      flow.push_back(component.stored);
      conjugate.push_back(system.fields.stored[component.stored].partner);
    }
    if (is_projected) flows.push_back(flow);
    if (is_projected && conjugate != flow) flows.push_back(conjugate);
  }
  return flows;
}

std::vector<WallPart> FindWallParts(System& system, const std::vector<Problem::ConditionInfo>& conditions) {
  for (int field = 0; field < std::ssize(system.rates); ++field)
    system.rates[field] = {system.graph->Constant(0), system.rates[field].Whole(SourceOf(system, {field}))};
  std::vector<WallPart> parts;
  for (const ImplicitGroup& group : GroupsOf(system)) {
    MoveToLinearPart(group, system);
    parts.push_back({{group}});
  }
  Concerning({Part::kWalls}, [&] {
    for (const WallCondition& condition : LowerConditions(system, conditions)) {
      const auto is_untouched = [&](const WallPart& part) {
        return std::ranges::none_of(part.groups, [&](const ImplicitGroup& group) { return Touches(condition, group); });
      };
      const auto touched = std::ranges::stable_partition(parts, is_untouched);
      for (const WallPart& other : touched | std::views::drop(1)) {
        touched.front().groups.append_range(other.groups);
        touched.front().conditions.append_range(other.conditions);
      }
      parts.erase(touched.begin() + 1, parts.end());
      parts.back().conditions.push_back(condition);
    }
    for (const WallPart& part : parts) CheckConditions(system, part);
  });
  return parts;
}

}  // namespace nablacl::solve
