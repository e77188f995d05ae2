#pragma once

#include <atomic>
#include <string>

namespace nablacl::test {

/// While it lives, the driver compiles VkFFT's kernels with `text` replaced, in those that hold `only_with`.
class Miscompile {
 public:
  Miscompile(std::string text, std::string replacement, std::string only_with = "");
  ~Miscompile();
};

/// How many of VkFFT's kernels have been compiled from source.
extern std::atomic<int> vkfft_compilations;

}  // namespace nablacl::test
