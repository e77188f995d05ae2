#include "spectral/lower/balancer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::spectral {

using namespace expr;

namespace {

constexpr double kUnknown = std::numeric_limits<double>::infinity();
constexpr int kMostDegree = 4096;

/// Whether a function's value has the dimension of its arguments, or a power of it. All others give pure numbers.
bool HasDimension(Term call) {
  return IsOneOf(call, {"sqrt", "cbrt", "pow", "fabs", "modulus", "hypot", "smaller", "larger", "fmin", "fmax"});
}

/// The larger of the binary exponents at the two ends of a range.
double Bits(double smallest, double largest) { return std::max(-std::log2(smallest), std::log2(largest)); }

double WavenumberBits(const Grid& grid, int axis) {
  return Bits(grid.Fundamental(axis), grid.Fundamental(axis) * static_cast<double>(grid.Points(axis)));
}

}  // namespace

Balancer::Balancer(Grid grid, Precision precision) : grid_(std::move(grid)), precision_(precision) {}

bool Balancer::IsOutdated() {
  if (is_outdated_) balanced_.clear();
  return std::exchange(is_outdated_, false);
}

Term Balancer::operator()(Term term) {
  if (term.IsUniform() || (!IsArithmetic(term) && !term.Is(Op::kUserCall))) return term;
  if (const auto known = balanced_.find(term); known != balanced_.end()) return known->second;
  return balanced_[term] = Balance(term);
}

Term Balancer::WithBalancedArguments(Term term) {
  if (!IsArithmetic(term) && !term.Is(Op::kUserCall)) return term;
  std::vector<Term> arguments;
  for (const Term& argument : term->arguments) arguments.push_back((*this)(argument));
  if (term.Is(Op::kCall) && std::ranges::count(term->arguments, term->graph->SquaredWavenumber()) > 0) {
    for (int axis = 0; axis < grid_.Dimensions(); ++axis) {
      if (2 * WavenumberBits(grid_, axis) < (precision_ == Precision::kDouble ? 1020 : 124)) continue;
      throw InputError(fmt::format("in a box of length {:g}, k^2 is beyond the range of {} precision; use other units",
                                   grid_.Length(axis), NameOf(precision_)));
    }
  }
  return arguments == term->arguments ? term : Rebuild(term, arguments);
}

bool Balancer::IsModerate(Term factor) const {
  const double most_bits = precision_ == Precision::kDouble ? 100 : 12;
  return factor.Is(Op::kConstant) && std::abs(std::log2(std::abs(factor->value))) <= most_bits;
}

Term Balancer::Balance(Term term) {
  const auto [constant, uniform, rest] = Factor(term);
  Term on_host = term.Constant(constant), on_device = term.Constant(1);
  for (const Term& part : ProductLeaves(uniform)) {
    Term& side = part.IsKnownToHost() ? on_host : on_device;
    side = side * part;
  }
  const auto [degree, bits] = ExtentOf(rest);
  if (std::abs(degree) < 2 || std::abs(degree) >= kMostDegree || bits <= (precision_ == Precision::kDouble ? 300 : 40))
    return constant * uniform * WithBalancedArguments(rest);

  std::vector<Term>& factors = factors_[rest];
  const auto is_moderate = [this](Term factor) { return IsModerate(factor); };
  if (const Term size = Modulus({on_host}); std::ranges::count(factors, size) == 0) {
    factors.push_back(size);
    is_outdated_ = is_outdated_ || (factors.size() > 1 && !std::ranges::all_of(factors, is_moderate));
  }
  if (std::ranges::all_of(factors, is_moderate)) return constant * uniform * WithBalancedArguments(rest);
  Term largest = factors.front();
  for (std::size_t i = 1; i < factors.size(); ++i) largest = Apply("larger", {largest, factors[i]});
  const Term scale = Apply("binary_root", {largest, term.Constant(degree)});
  TermMap<Term> spread;
  return on_host * Apply("pow", {scale, term.Constant(-degree)}) * on_device * Spread(rest, scale, spread);
}

Term Balancer::Spread(Term product, Term scale, TermMap<Term>& known) {
  if (const auto found = known.find(product); found != known.end()) return found->second;
  if (product.Is(Op::kMul) || IsCall(product, "reciprocal") || IsHomogeneousSum(product)) {
    std::vector<Term> arguments;
    for (const Term& argument : product->arguments) arguments.push_back(Spread(argument, scale, known));
    return known[product] = Rebuild(product, arguments);
  }
  return known[product] = ExtentOf(product).degree == 0 ? (*this)(product) : Grouped(scale * (*this)(product));
}

/// Such as a^2 + b^2. Where the terms have factors of their own, each is balanced by itself.
bool Balancer::IsHomogeneousSum(Term term) {
  if (!term.Is(Op::kAdd) || term.IsUniform()) return false;
  const auto is_plain = [&](Term summand) {
    const Factors factors = Factor(summand);
    return factors.uniform.Is(1.0) && IsModerate(term.Constant(factors.constant));
  };
  const int degree = ExtentOf(term[0]).degree;
  return std::abs(degree) > 1 && degree == ExtentOf(term[1]).degree && is_plain(term[0]) && is_plain(term[1]);
}

Balancer::Extent Balancer::ExtentOf(Term term) {
  if (const auto known = extents_.find(term); known != extents_.end()) return known->second;
  return extents_[term] = Measure(term);
}

Balancer::Extent Balancer::Measure(Term term) {
  if (term.IsUniform()) return {};
  if (term.Is(Op::kWavenumber)) return {1, WavenumberBits(grid_, term->tag)};
  if (term.Is(Op::kCoordinate))
    return {1, Bits(grid_.Spacing(term->tag), std::abs(grid_.Origin(term->tag)) + grid_.Length(term->tag))};
  if (!IsArithmetic(term)) return {1, kUnknown};
  const Extent first = ExtentOf(term[0]), last = ExtentOf(term->arguments.back());
  if (term.Is(Op::kMul))
    return {std::clamp(first.degree + last.degree, -kMostDegree, kMostDegree), first.bits + last.bits};
  if (IsCall(term, "reciprocal")) return {-first.degree, first.bits};
  if (term.Is(Op::kCall) && !HasDimension(term)) return {};
  const double bits = std::max(first.bits, last.bits) / (IsCall(term, "sqrt") ? 2 : 1);
  if (IsHomogeneousSum(term)) return {first.degree, bits};
  const bool is_pure = (first.degree == 0 && last.degree == 0) ||
                       (term.Is(Op::kAdd) && (term[0].Is(Op::kConstant) || term[1].Is(Op::kConstant)));
  return {is_pure ? 0 : 1, bits};
}

Term Unbalanced(Term term) {
  return Substitute(term, [](Term part) -> std::optional<Term> {
    if (IsCall(part, "binary_root")) return part.Constant(1);
    return IsCall(part, "grouped") ? std::optional(Unbalanced(part[0])) : std::nullopt;
  });
}

}  // namespace nablacl::spectral
