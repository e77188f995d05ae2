#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fft/providers/transform.hpp"

namespace nablacl::fft {

/// What VkFFT generates for one pass, as plain data: it can be compared, stored and run without VkFFT.
struct Recipe {
  /// The kernel takes its input, its output, the tables, and a ulong2 of the first two's offsets in bytes.
  struct Launch {
    std::string source;
    std::string kernel;
    Binding input = kInput;
    Binding output = kOutput;
    std::size_t group_lines = 1;  ///< Per work-group, if the lines are contiguous and take one launch.
    std::array<std::size_t, 3> global{};
    std::array<std::size_t, 3> local{};
    std::vector<std::size_t> tables;

    bool operator==(const Launch&) const = default;
  };

  std::array<std::vector<Launch>, 2> launches;  ///< By direction.
  std::vector<std::string> tables;              ///< The bytes of twiddle factors and the like.
  std::size_t scratch_bytes = 0;
  bool reads_reals_in_pairs = false;
  VkfftSettings settings;
};

std::string Serialize(Recipe recipe);
/// `bytes` must come from Serialize, which the disk cache's checksum sees to.
Recipe Deserialize(std::string_view bytes);

/// Compiles the kernels, through the backend's disk cache, and uploads the tables.
std::unique_ptr<Transform> Build(const OpenclBackend& backend, const Recipe& recipe);

}  // namespace nablacl::fft
