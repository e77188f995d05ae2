#pragma once

#include <memory>
#include <string>
#include <vector>

#include "nablacl/solve/problem.hpp"

namespace nablacl::benchmark {

/// One row of the table, written as "navier_stokes:256x256x256:double", or "navier_stokes:256^3:single". An ensemble
/// has its members in front of the size: "vorticity:1024@128^2:double".
struct Case {
  /// `known` names the jobs that the caller has besides the equations.
  explicit Case(const std::string& text, std::vector<std::string> known = {});

  std::string Name() const;
  bool IsPoisson() const { return equation.starts_with("poisson"); }
  /// The spacing is 2, so the wavenumbers, and with them a stable step, are the same at every size.
  Grid MakeGrid() const;
  /// With random initial fields that fill every kept mode.
  std::unique_ptr<Problem> MakeProblem(const OpenclBackend& backend, ProblemOptions options) const;
  /// The same as YAML, with rk4 and no end in sight.
  std::string RunFile() const;

  static constexpr double kStep = 0.01;

  std::string equation;
  std::string size;
  std::vector<std::size_t> points;
  Precision precision = Precision::kDouble;
  std::size_t members = 0;
  bool shifts = false;  ///< with ":shifts" at the end
};

/// The table for a GPU, or for a CPU.
std::vector<std::string> DefaultCases(bool is_gpu);

}  // namespace nablacl::benchmark
