#pragma once

#include "spectral/lower/task.hpp"

// Dealiasing by phase shifts (Patterson and Orszag 1971; Rogallo 1981). Every other stage forms its products on a grid
// that is shifted by half a cell along each axis. That leaves a product's true modes as they are, and turns the sign of
// the aliased ones, so they cancel from one stage to the next. Steps start on the two grids in turn.
namespace nablacl::spectral {

/// The tags of an Op::kShift node.
enum class Shift {
  kPhase,  ///< exp(i k·shift), at a mode
  kCells,  ///< the shift in grid spacings, 0 or ½, at the points
};

/// The same task, with its points on the stage's grid. Throws InputError if it works in free space.
Task WithShifts(Task task);

}  // namespace nablacl::spectral
