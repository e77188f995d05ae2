#pragma once

#include <span>
#include <string>

#include "solve/model/system.hpp"

// New values for one field of a running simulation. They come as real arrays at the points: one for each component,
// or for its real and its imaginary part.
namespace nablacl::solve {

/// The index of the field. Throws InputError if there is none, or if the plan relies on its initial value.
std::size_t FieldToAssign(const System& system, const std::string& name);

/// Puts their kept modes into state copy 0.
spectral::Task AssignmentTask(const System& system, spectral::Lowering& lowering, std::size_t field);

/// Throws InputError if `host`, [member][array][point], is not finite, or lacks a symmetry that the field is stored
/// with.
void CheckNewValues(const System& system, std::size_t field, std::span<const unsigned char> host);

}  // namespace nablacl::solve
