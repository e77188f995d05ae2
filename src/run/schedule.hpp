#pragma once

#include <optional>
#include <vector>

// Output times. They follow from the present time alone, so a restart meets the same ones.
namespace nablacl::run {

/// Equal to within rounding.
bool SameTime(double a, double b);

/// Later by more than rounding.
bool IsLater(double a, double b);

/// The first multiple of `every` that is later than `time`. It is 0.3 rather than 3 × 0.1 = 0.30000000000000004.
double NextMultiple(double every, double time);

/// Whether a series writes at `time`: at 0, at each multiple of `every`, and at the end.
bool IsDue(const std::optional<double>& every, double time, double end);

/// The next time to land on. An end that is also an output time gives way to that, so that a later end changes no step.
double NextStop(const std::vector<double>& intervals, double time, double end);

}  // namespace nablacl::run
