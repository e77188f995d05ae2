#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nablacl/fft/fft_plan.hpp"

namespace nablacl::python {

/// An array as NumPy describes it.
struct ArrayForm {
  std::vector<std::size_t> shape;
  std::vector<std::int64_t> strides;  ///< in bytes
  std::string scalar;                 ///< the OpenCL C type of its numbers
  std::size_t scalar_bytes = 0;
  bool is_complex = false;
};

/// One of NumPy's transforms: along any axes of an array of any rank, strides and type. The result is dense.
class ArrayFft {
 public:
  struct Job {
    std::vector<std::size_t> shape;  ///< of the signal. The input is cut or padded with zeros to suit it.
    std::vector<int> axes;           ///< a real transform halves the last
    FftKind kind = FftKind::kComplex;
    bool inverse = false;
    FftScaling scaling = FftScaling::kBackward;
    Precision precision = Precision::kDouble;
    bool conjugates = false;  ///< the spectrum of a real transform, as for hfft
  };

  ArrayFft(const OpenclBackend& backend, const ArrayForm& input, const Job& job);

  /// Only queues the work, and returns an event for its end. Offsets are in bytes.
  cl::Event Run(const cl::Buffer& input, std::int64_t input_offset, const cl::Buffer& output,
                std::size_t output_offset) const;
  /// For a dense input.
  void RunOnHost(std::span<const unsigned char> input, std::span<unsigned char> output) const;

 private:
  /// A copy into a dense array.
  class Gather {
   public:
    Gather(const OpenclBackend& backend, const ArrayForm& source, const ArrayForm& target, bool conjugates);
    void Run(const OpenclBackend& backend, const cl::Buffer& source, std::int64_t source_offset,
             const cl::Buffer& target, std::size_t target_offset) const;

   private:
    ArrayForm source_, target_;
    Kernel kernel_;
    Buffer<std::int64_t> table_;
    std::unique_ptr<std::mutex> arguments_ = std::make_unique<std::mutex>();  // guards those of the kernel
  };

  OpenclBackend backend_;
  bool inverse_;
  ArrayForm given_, taken_, result_;  // the input, what the plans need in its place, and their output
  std::optional<Gather> gather_, conjugation_;
  std::vector<FftPlan> plans_;  // in their order. Each takes the axes that it can.
  bool ends_out_of_place_;      // else it starts so
};

}  // namespace nablacl::python
