#include "solve/model/rounding.hpp"

#include <algorithm>
#include <cmath>

#include "expr/graph/algebra.hpp"

namespace nablacl::solve {

using namespace expr;

std::array<double, 3> RoundingModel::OfSymbol(Term symbol) {
  auto known = symbols_.find(symbol);
  if (known == symbols_.end()) known = symbols_.emplace(symbol, system_.EvaluatorOf({Re(symbol), Im(symbol)})).first;
  std::array<double, 3> sizes{};
  for (const int place : {0, 1, 2}) {
    const std::vector<double>& parts = known->second([&](Term leaf) {
      if (!leaf.Is(Op::kWavenumber)) return SizeOf(leaf[0]);
      return (place < 2 ? place : system_.setup.state[leaf->tag].limit) * system_.graph->grid.Fundamental(leaf->tag);
    });
    const double size = std::hypot(parts[0], parts[1]);
    sizes.at(place) = std::isfinite(size) ? size : 0;
  }
  return sizes;
}

/// A derivative of a field is as large as its variation makes it, whatever its mean.
double RoundingModel::OfProduct(Term source, const std::array<double, 3>& symbol) {
  if (!source.Is(Op::kModes)) return std::ranges::max(symbol) * SizeOf(source);
  const FieldSize& size = field_sizes_[system_.OwnerOf(spectral::FieldRefOf(source).field)];
  return symbol[0] * size.mean + std::max(symbol[1], symbol[2]) * size.variation;
}

double RoundingModel::OfCall(Term call) {
  const double first = SizeOf(call[0]), last = SizeOf(call->arguments.back());
  if (IsCall(call, "reciprocal")) return 1 / first;
  if (IsCall(call, "sqrt")) return std::sqrt(first);
  if (IsCall(call, "pow")) return call[1].IsKnownToHost() ? std::pow(first, Evaluate(call[1], *system_.values)) : 0;
  if (IsCall(call, "choose")) return std::max(SizeOf(call[1]), last);
  if (IsOneOf(call, {"grouped", "fabs", "modulus", "hypot", "smaller", "larger", "fmin", "fmax"}))
    return std::max(first, last);
  const bool is_small_near_zero =
      Functions()[call->tag].symmetry == Symmetry::kOdd || IsCall(call, "expm1") || IsCall(call, "log1p");
  if (is_small_near_zero) return std::min(first, 1.0);
  // Far from 0, a function such as exp can be as small as it likes.
  return IsOneOf(call, {"exp", "exp2", "erfc"}) && first > 5 ? std::exp(-first) : 1;
}

double RoundingModel::SizeOf(Term term) {
  if (const auto known = sizes_.find(term); known != sizes_.end()) return known->second;
  double size = 0;
  if (!term.Uses(kUsesModes | kUsesPosition)) {
    size = std::ranges::max(OfSymbol(term));
  } else if (term.Is(Op::kModes)) {
    size = OfProduct(term, {1, 1, 1});
  } else if (term.Is(Op::kInverse) && spectral::DomainOf(term).space == spectral::Space::kGrid) {
    auto form = forms_.find(term);
    if (form == forms_.end()) form = forms_.emplace(term, spectral::ToForm(term[0])).first;
    for (const auto& [source, symbol] : form->second) size += OfProduct(source, OfSymbol(symbol));
  } else if (term.Is(Op::kCoordinate)) {
    size = std::abs(system_.graph->grid.Origin(term->tag)) + system_.graph->grid.Length(term->tag);
  } else if (term.Is(Op::kAdd) || term.Is(Op::kMul)) {
    size = term.Is(Op::kAdd) ? SizeOf(term[0]) + SizeOf(term[1]) : SizeOf(term[0]) * SizeOf(term[1]);
  } else if (term.Is(Op::kCall)) {
    size = OfCall(term);
  } else if (term.Is(Op::kPointTable)) {
    size = 1;
  } else if (!term.Is(Op::kNoise)) {
    size = SizeOf(term[0]);
  }
  return sizes_[term] = std::isfinite(size) ? size : 0;
}

std::vector<double> RoundingModel::OfStep(const std::vector<FieldSize>& sizes, double step) {
  field_sizes_ = sizes;
  sizes_.clear();
  std::vector<double> rounding(sizes.size());
  for (int field = 0; field < system_.fields.evolving; ++field) {
    const RateParts& rate = system_.rates[field];
    const std::array<double, 3> linear = OfSymbol(rate.linear);
    double added = 0;
    for (const auto& [source, symbol] : rate.remainder) {
      // A stiff mode forgets its forcing after 1/|L|.
      std::array<double, 3> effect = OfSymbol(symbol);
      for (const int place : {0, 1, 2}) effect.at(place) *= std::min(step, 1 / linear.at(place));
      added += OfProduct(source, effect);
    }
    double& of_field = rounding[system_.OwnerOf(field)];
    if (std::isfinite(added)) of_field = std::max(of_field, system_.Epsilon() * added);
  }
  return rounding;
}

}  // namespace nablacl::solve
