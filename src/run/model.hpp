#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nablacl/io/snapshot.hpp"
#include "nablacl/run/settings.hpp"
#include "nablacl/solve/simulation.hpp"

namespace nablacl::run {

/// What one series of output writes.
struct SeriesValues {
  std::vector<io::Variable> variables;
  std::vector<Expr> whole;  ///< one for each variable; two, for cross-spectra
  std::vector<Expr> parts;  ///< one for each dataset of each variable
};

/// Settings with all expressions parsed and checked, and the simulation planned but not started.
struct Model {
  Simulation simulation;
  std::vector<Expr> diagnostics;
  std::vector<SeriesValues> series;  ///< in the order of Settings::output
  std::int64_t first_draw = 0;       ///< of the white noise
};

/// What a checkpoint brings that will replace the initial values.
struct StoredState {
  std::vector<std::string> names;
  std::int64_t first_draw = 0;
};

OpenclBackend OpenDevice(const Settings& settings, const BackendOptions& options);

Model BuildModel(const Settings& settings, const OpenclBackend& backend, const Communicator& communicator,
                 const std::optional<StoredState>& stored = {});

/// Where in the run file the part of a problem stands that is at fault.
SourceText PlaceOf(const Settings& settings, const ProblemError::Place& place);

/// Runs `action`, and gives any ProblemError its place in the run file.
template <class Action>
auto WithPlace(const Settings& settings, const Action& action) {
  try {
    return action();
  } catch (const ProblemError& error) {
    throw SourceError(PlaceOf(settings, error.place), 0, error.what());
  }
}

/// Real scalars, in the order of kind.Datasets().
std::vector<Expr> RealParts(const Expr& value, const io::Variable& kind);

}  // namespace nablacl::run
