#pragma once

#include <string>

#include "nablacl/backend/device_info.hpp"
#include "nablacl/spectral/engine_options.hpp"
#include "spectral/basis/band.hpp"
#include "spectral/plan/layout.hpp"
#include "spectral/plan/pieces.hpp"
#include "spectral/plan/rank_split.hpp"

namespace nablacl::spectral {

/// What runs the transforms: FFT plans, or the fused engine's passes in the form that suits a GPU or a CPU.
enum class Shape { kLibrary, kGpu, kCpu };

/// All that the generated kernels depend on, besides the task. Plain data: planning needs no device.
struct Setup {
  /// Chooses the engine. Throws InputError if the options cannot be met.
  Setup(Grid domain, const Degrees& dealiasing, const EngineOptions& options, DeviceInfo device_info,
        Truncation truncation = Truncation::kBox);

  Engine GetEngine() const { return shape == Shape::kLibrary ? Engine::kLibrary : Engine::kFused; }
  std::size_t RealBytes() const { return BytesOf(precision); }
  std::size_t CellBytes() const { return 2 * RealBytes() * lanes; }
  /// The cells in a row of the band, with padding.
  int CellsOf(const Band& band) const;
  /// For this rank's part of the state and of intermediate spectra. A column along the last axis is contiguous.
  Layout ModeLayout(const Band& band, int fields = 1) const;
  /// How such an array is cut into buffers. All are cut at the same places.
  Pieces ModePieces(const Band& band, int fields = 1) const {
    return {ModeLayout(band, fields).size * CellBytes(), PieceBytes(CellBytes())};
  }
  /// The set-up for arrays that are even along these axes, and so hold only the modes from 0 up.
  Setup Folded(AxisMask even) const;
  std::size_t StateBytes(int fields) const { return ModePieces(state, fields).bytes; }
  /// The columns of cells along the last axis that each rank has room for.
  std::size_t Columns(const Band& band) const { return ModeLayout(band).size / band[band.dimensions - 1].modes; }

  /// The most bytes in one buffer, and in all arguments of a kernel.
  std::size_t BufferLimit() const;
  std::size_t ParameterLimit() const;
  /// The size of the pieces of an array that can be cut after any multiple of `unit` bytes.
  std::size_t PieceBytes(std::size_t unit) const { return Pieces::Fitting(BufferLimit(), unit); }

  /// The size of an array of values at this rank's points.
  std::size_t OwnPoints() const {
    return grid.PointsAcross() * communicator.SlabOf(grid.Points(grid.Dimensions() - 1)).count;
  }
  /// The same for the rank that has the most.
  std::size_t MostPoints() const {
    return grid.PointsAcross() * communicator.ShareOf(grid.Points(grid.Dimensions() - 1));
  }

  /// The same layouts, for what all members of an ensemble share.
  Setup ForOneMember() const;
  bool IsEnsemble() const { return members > 1; }
  /// The members that arrays of modes have room for. Those beyond `members` only fill the last work-group.
  std::size_t MemberRoom() const { return CeilDivide(members, member_multiple) * member_multiple; }
  /// The points that one launch can share out.
  std::size_t PointsOfAll(const Band& band) const { return band.TotalLength() * members; }

  Grid grid;
  Band state;  ///< the modes that the state keeps
  Precision precision;
  FusedTuning tuning;
  Communicator communicator;
  RankSplit split;
  DeviceInfo device;  ///< with the tuning's limits
  Shape shape = Shape::kLibrary;
  int lanes = 1;                    ///< of a vector in the kernels; above 1 only in the CPU shape
  int tile = 1;                     ///< the cells that a row is padded to a multiple of
  bool takes_views = false;         ///< whether the caller's arrays have strides, and come in batches
  std::size_t members = 1;          ///< of an ensemble, each with its own part of every array
  std::size_t member_multiple = 1;  ///< the most members that share a work-group
  std::string fallback_reason;      ///< why `auto` did not choose the fused engine
};

}  // namespace nablacl::spectral
