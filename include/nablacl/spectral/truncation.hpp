#pragma once

namespace nablacl {

/// Which modes a simulation keeps, for equations of degree p. With N points along an axis, mode m counts as m/N.
enum class Truncation {
  kBox,     ///< those below 1/(p + 1) along each axis, so that nothing aliases
  kSphere,  ///< the sphere within that box, so that all directions are resolved alike
  /// A sphere that is √2 times as wide. The grid shifts by half a cell from stage to stage, which cancels most
  /// aliasing.
  kSphereWithShifts,
};

}  // namespace nablacl
