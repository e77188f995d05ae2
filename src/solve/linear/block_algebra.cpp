#include "solve/linear/block_algebra.hpp"

#include <algorithm>
#include <ranges>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "solve/model/vanishing.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

Term AsItIs(const Term& number) { return number; }

/// Whether each entry of a function of the matrix can be other than 0.
std::vector<std::vector<bool>> ReachOf(const TermMatrix& matrix) {
  const std::size_t order = matrix.size();
  std::vector reach(order, std::vector<bool>(order));
  for (std::size_t i = 0; i < order * order; ++i)
    reach[i / order][i % order] = i / order == i % order || !matrix[i / order][i % order].Is(0.0);
  for (std::size_t via = 0; via < order; ++via) {
    for (std::size_t i = 0; i < order * order; ++i) {
      if (reach[i / order][via] && reach[via][i % order]) reach[i / order][i % order] = true;
    }
  }
  return reach;
}

}  // namespace

BlockAlgebra::BlockAlgebra(const CoupledBlock& block, Lookup lookup)
    : block_(&block), lookup_(std::move(lookup)), generator_(block.polynomial ? PolynomialGenerator() : block.z.rest) {
  for (std::size_t row = 0; row < generator_.size() && !block.polynomial; ++row)
    generator_[row][row] = generator_[row][row] + DiagonalOf(row);
}

// The order can differ from mode to mode. It is looked up too, since two kernels might settle a near tie differently.
std::vector<Term> BlockAlgebra::AtNodes(const std::vector<Term>& of_groups, const Lookup& lookup) const {
  const std::vector<Term>& diagonals = block_->z.diagonals;
  const std::vector<int>& counts = block_->polynomial->leading;
  const auto size = [&](std::size_t group) {
    return Modulus({Re(diagonals[group])}) + Modulus({Im(diagonals[group])});
  };
  const Term zero = diagonals[0].Constant(0);
  std::vector values(block_->polynomial->Degree(), zero);
  for (std::size_t group = 0; group < diagonals.size(); ++group) {
    if (of_groups[group].Is(0.0)) continue;
    Term start = zero;
    for (std::size_t other = 0; other < diagonals.size(); ++other) {
      if (other == group || size(other).Is(0.0)) continue;
      const Term comes_first = size(group).Is(0.0) ? zero + 1.0
                               : other < group     ? 1.0 - Less(size(other), size(group))
                                                   : Less(size(group), size(other));
      start = start + static_cast<double>(counts[other]) * comes_first;
    }
    if (!start.Is(Op::kConstant)) start = lookup(start);
    for (int node = 0; node < std::ssize(values); ++node) {
      const Term from_middle = Modulus({start + ((counts[group] - 1) / 2.0 - node)});
      values[node] = values[node] + Choose(Less(from_middle, counts[group] / 2.0), of_groups[group], zero);
    }
  }
  return values;
}

BlockAlgebra::Offsets BlockAlgebra::OffsetsAtNodes(const Lookup& lookup) const {
  Offsets offsets(block_->polynomial->Degree());
  for (std::size_t group = 0; group < block_->z.diagonals.size(); ++group) {
    for (const auto& [of_node, value] : std::views::zip(offsets, AtNodes(block_->z.OffsetsFrom(group), lookup)))
      of_node.push_back(-value);
  }
  return offsets;
}

// With Bⱼ for the terms of Newton's form, z·Bⱼ = xⱼ Bⱼ + Bⱼ₊₁. The polynomial gives the B beyond the last.
TermMatrix BlockAlgebra::PolynomialGenerator() const {
  const MinimalPolynomial& polynomial = *block_->polynomial;
  const std::vector<Term> nodes = AtNodes(block_->z.diagonals, AsItIs);
  const Offsets offsets = OffsetsAtNodes(AsItIs);
  const Term zero = nodes[0].Constant(0);
  TermMatrix generator = ScalarMatrix(nodes.size(), zero);
  for (std::size_t j = 0; j < nodes.size(); ++j) {
    generator[j][j] = nodes[j];
    if (j > 0) generator[j][j - 1] = zero + 1.0;
  }
  for (const auto& [shortfall, coefficient] : polynomial.lower) {
    std::vector c(nodes.size(), zero);
    c[0] = coefficient;
    for (std::size_t group = 0; group < shortfall.size(); ++group) {
      for (int n = shortfall[group]; n < polynomial.leading[group]; ++n) {
        for (std::size_t j = c.size(); j-- > 0;) c[j] = (j > 0 ? c[j - 1] : zero) - offsets[j][group] * c[j];
      }
    }
    for (std::size_t j = 0; j < c.size(); ++j) generator[j].back() = generator[j].back() - c[j];
  }
  return generator;
}

TermMatrix BlockAlgebra::Phi(int n, bool of_half) const {
  Graph& graph = *generator_[0][0]->graph;
  const int order = static_cast<int>(generator_.size());
  Node node{.op = Op::kMatrixFunctions, .tag = order, .uses = kUsesK};
  for (const Term& entry : generator_ | std::views::join)
    node.arguments.insert(node.arguments.end(), {Re(entry), Im(entry)});
  const bool is_complex =
      std::ranges::any_of(generator_ | std::views::join, [](const Term& entry) { return !Im(entry).Is(0.0); });
  const Term functions = graph.Intern(node);
  const auto number = [&](int index) {
    return graph.Intern({.op = Op::kMatrixEntry, .tag = index, .arguments = {functions}});
  };
  const auto reach = ReachOf(generator_);
  TermMatrix phi = ScalarMatrix(order, graph.Constant(0));
  for (int i = 0; i < order * order; ++i) {
    const int first = 2 * (((of_half ? 4 : 0) + n) * order * order + i);
    if (reach[i / order][i % order])
      phi[i / order][i % order] = number(first) + (is_complex ? kI : 0.0) * number(first + 1);
  }
  return phi;
}

Term BlockAlgebra::LookedUp(const Term& number) const {
  const auto part = [&](const Term& real) {
    const auto [constant, uniform, rest] = Factor(real);
    return rest.Is(1.0) ? real : constant * lookup_(uniform * rest);
  };
  return part(Re(number)) + kI * part(Im(number));
}

std::vector<Term> BlockAlgebra::Apply(const TermMatrix& function, std::vector<Term> v) const {
  if (std::ranges::all_of(v, [](const Term& field) { return field.Is(0.0); })) return v;
  if (!block_->polynomial) {
    TermMatrix numbers = function;
    for (Term& number : numbers | std::views::join) number = LookedUp(number);
    return MatrixProduct(numbers, v);
  }
  const Offsets offsets = OffsetsAtNodes(lookup_);
  std::vector sum(v.size(), v[0].Constant(0));
  for (std::size_t j = 0; j < function.size(); ++j) {
    if (j > 0) v = block_->z.Shifted(offsets[j - 1], v);
    const Term c = LookedUp(function[j][0]);
    for (std::size_t row = 0; row < v.size(); ++row) sum[row] = sum[row] + c * v[row];
  }
  return sum;
}

AxisMask EvenAxes(const CoupledBlock& block, const spectral::Band& band) {
  std::vector<Term> numbers = block.z.diagonals;
  if (block.polynomial) {
    numbers.append_range(block.polynomial->lower | std::views::values);
  } else {
    numbers.append_range(block.z.rest | std::views::join);
  }
  AxisMask even = 0;
  for (int axis = 1; axis < band.dimensions; ++axis) {
    const auto is_even = [&](const Term& number) { return Vanishes(Reflect(number, 1U << axis) - number, band); };
    if (!band[axis].HasWalls() && std::ranges::all_of(numbers, is_even)) even |= 1U << axis;
  }
  return even;
}

}  // namespace nablacl::solve
