#pragma once

#include "solve/model/rounding.hpp"
#include "solve/steppers/scheme.hpp"

namespace nablacl::solve {

/// The error of a step in units of the tolerance, and the most of any member; infinite if anything is not finite.
struct StepErrors {
  double strict = 0;
  /// Against each field's whole size, and without the fields that were 0 before the step. Where a rate jumps, or a
  /// field grows from nothing as a power of t, the strict error is the same for any step, and only this one shrinks.
  double lenient = 0;
  std::size_t worst_member = 0;
};

/// Weighs a step's error against each field's own size, so that neither other fields nor units matter. The mean and the
/// rest are judged apart: the rest against the field's variation, so that a weak wave on a large mean keeps its
/// accuracy, and the mean against the larger of that and its own change over 30 such steps, but at most its size.
class ErrorMeasure {
 public:
  ErrorMeasure(const OpenclBackend& backend, const System& system, const Scheme& scheme,
               spectral::Workspace& workspace);

  /// Before the stages, which store squares too.
  void SetScales() const;
  /// After them. Empty if a field has changed its size so much that the squares were out of range: the step is then to
  /// be taken again, with the scales that this has found.
  std::optional<StepErrors> operator()(std::span<const spectral::StateCopy> copies, double step, double tolerance);

 private:
  spectral::Task MakeTask();
  StepErrors OfMember(std::size_t member, std::span<const double> sums, double step, double tolerance);

  const System& system_;
  const Scheme& scheme_;
  std::vector<NormScale> scales_;  // for each field
  RoundingModel rounding_;
  spectral::CompiledTask task_;
};

}  // namespace nablacl::solve
