#pragma once

#include <string_view>

#include "nablacl/core/precision.hpp"

namespace nablacl {

enum class Engine {
  kAuto,     ///< fused where it serves the grid, else library
  kFused,    ///< generated passes that move only the kept modes; an error on a grid that they cannot serve
  kLibrary,  ///< generated pointwise kernels between ordinary FFT plans; any size
};

/// "auto", "fused" or "library".
constexpr std::string_view NameOf(Engine engine) {
  return engine == Engine::kFused ? "fused" : engine == Engine::kLibrary ? "library" : "auto";
}

struct EngineOptions {
  Precision precision = Precision::kDouble;
  Engine engine = Engine::kAuto;
};

}  // namespace nablacl
