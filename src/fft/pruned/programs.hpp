#pragma once

#include <array>
#include <string>
#include <vector>

#include "fft/pruned/mode_map.hpp"
#include "line/line_source.hpp"

namespace nablacl::fft::pruned {

enum class Operation { kToPoints, kToModes, kPotential, kDensity };

/// All that a program depends on. The modes are not among it.
struct Box {
  std::array<int, 3> lengths;
  bool is_real = false;
  line::Numbers numbers;  ///< with several lanes for the cores of a CPU

  bool IsForCores() const { return numbers.lanes > 1; }
  /// The values of type `cplx` that a core needs for one line.
  int LineRoom() const;
};

struct Launch {
  enum Over { kSticks, kColumns, kRows, kPlanes, kModes };

  std::string kernel;
  Over over;
  std::size_t lines = 1, items = 1;  ///< in a work-group of a GPU
  bool is_summed = false;            ///< whether a work-item goes through all groups of bands
};

struct WrittenProgram {
  line::LineSource source;
  std::vector<Launch> launches;
};

/// Throws an InputError if a line does not fit the device's work-groups.
WrittenProgram WriteProgram(const DeviceInfo& device, const Box& box, Operation operation);

}  // namespace nablacl::fft::pruned
