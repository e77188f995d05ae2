#pragma once

#include <random>
#include <string>

#include "fft/oracle.hpp"
#include "nablacl/fft/fft_plan.hpp"

namespace nablacl::test {

using enum FftKind;
using enum Precision;

/// Shared by the tests of one process. It has no disk cache.
const OpenclBackend& Backend();

std::string Describe(const FftSpec& spec);

Values RandomValues(std::size_t count, std::mt19937& random);

/// The norm of the difference, relative to that of `expected`. NaN if `found` holds one.
double RelativeError(const Values& found, const Values& expected);

/// Runs both directions of `plan` on random arrays between guard regions, `guard` elements into their buffers. Returns
/// what is amiss: a result that is not FFTW's, a write outside the output, or an input that was not kept.
std::string FindFault(const OpenclBackend& backend, const FftPlan& plan, std::size_t guard = 32);

/// Plans `spec`, and fails the test if the plan has a fault. Where `kAuto` takes the native provider, it also checks
/// the one that a GPU would get.
void CheckConforms(const FftSpec& spec, std::size_t guard = 32);

/// The same on each provider.
void CheckAllConform(FftSpec spec, std::size_t guard = 32);

/// A valid specification for `provider`, with any layout.
FftSpec RandomSpec(std::mt19937& random, FftProvider provider);

}  // namespace nablacl::test
