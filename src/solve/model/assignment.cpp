#include "solve/model/assignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ranges>

#include "expr/graph/algebra.hpp"
#include "expr/language/operands.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::solve {
namespace {

template <class Real>
double RealAt(std::span<const unsigned char> host, std::size_t index) {
  Real value = 0;
  std::memcpy(&value, &host[index * sizeof value], sizeof value);
  return value;
}

template <class Real>
bool AreFinite(std::span<const unsigned char> host) {
  return std::ranges::all_of(std::views::iota(0UZ, host.size() / sizeof(Real)),
                             [&](std::size_t index) { return std::isfinite(RealAt<Real>(host, index)); });
}

/// Each component of the field, in terms of the arrays.
expr::Terms AssignedValues(const System& system, std::size_t field) {
  expr::Terms values;
  for (int array = 0; const Term& component : expr::TermsOf(system.infos[field].stored)) {
    const Term real = system.graph->Array(array++);
    values.push_back(component->is_complex ? real + expr::kI * system.graph->Array(array++) : real);
  }
  return values;
}

}  // namespace

std::size_t FieldToAssign(const System& system, const std::string& name) {
  const auto names = system.infos | std::views::transform(&Problem::FieldInfo::name) | std::ranges::to<std::vector>();
  const std::size_t field = std::ranges::find(names, name) - names.begin();
  if (field == names.size()) throw InputError(fmt::format("'{}' is not a field; {}", name, SuggestName(name, names)));
  const Problem::FieldInfo& info = system.infos[field];
  // Whether such a vector is free of divergence is read off its formula.
  if (!info.rate && info.value.IsVector() && !std::ranges::all_of(expr::TermsOf(info.initial), [](const Term& term) {
        return Re(term).Is(expr::Op::kArray);
      })) {
    throw InputError(fmt::format(
        "the vector '{}' has no equation, so the plan relies on its formula; to change it, start it from an array",
        name));
  }
  return field;
}

spectral::Task AssignmentTask(const System& system, spectral::Lowering& lowering, std::size_t field) {
  std::vector<std::pair<Term, expr::AxisMask>> wanted;
  std::vector<int> places;
  for (const auto& [component, value] :
       std::views::zip(expr::TermsOf(system.infos[field].stored), AssignedValues(system, field))) {
    if (system.twins.contains(component)) continue;
    places.push_back(system.fields.of_component[component->tag]);
    wanted.emplace_back(value, system.fields.stored[places.back()].odd);
  }
  spectral::Task task{.variants = {{}}};
  for (const auto& [place, form] : std::views::zip(places, lowering.ToModes(wanted))) {
    task.variants[0].push_back({{0, place}, spectral::ToTerm(*system.graph, form)});
    if (const int partner = system.fields.stored[place].partner; partner != place)
      task.variants[0].push_back({{0, partner}, spectral::ToTerm(*system.graph, lowering.Conjugate(form))});
  }
  return task;
}

void CheckNewValues(const System& system, std::size_t field, std::span<const unsigned char> host) {
  const bool is_double = system.setup.precision == Precision::kDouble;
  // In an ensemble, such values stop their member.
  if (!system.roster->IsEnsemble() && !(is_double ? AreFinite<double>(host) : AreFinite<float>(host)))
    throw InputError(fmt::format("the new values of '{}' are not finite", system.infos[field].name));
  const Expr& tensor = system.infos[field].stored;
  if (std::ranges::none_of(expr::TermsOf(tensor), [&](const Term& term) { return system.twins.contains(term); }))
    return;
  const auto at = is_double ? RealAt<double> : RealAt<float>;
  const std::size_t count = host.size() / system.setup.RealBytes(), order = tensor.Shape()[0];
  const std::size_t each = count / (system.Members() * order * order);
  double largest = 0, mismatch = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t row = index / each / order % order, column = index / each % order;
    const std::size_t mirror = index - (row * order + column) * each + (column * order + row) * each;
    largest = std::max(largest, std::abs(at(host, index)));
    mismatch = std::max(mismatch, std::abs(at(host, index) - at(host, mirror)));
  }
  if (mismatch > 1000 * system.Epsilon() * largest) {
    throw InputError(fmt::format("'{}' is stored as a symmetric tensor, as it starts as one, but these values are not",
                                 system.infos[field].name));
  }
}

}  // namespace nablacl::solve
