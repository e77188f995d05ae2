#pragma once

#include <span>
#include <vector>

#include "backend/strided.hpp"
#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/spectral/buffer_list.hpp"
#include "spectral/plan/arguments.hpp"

namespace nablacl::spectral {

/// One of the arrays that the caller gives an operator in each call.
struct Port {
  enum class Extent { kPoints, kHalfSpectrum, kWholeSpectrum };

  /// The task's arrays that stand for it: at the points, one for each part.
  int Arrays() const { return extent == Extent::kPoints && is_complex ? 2 : 1; }

  int array = 0;  ///< the first of those
  Extent extent = Extent::kPoints;
  bool is_complex = false;
};

/// The task's arrays in one call.
struct BoundArrays {
  /// Checks the caller's arrays, and throws an InputError. `count` is that of the task's.
  BoundArrays(const OpenclBackend& backend, const Setup& setup, int count, std::span<const Port> input_ports,
              const BufferList& inputs, std::span<const Port> output_ports, const BufferList& outputs);

  void Bind(const Port& port, const cl::Buffer& buffer, ArrayView view);

  std::vector<cl::Buffer> buffers;
  std::vector<ArrayView> views;
  std::size_t members = 1;
};

}  // namespace nablacl::spectral
