#include "spectral/lower/dependence.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "expr/analysis/polynomial.hpp"
#include "expr/graph/algebra.hpp"

namespace nablacl::spectral {

using namespace expr;

namespace {

/// A source, a monomial of its symbol, and whether this is the imaginary part of the coefficient.
using Coordinate = std::tuple<Term, Monomial, bool>;
using Vector = std::map<Coordinate, double>;
/// A form as a sum of vectors of numbers, each times a product of parameters.
using Vectors = std::map<Monomial, Vector>;

Vectors VectorsOf(const Form& form) {
  Vectors vectors;
  for (const auto& [source, symbol] : form) {
    for (const auto& [monomial, coefficient] : Expand(symbol)) {
      Monomial uniform, rest;
      for (const Term& factor : monomial)
        (factor.IsKnownToHost() && !factor->is_complex ? uniform : rest).push_back(factor);
      if (coefficient.real() != 0) vectors[uniform][{source, rest, false}] = coefficient.real();
      if (coefficient.imag() != 0) vectors[uniform][{source, rest, true}] = coefficient.imag();
    }
  }
  return vectors;
}

template <class Key>
void Subtract(std::map<Key, double>& from, double factor, const std::map<Key, double>& other) {
  for (const auto& [key, value] : other) {
    const double left = from[key] = SumOrZero(from[key], -factor * value).real();
    if (left == 0) from.erase(key);
  }
}

/// Gaussian elimination.
class Span {
 public:
  /// `rest` is a vector plus the combination `added` of those that the span was given.
  struct Row {
    Vector rest;
    std::map<std::size_t, double> added;
  };

  void Add(std::size_t index, const Vector& vector) {
    if (Row row = Reduced({vector, {{index, 1}}}); !row.rest.empty()) rows_.push_back(std::move(row));
  }

  Row Reduced(Row row) const {
    for (const Row& pivot : rows_) {
      const auto entry = row.rest.find(pivot.rest.begin()->first);
      if (entry == row.rest.end()) continue;
      const double factor = entry->second / pivot.rest.begin()->second;
      Subtract(row.rest, factor, pivot.rest);
      Subtract(row.added, factor, pivot.added);
    }
    return row;
  }

 private:
  std::vector<Row> rows_;
};

std::optional<Combination> Express(Graph& graph, const Vectors& target, const Span& span) {
  constexpr double kMostFactor = 0x1p40;  // beyond it, a part could leave the range of single precision
  std::map<std::size_t, Term> factors;
  for (const auto& [parameters, vector] : target) {
    const Span::Row row = span.Reduced({vector, {}});
    if (!row.rest.empty()) return std::nullopt;
    for (const auto& [index, number] : row.added) {
      if (!(std::abs(number) < kMostFactor && std::abs(number) > 1 / kMostFactor)) return std::nullopt;
      Term& sum = factors.try_emplace(index, graph.Constant(0)).first->second;
      sum = sum + std::ranges::fold_left(parameters, graph.Constant(-number), [](Term a, Term b) { return a * b; });
    }
  }
  return Combination(factors.begin(), factors.end());
}

}  // namespace

std::vector<std::optional<Combination>> FindCombinations(const std::vector<Form>& forms) {
  const auto vectors = forms | std::views::transform(VectorsOf) | std::ranges::to<std::vector>();
  auto order = std::views::iota(0UZ, forms.size()) | std::ranges::to<std::vector>();
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::tuple(forms[i].size(), vectors[i].size(), vectors[i].empty() ? 0 : vectors[i].begin()->second.size());
  });
  std::vector<std::optional<Combination>> combinations(forms.size());
  std::vector<std::size_t> basis;
  for (const std::size_t target : order) {
    if (forms[target].empty()) continue;
    Span span;
    for (const std::size_t other : basis) {
      if (std::ranges::all_of(forms[other], [&](const auto& entry) { return forms[target].contains(entry.first); }))
        span.Add(other, vectors[other].begin()->second);
    }
    combinations[target] = Express(*forms[target].begin()->first->graph, vectors[target], span);
    // A parameter may be 0, so nothing is made from a form that has one.
    if (!combinations[target] && vectors[target].size() == 1 && vectors[target].contains({})) basis.push_back(target);
  }
  return combinations;
}

void FoldForwards(std::vector<Form>& forms) {
  // A transform's column is its symbol in each form. Only transforms in the same basis can stand for each other.
  std::map<int, std::map<Term, Form>> columns;
  for (const auto& [row, form] : std::views::enumerate(forms)) {
    for (const auto& [source, symbol] : form) {
      if (source.Is(Op::kForward)) columns[source->tag][source][source.Constant(static_cast<double>(row))] = symbol;
    }
  }
  for (const auto& alike : columns | std::views::values) {
    const auto sources = alike | std::views::keys | std::ranges::to<std::vector>();
    const auto combinations = FindCombinations(alike | std::views::values | std::ranges::to<std::vector>());
    auto operands =
        sources | std::views::transform([](const Term& f) { return f[0]; }) | std::ranges::to<std::vector>();
    for (std::size_t i = 0; i < sources.size(); ++i) {
      for (const auto& [other, factor] : combinations[i].value_or(Combination()))
        operands[other] = operands[other] + factor * sources[i][0];
      for (Form& form : forms) form.erase(sources[i]);
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (combinations[i] || operands[i].Is(0.0)) continue;
      for (const auto& [row, symbol] : alike.at(sources[i])) {
        AddScaled(forms[static_cast<std::size_t>(row->value.real())], symbol,
                  ToForm(Forward(operands[i], DomainOf(sources[i]))));
      }
    }
  }
}

}  // namespace nablacl::spectral
