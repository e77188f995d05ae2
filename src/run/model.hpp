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
  std::vector<Expr> parts;  ///< one for each dataset of each variable
};

/// Settings with all expressions parsed and checked, and the simulation planned but not started.
struct Model {
  Simulation simulation;
  std::vector<Expr> diagnostics;
  std::vector<SeriesValues> series;  ///< in the order of Settings::output
};

OpenclBackend OpenDevice(const Settings& settings, const BackendOptions& options);

/// `stored_names` are the arrays of the checkpoint that will replace the initial values, if one will.
Model BuildModel(const Settings& settings, const OpenclBackend& backend, const Communicator& communicator,
                 const std::optional<std::vector<std::string>>& stored_names = {});

/// Real scalars, in the order of io::Variable::Datasets().
std::vector<Expr> RealParts(const Expr& value);

}  // namespace nablacl::run
