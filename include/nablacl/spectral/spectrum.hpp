#pragma once

#include <array>
#include <complex>
#include <cstdlib>
#include <vector>

namespace nablacl {

/// The modes that one rank holds. Along one axis the ranks take turns at `run` values of |mode|; by default there is
/// one rank, which holds them all.
struct ModeShare {
  int axis = 0;
  bool is_signed = false;  ///< whether that axis stores negative modes too
  int run = 1;
  int rank = 0;
  int ranks = 1;

  int ModeAt(int index, int extent) const { return is_signed && 2 * index > extent ? index - extent : index; }

  /// Those held of the `extent` indices along any axis, in ascending order.
  std::vector<int> Indices(int along, int extent) const {
    std::vector<int> held;
    for (int index = 0; index < extent; ++index) {
      if (along != axis || std::abs(ModeAt(index, extent)) / run % ranks == rank) held.push_back(index);
    }
    return held;
  }

  bool operator==(const ModeShare&) const = default;
};

/// Fourier coefficients on the host, in an order that depends on neither the device nor the engine: [z][y][x].
///
/// Along x, and along any axis with walls, index j is mode j. Along a periodic y or z the indices run through modes
/// 0, 1, ..., then the negative ones up to −1, as in NumPy. A coefficient c of mode m contributes
/// c·exp(i k·(x − origin)), so mode 0 is the mean. Between walls they describe the field's mirror-image continuation.
struct Spectrum {
  std::array<int, 3> modes = {1, 1, 1};      ///< the extent along x, y and z, over all ranks
  std::vector<std::complex<double>> values;  ///< at Indices() along each axis
  ModeShare share;
  std::size_t members = 1;  ///< of an ensemble, whose values follow one another

  std::vector<int> Indices(int axis) const { return share.Indices(axis, modes.at(axis)); }
  /// How many values there should be.
  std::size_t Count() const { return members * Indices(0).size() * Indices(1).size() * Indices(2).size(); }
};

}  // namespace nablacl
