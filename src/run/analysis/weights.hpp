#pragma once

#include <vector>

#include "nablacl/core/grid.hpp"

// Rows of weights, one for each point of an axis, that turn a field's values along it into something else.
namespace nablacl::run {

/// The one row that gives the mean.
std::vector<double> WeightsOfMean(const Grid& grid, int axis);

/// A row for each of `places`, which gives the value there of the field's series, cut to what `points` points hold.
/// Between walls that is a sine series if it `is_odd`.
std::vector<double> WeightsOfValues(const Grid& grid, int axis, bool is_odd, const std::vector<double>& places,
                                    std::size_t points);

}  // namespace nablacl::run
