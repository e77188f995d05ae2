#pragma once

#include <optional>
#include <vector>

#include "spectral/emit/round_builder.hpp"

// The GPU passes along y and z. Each function appends kernels, and returns their launches for one plane or y row.
namespace nablacl::spectral {

/// Any pass but the update. There is none without fields, or if the round before has done it.
std::optional<Launch> AddColumns(RoundBuilder& builder, int axis, bool is_inverse, int fields);

/// The last forward pass, with a kernel for each cluster.
std::vector<Launch> AddUpdate(RoundBuilder& builder);

/// Whether that hands its results to the next inverse pass in registers.
bool HandsOver(const RoundBuilder& builder);

}  // namespace nablacl::spectral
