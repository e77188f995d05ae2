#pragma once

#include <array>
#include <complex>
#include <vector>

namespace nablacl {

/// Fourier coefficients on the host, in an order that depends on neither the device nor the engine: [z][y][x].
///
/// Along x, and along any axis with walls, index j is mode j. Along a periodic y or z the indices run through modes
/// 0, 1, ..., then the negative ones up to −1, as in NumPy. A coefficient c of mode m contributes
/// c·exp(i k·(x − origin)), so mode 0 is the mean. Between walls they describe the field's mirror-image continuation.
struct Spectrum {
  std::array<int, 3> modes = {1, 1, 1};  ///< the extent along x, y and z
  std::vector<std::complex<double>> values;
};

}  // namespace nablacl
