#pragma once

#include "solve/model/system.hpp"

namespace nablacl::solve {

/// Whether the divergence of a vector's rate vanishes by the rules of calculus, given that the vectors in `solenoidal`
/// have none. That sees what the lowered equations hide, where the terms cancel only between different products, as in
/// advect(b, u) − advect(u, b). It is false for complex fields.
bool DivergenceCancelsPointwise(const System& system, const StoredVector& vector,
                                const std::vector<StoredVector>& solenoidal);

}  // namespace nablacl::solve
