#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nablacl/io/snapshot.hpp"
#include "nablacl/run/settings.hpp"
#include "run/initial/member_pick.hpp"

namespace nablacl::run {

/// A field's values at the points of this rank's slab of a grid.
struct FieldArrays {
  Grid grid;
  io::Variable kind;
  std::vector<std::vector<double>> parts;  ///< in the order of kind.Datasets()
};

/// Reads `field.file` from files of arrays. The result is on `grid`, unless it may be resampled.
FieldArrays ReadFieldArrays(const FieldSettings& field, const Grid& grid, const Communicator& communicator,
                            MemberPick& pick);

/// Throws InputError unless the grids differ in their numbers of points at most.
void CheckSameBox(const Grid& stored, const Grid& grid);

/// The scalar, vector or tensor that the names "u", "u.x" or "u.xy" and so on make up; never complex.
std::optional<io::Variable> KindAmong(const std::vector<std::string>& names, const std::string& name);

}  // namespace nablacl::run
