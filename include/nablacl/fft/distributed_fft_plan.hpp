#pragma once

#include <cstddef>
#include <memory>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/fft/fft_buffer.hpp"
#include "nablacl/fft/fft_spec.hpp"
#include "nablacl/parallel/communicator.hpp"

namespace nablacl {

struct DistributedFftOptions {
  /// Leaves the spectrum as [own y][z][x], which takes one exchange in place of two.
  bool transposed = false;
  /// The most pieces that an exchange is cut into, each travelling while another is transformed. 0 goes by the size.
  std::size_t chunks = 0;
};

/// A 3-D complex or real transform of an array that is split over ranks in FFTW-MPI's slabs. The signal is
/// [own z][y][x], with no padding. Every rank makes the same calls in the same order, from one thread.
class DistributedFftPlan {
 public:
  /// `spec.shape` is that of the whole array: {nz, ny, nx}.
  DistributedFftPlan(const OpenclBackend& backend, const Communicator& communicator, const FftSpec& spec,
                     const DistributedFftOptions& options = {});
  DistributedFftPlan(DistributedFftPlan&&) noexcept;
  DistributedFftPlan& operator=(DistributedFftPlan&&) noexcept;
  ~DistributedFftPlan();

  /// These wait for the exchanges, and leave the rest on the backend's queue. The input stays intact, unless the output
  /// shares its memory, which it may. The buffer of an empty slab is ignored.
  void Forward(const FftBuffer& signal, const FftBuffer& spectrum);
  void Inverse(const FftBuffer& spectrum, const FftBuffer& signal);

  /// This rank's part of z.
  Slab SignalSlab() const;
  /// Its part of y if the spectrum is transposed, or else of z.
  Slab SpectrumSlab() const;
  /// What this rank's buffers must hold from their offsets on.
  std::size_t SignalBytes() const;
  std::size_t SpectrumBytes() const;
  /// The device memory that the plan holds besides.
  std::size_t WorkspaceBytes() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace nablacl
