#pragma once

#include <string>

#include "solver.hpp"

namespace hydro {

struct Settings {
  std::string device;
  bool single_precision = false;
  Grid grid;
  EquationOfState equation_of_state = EquationOfState::Conformal();
  Flow flow;
  bool flow_is_exact = false;
  double start = 0, end = 0, every = 0, courant = 0;
};

/// Throws a nablacl::InputError that gives the line at fault.
Settings ReadSettings(const std::string& file);

}  // namespace hydro
