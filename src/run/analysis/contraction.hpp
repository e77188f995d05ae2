#pragma once

#include <array>

#include "run/analysis/workbench.hpp"

namespace nablacl::run {

/// Multiplies a field by a matrix along each of some axes, on the device: for means, probes, slices and coarser grids.
class Contraction {
 public:
  /// For each axis, rows of weights for its points. An axis without any stays as it is.
  using Weights = std::array<std::vector<double>, 3>;

  /// If the rows `are_paired`, there is one result for each row number, and not for each combination of rows.
  Contraction(Workbench& bench, const Weights& weights, bool are_paired = false);

  /// [member][z][y][x], on all ranks. Weights `of_members` turn all members into one.
  std::vector<double> operator()(const Field& field, std::span<const double> of_members = {}) const;

 private:
  struct Matrix {
    DeviceMemory weights;
    std::size_t rows = 0, columns = 0;
  };
  /// An array [outer][length][inner] on the device, and the first column of the matrix that its `length` meets.
  struct Operand {
    DeviceMemory memory;
    std::size_t outer, length, inner, first = 0;
  };
  DeviceMemory Apply(const Matrix& matrix, const Operand& operand, bool picks_row, int turn) const;

  Workbench& bench_;
  std::array<Matrix, 3> matrices_;
  bool are_paired_;
};

}  // namespace nablacl::run
