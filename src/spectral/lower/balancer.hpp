#pragma once

#include "expr/graph/graph.hpp"
#include "nablacl/core/precision.hpp"

namespace nablacl::spectral {

/// Keeps products within the range of the precision. The graph moves uniform factors to the front, so (n/n0)^3 becomes
/// n0^−3 · n^3, and either part can overflow. This puts the factor back, spread evenly: c·(s·n)^3, where s is the power
/// of two nearest to 1/n0 and c is of order one. The host computes s and c, so they follow the parameters. No digit of
/// a result changes, unless it was lost before.
class Balancer {
 public:
  Balancer(Grid grid, Precision precision);

  /// The same value, for a symbol or for a term at the points. It does not look into transforms.
  expr::Term operator()(expr::Term term);

  /// A product that appears with several factors takes one s, from the largest, so that it is transformed once.
  /// Tells whether results since the last call missed such a factor, and have to be made again.
  bool IsOutdated();

 private:
  /// What a product is made of.
  struct Extent {
    int degree = 0;   ///< the power of s that it gains when each factor with a dimension gains s
    double bits = 0;  ///< the most that its binary exponent can be from 0; infinite if it holds a field
  };

  expr::Term Balance(expr::Term term);
  expr::Term WithBalancedArguments(expr::Term term);
  expr::Term Spread(expr::Term product, expr::Term scale, expr::TermMap<expr::Term>& known);
  Extent ExtentOf(expr::Term term);
  Extent Measure(expr::Term term);
  bool IsHomogeneousSum(expr::Term term);
  bool IsModerate(expr::Term factor) const;

  Grid grid_;
  Precision precision_;
  expr::TermMap<expr::Term> balanced_;
  expr::TermMap<Extent> extents_;
  expr::TermMap<std::vector<expr::Term>> factors_;
  bool is_outdated_ = false;
};

/// A term as it was before balancing, for people to read and for analysis.
expr::Term Unbalanced(expr::Term term);

}  // namespace nablacl::spectral
