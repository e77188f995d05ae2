#pragma once

#include <memory>
#include <vector>

#include "spectral/baseline.hpp"

namespace nablacl::benchmark {

/// The name of a job that is only a real transform and its inverse.
inline constexpr char kTransformJob[] = "fft";

/// One rank's part of a job on FFTW-MPI, over all ranks of MPI_COMM_WORLD.
class MpiBaseline {
 public:
  virtual ~MpiBaseline() = default;
  /// Takes the fields as [field][own z][y][x], with complex numbers interleaved. Gives the first of them a step later,
  /// or the spectrum of a transform as [own y][z][x].
  virtual std::vector<double> RunOn(const std::vector<double>& values) = 0;
  /// Does the job, to be timed.
  virtual void Run() = 0;
};

/// Null if the equation has no baseline. Either way of transforming may be the faster.
std::unique_ptr<MpiBaseline> MakeFftwMpiBaseline(const BaselineSpec& spec, bool in_place);

}  // namespace nablacl::benchmark
