#pragma once

#include <array>
#include <vector>

#include "spectral/basis/band.hpp"

namespace nablacl::spectral {

/// The symbol of ∇⁻² with two or three open axes, as a sum of products of one factor for each axis. The Green's
/// function is −∫dt of the heat kernel, which is such a product. Along an open axis the factor is the transform of a
/// Gaussian cut off at the box's length; along any other it is exp(−k²t). So twice the box is enough, whatever its
/// proportions. The unit of length is the first open axis's. With two open axes the value at k = 0 is not valid.
struct GreenFunction {
  GreenFunction(const Grid& grid, AxisMask open);

  int terms = 0;
  std::array<std::vector<double>, 3> factors;  ///< for each axis, [term][mode from 0 to the padded band's limit]
};

}  // namespace nablacl::spectral
