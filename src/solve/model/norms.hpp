#pragma once

#include "solve/model/system.hpp"
#include "spectral/runtime/compiled_task.hpp"

// Sums of squares over the modes, for fields of any size.
namespace nablacl::solve {

struct FieldSize {
  double mean = 0;       ///< its modulus
  double variation = 0;  ///< the root mean square about the mean

  double Whole() const { return std::hypot(mean, variation); }
};

/// The modes of all parts of a field or a component. The conjugate of a complex one is among them.
struct ModeList {
  std::vector<Term> modes;
  double weight = 1;  ///< of each square: 1/2 if the conjugates are there
};

/// `of` gives the modes for each stored array of a field; with `component`, only for that one's.
ModeList ListModes(const System& system, std::size_t owner, const std::function<Term(int stored)>& of,
                   std::optional<std::size_t> component = {});
inline ModeList ListModes(const System& system, std::size_t owner, int buffer) {
  return ListModes(system, owner, [&](int stored) { return spectral::Modes(*system.graph, {buffer, stored}); });
}

/// A power of two that modes are multiplied by before they are squared. Without it, the squares of a field of 10⁻²⁵
/// would be 0 in single precision. It is found from Σ|c|, which stays in range.
class NormScale {
 public:
  /// Scales of the same name share their parameter, so Set() must come before each use.
  NormScale(const System& system, const std::string& name);

  /// Σ|c|² at one mode, scaled.
  Term Density(const ModeList& list) const;
  /// Σ|c| over all modes, not scaled.
  static Term AbsoluteSum(const ModeList& list);

  void Set() const { system_->Set(parameter_, values_); }
  /// Takes the scale that suits such a sum. Returns whether it had that one before; if not, squares are to be redone.
  bool Fit(std::size_t member, double absolute_sum);
  /// The root of a sum of densities, in the field's own units.
  double Root(std::size_t member, double sum) const { return std::sqrt(sum) / values_[member]; }

 private:
  const System* system_;
  Term parameter_;
  std::vector<double> values_;  // for each member
};

/// The sums of a density over all modes, over the mean alone, and over all but the mean.
Term SumOverAll(Term density);
Term SumAtMean(Term density);
Term SumOverRest(Term density);

/// Measures some lists of modes in one sweep.
class Norms {
 public:
  struct Request {
    ModeList list;
    std::vector<Term> weights;  ///< symbols for further sums of the density
  };
  struct Result {
    FieldSize size;
    std::vector<double> weighted;  ///< the roots of those sums
    bool is_finite = true;
  };

  Norms(const OpenclBackend& backend, const System& system, const std::vector<Request>& requests,
        spectral::Workspace& workspace);

  /// For each member in turn, a result for each request.
  std::vector<Result> operator()(std::span<const spectral::StateCopy> copies);

 private:
  spectral::Task TaskOf(const System& system, const std::vector<Request>& requests);

  std::size_t members_;
  std::vector<NormScale> scales_;
  std::vector<std::size_t> weights_;
  spectral::CompiledTask task_;
};

}  // namespace nablacl::solve
