#include "expr/language/parameters.hpp"

#include <fmt/format.h>

#include <cmath>

#include <array>
#include <ranges>
#include "expr/language/spelling.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::expr {

void SetParameter(const Graph& graph, const std::string& name, std::span<const Complex> numbers, Values& values) {
  const auto found = graph.named_parameters.find(PlainSpelling(name));
  if (found == graph.named_parameters.end()) {
    std::vector<std::string> known;
    for (const auto& parameter : graph.named_parameters) known.push_back(parameter.first);
    throw InputError(fmt::format("unknown parameter '{}'; {}", name, SuggestName(name, known)));
  }
  const std::vector<int>& parts = found->second;
  const ParameterInfo& info = graph.parameters[parts.front()];
  if (numbers.size() != 1 && numbers.size() != values.Members()) {
    throw InputError(
        fmt::format("the parameter '{}' has {} values, but there {}", name, numbers.size(),
                    values.Members() == 1 ? "is one run" : fmt::format("are {} members", values.Members())));
  }
  if (numbers.size() > 1 && !info.varies)
    throw InputError(
        fmt::format("the parameter '{}' is common to all members; declare it with a value for each", name));
  std::array<std::vector<double>, 2> reals;
  for (const Complex value : numbers) {
    if (!std::isfinite(std::abs(value)))
      throw InputError(fmt::format("the parameter '{}' is not a finite number", name));
    if (parts.size() == 1 && value.imag() != 0) throw InputError(fmt::format("the parameter '{}' is real", name));
    reals[0].push_back(value.real());
    reals[1].push_back(value.imag());
  }
  for (const auto& [parameter, wanted] : std::views::zip(parts, reals)) {
    if (graph.parameters[parameter].frozen) {
      graph.stated.ForMembers([&](std::size_t member) {
        if (graph.stated.Get(parameter) != wanted[member % wanted.size()])
          throw InputError(fmt::format("the parameter '{}' is a whole exponent or a seed, so it cannot change", name));
      });
    }
    values.Set(parameter, wanted);
  }
}

}  // namespace nablacl::expr
