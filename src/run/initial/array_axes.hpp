#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nablacl/core/grid.hpp"
#include "nablacl/io/array_file.hpp"

namespace nablacl::run {

/// How the axes of a stored array map to those of a grid and to a vector's components.
struct Arrangement {
  struct Axis {
    std::size_t stored;  ///< which of the array's axes it is
    std::size_t points;  ///< without an end point that repeats the first
    bool descends = false;
  };

  std::vector<Axis> axes;                 ///< for x, y and z
  std::optional<std::size_t> components;  ///< which of the array's axes counts them
};

/// Goes by the user's `names` of the axes, or else by the file's, or else by the shape. With `any_size` the array may
/// have other numbers of points than the grid. Throws InputError unless there is one sure reading, and the coordinates
/// in the file, if any, are those of the grid's box.
Arrangement Arrange(const io::StoredArray& array, const std::vector<std::string>& names, const Grid& grid,
                    bool any_size);

}  // namespace nablacl::run
