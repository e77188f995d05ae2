#include "expr/language/parameters.hpp"

#include <fmt/format.h>

#include <cmath>

#include "expr/language/spelling.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::expr {

void SetParameter(const Graph& graph, const std::string& name, Complex value, Values& values) {
  const auto found = graph.named_parameters.find(PlainSpelling(name));
  if (found == graph.named_parameters.end()) {
    std::vector<std::string> known;
    for (const auto& parameter : graph.named_parameters) known.push_back(parameter.first);
    throw InputError(fmt::format("unknown parameter '{}'; {}", name, SuggestName(name, known)));
  }
  const std::vector<int>& parts = found->second;
  if (!std::isfinite(std::abs(value))) throw InputError(fmt::format("the parameter '{}' is not a finite number", name));
  if (parts.size() == 1 && value.imag() != 0) throw InputError(fmt::format("the parameter '{}' is real", name));
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const double number = part == 0 ? value.real() : value.imag();
    if (graph.parameters[parts[part]].frozen && graph.stated.Get(parts[part]) != number) {
      throw InputError(fmt::format("the parameter '{}' is a whole exponent or a seed, so it cannot change", name));
    }
    values.Set(parts[part], number);
  }
}

}  // namespace nablacl::expr
