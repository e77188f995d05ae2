#pragma once

#include <vector>

#include "nablacl/solve/stepping.hpp"
#include "spectral/baseline.hpp"
#include "spectral/cases.hpp"

// nablacl's side of the table, through its public interfaces.
namespace nablacl::benchmark {

/// One job, with its input and the start of its result, for the baseline to repeat.
struct Measurement {
  double seconds = 0;
  std::size_t bytes = 0;    ///< the device memory in use
  std::size_t traffic = 0;  ///< what a step with rk4 moves through it; 0 if not known
  Box box;
  std::vector<double> input, result;
};

struct Job {
  Engine engine = Engine::kAuto;
  Stepping stepping{.stepper = "rk4", .step = Case::kStep};
  bool records = false;  ///< fills `input` and `result`
  bool tunes = false;
  FusedTuning tuning;
};

/// `limits` are the highest kept modes, if any.
Box BoxOf(const Grid& grid, const std::vector<int>& limits, bool is_complex);

/// A step, or a Poisson solve, through the C++ interface.
Measurement Measure(const OpenclBackend& backend, const Case& problem, const Job& job);

/// Seconds a step through the run loop of a YAML file. `expected` sets how many steps are timed.
double MeasureRunFile(const Case& problem, const std::string& device, double expected);

/// Bytes read and written in a second by a large copy on the device.
double CopyBandwidth(const OpenclBackend& backend);

}  // namespace nablacl::benchmark
