#pragma once

#include "solve/model/system.hpp"

// Vector fields whose equations keep them free of divergence. That is read from the lowered equations, so it does not
// matter whether they use project, a curl, or a pressure of their own.
namespace nablacl::solve {

/// Finds those fields, and regroups their rates so that no stepper breaks the property.
///
/// A stepper treats the linear part L and the remainder differently, so each must keep the divergence by itself: L has
/// to be the same for all components. What it leaves of the field's own linear terms goes to the remainder.
void RegroupSolenoidalRates(System& system);

/// The modes of a component of `vector`, in state copy 0, without their gradient part.
Term ProjectedModes(const System& system, const StoredVector& vector, int axis);

/// Removes the gradient part from the solenoidal fields in state copy 0.
spectral::Task ProjectionTask(const System& system);

/// Whether a vector that is linear in the fields has no divergence, as long as the system's solenoidal fields have
/// none.
bool HasNoDivergence(const System& system, const std::vector<Term>& vector);

}  // namespace nablacl::solve
