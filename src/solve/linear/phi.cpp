#include "solve/linear/phi.hpp"

#include <cmath>

#include "expr/graph/algebra.hpp"

namespace nablacl::solve {

using namespace expr;

// Inside the unit circle the recurrence cancels, so there φ₃ comes from its series and the others from φ₃.
std::array<Term, 4> Phi(Term z, Term exponential, bool is_double) {
  const Term is_small = Less(Norm(z), 1);
  if (z.Is(0.0)) return {exponential, z.Constant(1), z.Constant(0.5), z.Constant(1.0 / 6)};
  Term series = z.Constant(0);
  for (int power = is_double ? 15 : 7; power >= 0; --power) series = z * series + 1 / std::tgamma(power + 4);
  const Term small2 = z * series + 0.5, small1 = z * small2 + 1.0;
  const Term inverse = z->is_complex ? Conj(z) / Norm(z) : 1.0 / z;
  const Term large1 = (exponential - 1.0) * inverse, large2 = (large1 - 1.0) * inverse,
             large3 = (large2 - 0.5) * inverse;
  return {exponential, Choose(is_small, small1, large1), Choose(is_small, small2, large2),
          Choose(is_small, series, large3)};
}

}  // namespace nablacl::solve
