#pragma once

#include "nablacl/solve/stepping.hpp"
#include "solve/model/rounding.hpp"

namespace nablacl::solve {

/// Looks at the state now and then, in one sweep over its modes: is it finite, how large is it, is it resolved?
class Watch {
 public:
  /// A field whose shortest waves hold too much of its gradient.
  struct Tail {
    std::size_t owner = 0;
    int axis = 0;
    double share = 0;
    std::size_t member = 0;
    double time = 0;
    std::optional<double> resolved_at;  ///< the last look at which the field was resolved
  };

  /// The references must outlive it.
  Watch(const OpenclBackend& backend, const System& system, spectral::Workspace& workspace);

  /// Returns the fields that have stopped being resolved since the last look, each only once.
  std::vector<Tail> Look(const spectral::StateCopy& state, const Clock& clock);

  // What the last look has found. The sizes are those of each member in turn.
  std::optional<std::size_t> NonFiniteField(std::size_t member = 0) const;
  std::vector<FieldSize> FieldSizes() const { return SizesOf(0, system_.infos.size()); }
  std::vector<FieldSize> ComponentSizes() const { return SizesOf(system_.infos.size(), system_.components.size()); }
  /// For one of the system's solenoidal vectors, the size of its gradient part over its own: the most of any member.
  double GradientShare(std::size_t vector) const;

  /// All that have been found so far.
  const std::vector<Tail>& Tails() const { return tails_; }

  /// The modes along `axis` that count as its tail: the highest fifth.
  static Term TailOf(const System& system, int axis);

 private:
  std::vector<Norms::Request> Requests() const;
  std::vector<FieldSize> SizesOf(std::size_t first, std::size_t count) const;
  std::optional<Tail> FindTail(std::size_t member, std::size_t owner, double time);

  const System& system_;
  Norms norms_;
  RoundingModel rounding_;
  std::vector<Norms::Result>
      results_;  // for each field, then each component, then each solenoidal vector; for each member in turn
  std::vector<Tail> tails_;
  std::optional<double> last_time_;
};

/// Evaluates uniform terms of the present state.
using MeasureTerms = std::function<std::vector<double>(const std::vector<Term>&)>;

/// The remark on a tail. It says where in the box the short waves are strongest, for which it needs `measure`.
std::string DescribeTail(const System& system, const Watch::Tail& tail, const MeasureTerms& measure);

}  // namespace nablacl::solve
