#pragma once

// Everything but the CLVisc header. Each part needs only its own target at link time. The backend alone is also valid
// C++17, in which this header stops there.
#include "nablacl/backend/opencl_backend.hpp"

#if __cplusplus >= 202002L && __has_include("nablacl/fft/fft_plan.hpp")
#include "nablacl/fft/distributed_fft_plan.hpp"
#include "nablacl/fft/fft_plan.hpp"
#include "nablacl/fft/pruned_fft_plan.hpp"
#include "nablacl/run/check.hpp"
#include "nablacl/run/run.hpp"
#include "nablacl/solve/simulation.hpp"
#include "nablacl/spectral/spectral_operator.hpp"
#endif
