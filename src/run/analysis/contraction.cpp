#include "run/analysis/contraction.hpp"

#include <algorithm>

#include "backend/reals.hpp"
#include "fft/chain.hpp"

namespace nablacl::run {

Contraction::Contraction(Workbench& bench, const Weights& weights, bool are_paired)
    : bench_(bench), are_paired_(are_paired) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& own = weights.at(axis);
    const std::size_t points = bench.grid.Points(axis);
    if (!own.empty())
      matrices_.at(axis) = {UploadReals(bench.backend, bench.precision, "weights", own), own.size() / points, points};
  }
}

// If it `picks_row`, each outer index has only its own row.
DeviceMemory Contraction::Apply(const Matrix& matrix, const Operand& operand, bool picks_row, int turn) const {
  constexpr std::size_t kRowsOfItem = 4;  // ROWS of the kernel
  const std::size_t rows = picks_row ? 1 : matrix.rows;
  const std::size_t width = operand.inner % bench_.vector_width == 0 ? bench_.vector_width : 1;
  DeviceMemory result = bench_.Scratch("contracted " + std::to_string(turn % 2),
                                       operand.outer * rows * operand.inner * BytesOf(bench_.precision));
  const Kernel& kernel = bench_.GetKernel(width > 1 ? "contract_vectors" : "contract");
  const auto small = [](std::size_t number) { return static_cast<cl_uint>(number); };
  fft::SetArguments(kernel, operand.memory, result, matrix.weights, cl_ulong{operand.outer}, small(operand.length),
                    cl_ulong{operand.inner}, small(rows), small(picks_row ? matrix.rows : 1), small(matrix.columns),
                    small(operand.first));
  bench_.Launch(kernel, operand.outer * CeilDivide(rows, kRowsOfItem) * (operand.inner / width));
  return result;
}

std::vector<double> Contraction::operator()(const Field& field, std::span<const double> of_members) const {
  const Grid& grid = bench_.grid;
  const int last = grid.Dimensions() - 1;
  const std::size_t members = of_members.empty() ? bench_.layout.members : 1;
  std::size_t across = 1;  // results for one index along the last axis
  for (int axis = 0; axis < last && !are_paired_; ++axis)
    across *= matrices_.at(axis).rows > 0 ? matrices_.at(axis).rows : grid.Points(axis);
  const bool keeps_last = matrices_.at(last).rows == 0;
  std::vector<double> results(members * across * (keeps_last ? grid.Points(last) : matrices_.at(last).rows));

  // The slowest axis goes first: its sums run along whole planes, and leave little for the others.
  bench_.ForPieces(field, [&](const DeviceMemory& buffer, std::size_t first, std::size_t planes) {
    Operand operand{buffer, 1, bench_.layout.members, planes * grid.PointsAcross()};
    int turn = 0;
    if (!of_members.empty()) {
      const DeviceMemory weights = bench_.Scratch("weights of members", of_members.size() * BytesOf(bench_.precision));
      WriteReals(bench_.backend, bench_.precision, weights, of_members);
      operand.memory = Apply({weights, 1, of_members.size()}, operand, false, turn++);
    }
    operand.outer = members;
    for (int axis = last; axis >= 0; --axis) {
      const Matrix& matrix = matrices_.at(axis);
      const bool picks_row = are_paired_ && axis < last;
      operand.length = axis == last ? planes : grid.Points(axis);
      operand.inner /= operand.length;
      operand.first = axis == last ? first : 0;
      if (matrix.rows > 0) operand.memory = Apply(matrix, operand, picks_row, turn++);
      operand.outer *= picks_row ? 1 : matrix.rows > 0 ? matrix.rows : operand.length;
    }
    const std::vector<double> own = ReadReals(bench_.backend, bench_.precision, operand.memory, 0, operand.outer);
    double* const place = results.data() + (keeps_last ? first * across : 0);
    std::transform(own.begin(), own.end(), place, place, std::plus());
  });
  return bench_.Sum(results);
}

}  // namespace nablacl::run
