#pragma once

#include <array>
#include <variant>
#include <vector>

#include "fft/geometry.hpp"
#include "fft/plan/copy.hpp"
#include "fft/providers/provider.hpp"

namespace nablacl::fft {

/// The caller's two arrays, and a dense one in the workspace for layouts and formats that the provider lacks.
enum class Place { kInput, kOutput, kPacked };

struct ClearStep {};

struct CopyStep {
  std::vector<CopyAxis> axes;
  NumberFormat from;
  NumberFormat to;
  double scale = 1;
};

struct PassStep {
  Geometry geometry;
  bool may_overwrite_input = false;
};

struct Step {
  Place from;
  Place to;
  std::variant<ClearStep, CopyStep, PassStep> work;
};

struct Schedule {
  std::vector<Step> steps;
  std::size_t packed_bytes = 0;
};

/// The steps of the direction that reads `from`. `pack_signal` keeps the provider off the caller's signal.
Schedule MakeSchedule(const FftSpec& spec, PassForm form, Side from, bool pack_signal);

}  // namespace nablacl::fft
