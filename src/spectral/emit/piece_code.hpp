#pragma once

#include <cstddef>
#include <string>
#include <vector>

// Kernels are written for whole arrays, and these functions adapt their text to arrays in pieces; see pieces.hpp.
// A program whose arrays all fit one buffer holds no trace of that, so its compiler sees nothing to spend registers on.
namespace nablacl::spectral {

/// An array that is several kernel parameters.
struct CutArray {
  std::string name, type;
  std::vector<std::string> parameters;
  std::size_t piece_elements;
};

/// The function NAME_at(), which finds an element in its piece.
std::string LocatorCode(const CutArray& array);

/// Turns each `NAME[index]` and `NAME + (index)` into a call of that function. Any other use of NAME will not compile.
std::string ThroughLocator(std::string code, const CutArray& array);

}  // namespace nablacl::spectral
