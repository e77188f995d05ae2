#pragma once

#include "solve/model/system.hpp"

namespace nablacl::solve {

/// Rewrites the components' rates so that lowering finds two more kinds of constant linear terms:
///
/// - those of a background within a product, such as the Coriolis force in cross(u, curl(u) + [0, 0, f]);
/// - those between uniform fields, which would else count as reductions.
void ExposeLinearTerms(System& system);

}  // namespace nablacl::solve
