#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "spectral/plan/layout.hpp"

namespace nablacl::spectral {

/// A device allows one buffer only a part of its memory, so a larger array lies in several buffers: its pieces.
struct Pieces {
  std::size_t bytes = 0;        ///< of the whole array
  std::size_t piece_bytes = 0;  ///< of each piece but the last; 0 for an array that cannot be cut

  /// The size of a piece that ends after a whole number of units, within the limit unless one unit exceeds it.
  static std::size_t Fitting(std::size_t limit, std::size_t unit) {
    return std::max<std::size_t>(limit / unit, 1) * unit;
  }

  std::size_t Count() const { return piece_bytes == 0 || bytes <= piece_bytes ? 1 : CeilDivide(bytes, piece_bytes); }
  std::size_t BytesOf(std::size_t piece) const {
    return piece + 1 < Count() ? piece_bytes : bytes - piece * piece_bytes;
  }
  /// The piece that holds a byte of the array.
  std::size_t PieceAt(std::size_t offset) const { return Count() == 1 ? 0 : offset / piece_bytes; }

  /// Calls `visit(piece, offset in it, length)` for the parts of a range of the array, in their order. All are bytes.
  template <class Visit>
  void ForRange(std::size_t offset, std::size_t length, const Visit& visit) const {
    for (const std::size_t end = offset + length; offset < end;) {
      const std::size_t piece = PieceAt(offset), within = offset - piece * piece_bytes;
      const std::size_t part = piece + 1 < Count() ? std::min(end - offset, piece_bytes - within) : end - offset;
      visit(piece, within, part);
      offset += part;
    }
  }

  /// Those of the kernel parameters that stand for the array `name`.
  std::vector<std::string> ParameterNames(const std::string& name) const {
    std::vector<std::string> names(Count(), name);
    for (std::size_t piece = 0; Count() > 1 && piece < Count(); ++piece) names[piece] += '_' + std::to_string(piece);
    return names;
  }
};

}  // namespace nablacl::spectral
