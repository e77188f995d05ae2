#pragma once

#include <functional>
#include <vector>

#include "expr/graph/graph.hpp"

// Other ways to write the products in an equation, which may need fewer transforms.
namespace nablacl::expr {

struct SpellingRules {
  bool pushes_derivatives = false;  ///< c·∂(c³) becomes 3c³·∂c, which needs no second trip to the points
  bool rotates = false;             ///< u·∇u becomes ∇(u²/2) − u × curl u
  bool conserves = false;           ///< u·∇c becomes ∇·(u c) if u has no divergence, and u·∂u becomes ∂(u²/2)
  bool factors = false;             ///< a·∂b + a·∂c becomes a·(∂b + ∂c), whose sum is taken before the transform

  /// The first three hold for the kept modes only if nothing aliases. So they leave products above this degree alone.
  double exact_degree = 1;
  /// Whether a vector that is linear in the fields has no divergence.
  std::function<bool(const std::vector<Term>&)> is_solenoidal;
};

/// The same rates, by those rules. Only products change, so the terms that are linear in the fields stay as they are.
std::vector<Term> Respell(const std::vector<Term>& rates, const SpellingRules& rules);

}  // namespace nablacl::expr
