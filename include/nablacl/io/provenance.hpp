#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <array>
#include "nablacl/core/grid.hpp"
#include "nablacl/io/files.hpp"

namespace nablacl::io {

/// The release of nablacl: "0.1.0".
std::string_view Version();

/// A basis as files spell it.
constexpr std::string_view BasisName(Basis basis) {
  return std::array{"fourier", "sine", "cosine", "chebyshev"}.at(static_cast<std::size_t>(basis));
}
/// Throws InputError for any other name.
Basis BasisNamed(std::string_view name);

/// What each snapshot and checkpoint says of the run that wrote it, besides the version.
struct Provenance {
  std::string settings;  ///< YAML
  std::string device;
  std::string engine;
  std::int64_t first_draw = 0;  ///< of its white noise; see Stepping
};

/// When a snapshot was taken, and under which settings.
struct SnapshotStamp {
  double time = 0;
  std::int64_t step = 0;
  std::string settings;  ///< YAML
  std::int64_t first_draw = 0;
};

/// Of a series, that of its last time. Empty for a file that is damaged, or is neither.
std::optional<SnapshotStamp> ReadSnapshotStamp(const Path& path);

}  // namespace nablacl::io
