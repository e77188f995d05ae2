#pragma once

#include <array>

#include "expr/graph/graph.hpp"

namespace nablacl::solve {

/// φ₀ = eᶻ and φₙ₊₁ = (φₙ − 1/n!)/z up to φ₃, accurate for every real or complex z, 0 included.
std::array<expr::Term, 4> Phi(expr::Term z, expr::Term exponential, bool is_double);

}  // namespace nablacl::solve
