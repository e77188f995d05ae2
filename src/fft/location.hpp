#pragma once

#include <cstddef>

#include "nablacl/backend/opencl.hpp"

namespace nablacl::fft {

/// Where an array starts.
struct Location {
  cl_mem memory = nullptr;
  std::size_t offset = 0;  ///< In bytes.
};

/// A range of bytes, with a sub-buffer traced to the buffer that it is cut from.
struct Span {
  cl_mem root = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;

  bool Overlaps(const Span& other) const { return root == other.root && begin < other.end && other.begin < end; }
};

Span SpanOf(const Location& location, std::size_t bytes);

}  // namespace nablacl::fft
