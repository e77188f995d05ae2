#pragma once

#include <span>
#include <string>
#include <vector>

#include "backend/reals.hpp"
#include "nablacl/spectral/buffer_list.hpp"
#include "spectral/plan/setup.hpp"

namespace nablacl::spectral {

DeviceMemory AllocateZeros(const OpenclBackend& backend, const std::string& label, std::size_t bytes);

/// Throws InputError unless the caller has given `count` buffers that each hold this rank's points, as reals of
/// the set-up's precision.
void CheckArrays(const OpenclBackend& backend, const Setup& setup, const BufferList& list, std::size_t count,
                 std::string_view role);

}  // namespace nablacl::spectral
