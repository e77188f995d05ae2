#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "fft/providers/native/line_map.hpp"
#include "fft/providers/transform.hpp"

// The host's side of kernels/fft/native. The plain structures are those of the kernels.
namespace nablacl::fft::native {

enum class Arrangement { kRows, kColumns, kScattered };

struct Array {
  cl_ulong offset = 0, element_stride = 1;
  std::array<cl_ulong, 4> line_strides = {};
};

struct Lines {
  std::array<cl_ulong, 4> counts = {1, 1, 1, 1};
  cl_ulong width = 1;

  std::size_t Total() const { return counts[0] * counts[1] * counts[2] * counts[3]; }
};

/// An array in a buffer. The offsets add up.
struct Operand {
  Location location;
  Array array;
};

/// All that a pass's program depends on. Strides and the number of lines are not among it.
struct PassKind {
  line::Numbers numbers;
  CoreTransform core;
  std::array<LineMap, 2> maps;  ///< by direction
  bool pairs_points = false;
  int parts = 2;  ///< of an element in memory
  Arrangement in = Arrangement::kRows, out = Arrangement::kRows;
  std::size_t long_length = 0;  ///< if this is the first step of a long transform, its length

  int Tile() const;
};

/// Starts a program that can move lines.
line::LineSource MovingSource(const line::Numbers& numbers, int parts, int tile, int room);
/// Appends long_roots() for the roots of this order, and steps below `steps`.
void AppendLongRoots(line::LineSource& source, std::size_t order, int steps);
/// Without the lists that it needs to run.
line::LineSource PassSource(const PassKind& kind);

/// A compiled kernel that transforms lines from one array to another.
class LinePass {
 public:
  LinePass(const OpenclBackend& backend, const PassKind& kind, Lines lines);

  /// `workspace` has WorkspaceBytes(). A range counts stretches along the first axis, and needs columns as its input.
  void Run(Chain& chain, Side from, Operand in, Operand out, double scale, const Location& workspace,
           std::optional<std::array<std::size_t, 2>> first_and_count = {}) const;

  std::size_t WorkspaceBytes() const;
  /// The same, however many the lines.
  std::size_t MostWorkspaceBytes() const;
  std::size_t TableBytes() const { return tables_.Bytes() + lists_.Bytes(); }
  const std::string& Source() const { return source_; }

 private:
  struct Map {
    cl_uint inputs, input_count, outputs, output_count, places, is_inverse;
    std::array<cl_uint, 2> mixes, mix_counts, mix_factors;
  };

  std::size_t CoresFor(std::size_t stretches) const;

  DeviceInfo device_;
  Precision precision_;
  Lines lines_;
  std::size_t tiles_per_stretch_, room_bytes_;
  std::array<Map, 2> maps_{};
  std::array<double, 2> scales_{};
  std::string source_;
  Kernel kernel_;
  DeviceMemory tables_, lists_;
};

}  // namespace nablacl::fft::native
