#pragma once

#include "solve/model/norms.hpp"

namespace nablacl::solve {

/// Whether a field is so small or so large that a low power of it may leave the range of the precision.
bool HasExtremeField(const System& system, const std::vector<FieldSize>& sizes);

/// The same quantity, with each reduction taken of its operand over a power of two near the operand's size, and then
/// multiplied by that on the host. So mean(u^2) is right for a field of 10⁻³⁰ in single precision. The sizes of the
/// fields become parameters.
Term WithScaledReductions(const System& system, const std::vector<FieldSize>& sizes, Term quantity);

}  // namespace nablacl::solve
