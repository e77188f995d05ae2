#pragma once

#include <optional>
#include <vector>

#include "spectral/plan/arguments.hpp"

namespace nablacl::spectral {

/// The work on one mode after the forward transforms: it keeps them for later rounds, assigns to the state copies, or
/// finds the terms of sums over the modes.
struct UpdatePlan {
  struct Temporary {
    Term forward;
    Term value;  ///< the transform, plus any symbol that is kept with it
  };
  struct Result {
    FieldRef target;
    Term value;
    bool is_handed_over = false;  ///< straight to the next stage's first inverse pass
    bool is_stored = true;
  };
  struct Variant {
    /// The modes that it loads, all before its first store, so that a state copy can be both read and written.
    std::vector<Term> reads;
    std::vector<Result> results;
  };

  /// Of any variant, and at least 1.
  int MostReads() const;

  std::vector<Temporary> temporaries;
  std::vector<Variant> variants;  ///< as in the task, but at least one
  int handed = 0;                 ///< how many values go straight to the next inverse pass
};

/// Adds what the update needs to `arguments`. If the next inverse pass takes its fields straight from the update,
/// `handed` says how many values that takes: the first fields of the next stage's input if the round repeats, and else
/// the forward transforms. They are then stored only if something else reads them.
UpdatePlan PlanUpdate(const RoundContext& context, std::optional<int> handed, KernelArguments& arguments);

}  // namespace nablacl::spectral
