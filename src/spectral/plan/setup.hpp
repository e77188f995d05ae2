#pragma once

#include <string>

#include "nablacl/backend/device_info.hpp"
#include "nablacl/spectral/engine_options.hpp"
#include "nablacl/spectral/spectrum.hpp"
#include "spectral/basis/band.hpp"
#include "spectral/plan/layout.hpp"
#include "spectral/plan/pieces.hpp"

namespace nablacl::spectral {

/// Which passes run the transforms.
enum class Shape { kLibrary, kGpu, kCpu };

/// All that the generated kernels depend on, besides the task. Plain data: planning needs no device.
struct Setup {
  /// Chooses the engine. Throws InputError if the options cannot be met.
  Setup(Grid domain, double dealias_degree, const EngineOptions& options, DeviceInfo device_info);

  Engine GetEngine() const { return shape == Shape::kLibrary ? Engine::kLibrary : Engine::kFused; }
  std::size_t RealBytes() const { return BytesOf(precision); }
  std::size_t CellBytes() const { return 2 * RealBytes() * lanes; }
  /// The cells in a row of the band, with padding.
  int CellsOf(const Band& band) const;
  /// For this rank's part of the state and of intermediate spectra. A column along the last axis is contiguous.
  Layout ModeLayout(const Band& band, int fields = 1) const;
  std::size_t StateBytes(int fields) const { return ModeLayout(state, fields).size * CellBytes(); }

  /// The most bytes in one buffer, and in all arguments of a kernel.
  std::size_t BufferLimit() const;
  std::size_t ParameterLimit() const;
  /// The size of the pieces of an array that can be cut after any multiple of `unit` bytes.
  std::size_t PieceBytes(std::size_t unit) const { return Pieces::Fitting(BufferLimit(), unit); }

  bool IsSplit() const { return share.ranks > 1; }
  bool Exchanges() const { return IsSplit() && !shares_blocks; }
  /// The points along the last axis that each rank has room for.
  int PointShare(const Band& band) const;
  /// The size of an array of values at this rank's points.
  std::size_t OwnPoints() const {
    return grid.PointsAcross() * communicator.SlabOf(grid.Points(grid.Dimensions() - 1)).count;
  }
  /// The same for the rank that has the most.
  std::size_t MostPoints() const {
    return grid.PointsAcross() * communicator.ShareOf(grid.Points(grid.Dimensions() - 1));
  }

  Grid grid;
  Band state;
  Precision precision;
  FusedTuning tuning;
  Communicator communicator;
  ModeShare share;
  DeviceInfo device;  ///< with the tuning's limits
  Shape shape = Shape::kLibrary;
  bool shares_blocks = false;  ///< whether the ranks read and write each other's blocks, in place of an exchange
  int lanes = 1;
  int tile = 1;                 ///< the cells that a row is padded to a multiple of
  std::string fallback_reason;  ///< why `auto` did not choose the fused engine
};

}  // namespace nablacl::spectral
