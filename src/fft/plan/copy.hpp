#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "fft/providers/transform.hpp"

namespace nablacl::fft {

/// Where an array lies. `imaginary` is used only if it is split.
struct ArrayLocation {
  Location real;
  Location imaginary;
};

struct NumberFormat {
  Precision precision = Precision::kDouble;
  bool complex = false;
  bool split = false;
};

struct CopyAxis {
  std::size_t length = 1;
  std::size_t from_stride = 0;
  std::size_t to_stride = 0;
  double first_weight = 1;
  double last_weight = 1;
};

/// The one pack and unpack step: it moves an array between any two layouts and formats, and scales it. Real numbers
/// gain a zero imaginary part, and complex ones lose theirs. One thread at a time may run it.
class Copy {
 public:
  Copy(const OpenclBackend& backend, std::vector<CopyAxis> axes, NumberFormat from, NumberFormat to, double scale);
  void Run(Chain& chain, const ArrayLocation& from, const ArrayLocation& to) const;

 private:
  Kernel kernel_;
  std::array<std::size_t, 2> global_{};
  std::array<std::size_t, 2> local_{};
};

}  // namespace nablacl::fft
