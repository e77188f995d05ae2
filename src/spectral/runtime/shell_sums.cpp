#include "spectral/runtime/shell_sums.hpp"

#include <algorithm>
#include <cmath>

#include "spectral/emit/kernel_source.hpp"
#include "spectral/runtime/device_arrays.hpp"

namespace nablacl::spectral {
namespace {

enum Argument : unsigned { kSums, kShells, kRuns, kOwnRank, kUnits, kState = kUnits + 3 };

double UnitOf(const Grid& grid, int axis, std::optional<int> only) {
  if (only) return axis == *only ? 1 : 0;
  return axis < grid.Dimensions() && !grid.IsChebyshev(axis) ? grid.Fundamental(axis) / grid.ShellWidth() : 0;
}

}  // namespace

int CountShells(const Setup& setup, std::optional<int> only) {
  if (only && (*only < 0 || *only >= setup.grid.Dimensions())) throw InputError("the grid has no such axis");
  if (setup.grid.IsChebyshev(only.value_or(0))) throw InputError("a spectrum runs along the walls, not across them");
  if (only) return setup.state[*only].limit + 1;
  double corner = 0, surface = 0;
  for (int axis = 0; axis < setup.state.dimensions; ++axis) {
    const BandAxis& kept = setup.state[axis];
    corner += std::pow(kept.limit * UnitOf(setup.grid, axis, {}), 2);
    if (kept.limit > 0 && kept.weight > 0)
      surface = std::max(surface, std::pow(UnitOf(setup.grid, axis, {}), 2) * setup.state.reach / kept.weight);
  }
  return static_cast<int>(std::lround(std::sqrt(setup.state.reach > 0 ? surface : corner))) + 1;
}

ShellSums::ShellSums(const OpenclBackend& backend, const Setup& setup, std::optional<int> only)
    : backend_(backend), setup_(setup), shells_(CountShells(setup, only)) {
  constexpr int kItems = 1 << 17;  // enough to fill a GPU
  runs_ = std::clamp(kItems / shells_ / static_cast<int>(setup.members), 1,
                     setup.ModeLayout(setup.state).extents.y * setup.state[2].modes);
  const Pieces pieces = setup.ModePieces(setup.state);
  KernelSource source(setup);
  source.NoteExtent(pieces.bytes / setup.RealBytes() * setup.members);
  source.NotePieces("state", "cplx", pieces);
  source.Include(
      {"spectral/shells.cl"},
      {{"STATE", source.BandCode(setup.state)},
       {"STATE_PIECES", fmt::format("global cplx* {}", fmt::join(pieces.ParameterNames("state"), ", global cplx* "))}});
  kernel_ =
      backend.CompileSource(source.Text(), CompileOption().AddFlags("-w"), "shells.cl").CreateKernel("sum_shells");
  sums_ = backend.Allocate("sums over shells", 2 * setup.RealBytes() * shells_ * runs_ * setup.members);
  kernel_.SetArgument(kSums, sums_);
  kernel_.SetArgument(kShells, shells_);
  kernel_.SetArgument(kRuns, runs_);
  kernel_.SetArgument(kOwnRank, setup.split.modes.rank);
  for (int axis = 0; axis < 3; ++axis) SetReal(kernel_, kUnits + axis, setup.precision, UnitOf(setup.grid, axis, only));
}

std::vector<double> ShellSums::operator()(const StateCopy& sizes) const {
  const std::size_t items = std::size_t{1} * shells_ * runs_,
                    group = std::min<std::size_t>(64, kernel_.MaxWorkGroupSize());
  for (std::size_t piece = 0; piece < sizes.Buffers().size(); ++piece)
    kernel_.SetArgument(kState + piece, sizes.Buffers()[piece]);
  backend_.Enqueue(kernel_, {CeilDivide(items, group) * group, setup_.members}, {group, 1});
  const std::vector<double> parts = ReadReals(backend_, setup_.precision, sums_, 0, 2 * items * setup_.members);
  std::vector<double> sums(shells_ * setup_.members);
  for (std::size_t item = 0; item < items * setup_.members; ++item)
    sums[item / items * shells_ + item % shells_] += parts[2 * item] * parts[2 * item] * parts[2 * item + 1];
  return setup_.communicator.Join(sums, [](std::size_t, double a, double b) { return a + b; });
}

}  // namespace nablacl::spectral
