#pragma once

#include <array>
#include <variant>
#include <vector>

#include "fft/copy.hpp"
#include "fft/geometry.hpp"

namespace nablacl::fft {

/// The caller's two arrays, and a dense one in the workspace for layouts and formats that the provider lacks.
enum class Place { kInput, kOutput, kStage };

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
  std::size_t stage_bytes = 0;
};

/// The steps of the direction that reads `from`. `stage_signal` keeps the provider off the caller's signal.
Schedule MakeSchedule(const FftSpec& spec, FftProvider provider, Side from, bool stage_signal);

}  // namespace nablacl::fft
