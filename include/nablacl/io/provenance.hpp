#pragma once

#include <string>
#include <string_view>

#include "nablacl/core/grid.hpp"

namespace nablacl::io {

/// The release of nablacl: "0.1.0".
std::string_view Version();

/// A basis as files spell it.
constexpr std::string_view BasisName(Basis basis) {
  return basis == Basis::kFourier ? "fourier" : basis == Basis::kSine ? "sine" : "cosine";
}
/// Throws InputError for any other name.
Basis BasisNamed(std::string_view name);

/// What each snapshot and checkpoint says of the run that wrote it, besides the version.
struct Provenance {
  std::string settings;  ///< YAML
  std::string device;
  std::string engine;
};

}  // namespace nablacl::io
