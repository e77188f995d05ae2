#pragma once

#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/spectral/spectrum.hpp"
#include "spectral/lower/task.hpp"
#include "spectral/plan/setup.hpp"
#include "spectral/runtime/state_copy.hpp"

// Work on a state copy that needs no transform, and so is no task.
namespace nablacl::spectral {

Spectrum ReadSpectrum(const OpenclBackend& backend, const Setup& setup, const StateCopy& memory, int field);
/// Throws InputError if the spectrum has other modes than the state.
void WriteSpectrum(const OpenclBackend& backend, const Setup& setup, const StateCopy& memory, int field,
                   const Spectrum& spectrum);

/// Makes the stored modes that are each other's conjugates exactly so; see kernels/spectral/symmetrize.cl.
class Symmetrizer {
 public:
  Symmetrizer(const OpenclBackend& backend, const Setup& setup, const std::vector<StoredField>& fields);
  void operator()(const StateCopy& state) const;

 private:
  OpenclBackend backend_;
  Kernel kernel_;
  std::size_t items_, members_;
  Pieces pieces_;
};

}  // namespace nablacl::spectral
