#pragma once

#include <array>
#include <cstddef>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "fft/chain.hpp"
#include "fft/geometry.hpp"
#include "fft/location.hpp"
#include "fft/templates.hpp"

namespace nablacl::fft {

/// The memory that a provider's kernels work on. The spare has the input's layout, and may be the input itself.
enum Binding { kInput, kOutput, kScratch, kSpare };
using Bindings = std::array<Location, 4>;

/// A provider cannot do a transform, or does it wrongly.
class Refusal : public InputError {
 public:
  using InputError::InputError;
};

/// A provider's kernels for one geometry, in both directions. One thread at a time may run it.
class Transform {
 public:
  virtual ~Transform() = default;
  virtual void Run(Chain& chain, Side from, const Bindings& bindings) const = 0;

  std::size_t scratch_bytes = 0;
  std::size_t most_scratch_bytes = 0;  ///< For any batch, or 0 if the scratch grows with it.
  std::size_t table_bytes = 0;
  std::array<bool, 2> needs_spare = {false, false};  ///< By direction.
  bool reads_reals_in_pairs = false;                 ///< The signal must then be aligned like a complex array.
  std::optional<VkfftSettings> settings;
  std::vector<std::string> sources;
  std::string fingerprint;  ///< Of the native provider: tells its programs apart.
};

/// How to start builds that could run side by side. Oclgrind's compiler crashes if they do.
inline std::launch BuildPolicy(const OpenclBackend& backend) {
  return backend.Info().platform == "Oclgrind" ? std::launch::deferred : std::launch::async;
}

}  // namespace nablacl::fft
