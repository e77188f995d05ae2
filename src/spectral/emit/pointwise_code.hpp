#pragma once

#include "spectral/emit/round_code.hpp"
#include "spectral/plan/row_stream.hpp"

namespace nablacl::spectral {

/// Appends pointwise(), which does the round's work at one point, and the user's functions that it calls; see
/// kernels/spectral/point.cl. In `values` it finds the inverse transforms, and leaves the inputs of the forward ones.
void AppendPointwise(RoundCode& code, const RowStream& stream = {});

}  // namespace nablacl::spectral
