#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/expr/calculus.hpp"
#include "nablacl/expr/scope.hpp"
#include "nablacl/spectral/engine_options.hpp"
#include "nablacl/spectral/truncation.hpp"

namespace nablacl {

struct ProblemOptions {
  static constexpr std::size_t kMostMembers = std::size_t{1} << 20;

  Precision precision = Precision::kDouble;
  Engine engine = Engine::kAuto;
  /// Overrides the degree p that the equations imply: an axis keeps the modes with (p + 1)·|m| < N.
  /// 1 keeps every mode, 2 is the 2/3 rule, 3 the 1/2 rule.
  std::optional<double> dealias_degree;
  FusedTuning tuning;
  /// Its ranks share the grid. Each states the same problem, and makes the same calls to the Simulation.
  Communicator communicator;
  /// Whether a Simulation on one GPU starts by timing shapes of its passes, or takes the winner from the disk cache.
  bool tune = false;
  Truncation truncation = Truncation::kBox;
  /// In place of `dealias_degree`, one for each axis. An empty entry leaves that axis to the equations.
  std::vector<std::optional<double>> dealias_by_axis;
  /// Above 0, the problem is an ensemble of so many runs on one device; see docs/ensembles.md.
  std::size_t members = 0;
  std::size_t first_member = 0;  ///< the number of the first, where it is part of a larger ensemble
};

struct FieldOptions {
  bool complex = false;
  /// For each component, the basis along each axis; or one list for all components. By default a scalar takes the
  /// grid's basis, and a vector slips freely: sine along its own direction, cosine along the others.
  std::vector<std::vector<Basis>> basis;
  /// The same at every point, so that its equation is an ordinary differential equation.
  bool uniform = false;
};

/// Bad input that shows only when a problem is planned or started, with the part of the problem that is at fault.
class ProblemError : public InputError {
 public:
  enum class Part { kEngine, kGrid, kStepping, kVelocity, kInitialValue, kEquation, kWalls };
  struct Place {
    Part part;
    std::string field;  ///< for an initial value or an equation
  };

  ProblemError(Place where, const std::string& cause) : InputError(cause), place(std::move(where)) {}

  Place place;
};

/// Where a condition holds on a grid with a Chebyshev axis.
enum class Wall {
  kLower,
  kUpper,
  kFlux,  ///< it fixes the mean of a field, by a uniform force that takes whatever size it needs
};

/// Fields, their initial values and their equations. It is only a description: a Simulation runs it.
class Problem : public Scope {
 public:
  struct FieldInfo {
    std::string name;
    Expr value;
    Expr initial;
    std::optional<Expr> rate;  ///< without one, the field keeps its initial value
    Expr stored;               ///< the same as `value`, but that a uniform field's value is the mean of this
  };

  struct ConditionInfo {
    Wall wall;
    Expr left, right;
  };

  Problem(OpenclBackend backend, const Grid& grid, const ProblemOptions& options = {});

  /// A scalar, vector or tensor field, as `initial` is. The initial value may use earlier fields.
  Expr Field(const std::string& name, const Expr& initial, const FieldOptions& options = {});
  Expr VectorField(const std::string& name, const std::vector<Expr>& initial, const FieldOptions& options = {}) {
    return Field(name, Vector(initial), options);
  }

  /// This rank's points along the last axis: without a communicator, all.
  Slab OwnSlab() const { return options_.communicator.SlabOf(GetGrid().Points(GetGrid().Dimensions() - 1)); }

  /// In an ensemble, each member's number. Texts call it `member`, unless that name is taken.
  Expr Member() const;

  /// Values at the points of OwnSlab(), [z][y][x], for use in an initial value. In an ensemble they may be
  /// [member][z][y][x].
  Expr Samples(std::vector<double> values);

  /// States ∂field/∂t = rate.
  void Evolve(const Expr& field, const Expr& rate);

  /// States left = right. The left side is linear in the fields, and the right a formula; a scalar serves for all
  /// components. For Wall::kFlux, the left side is the Mean of a field or a component.
  void Condition(Wall wall, const Expr& left, const Expr& right);
  /// The same from text, such as "dy(T) + 3*T = 0".
  void Condition(Wall wall, const SourceText& equation);
  void Condition(Wall wall, const std::string& equation) { Condition(wall, SourceText{equation}); }

  const std::vector<ConditionInfo>& Conditions() const { return conditions_; }
  const OpenclBackend& Backend() const { return backend_; }
  const ProblemOptions& Options() const { return options_; }
  const std::vector<FieldInfo>& Fields() const { return fields_; }
  const std::vector<std::vector<double>>& AllSamples() const { return samples_; }

 private:
  OpenclBackend backend_;
  ProblemOptions options_;
  Expr member_;
  std::vector<FieldInfo> fields_;
  std::vector<ConditionInfo> conditions_;
  std::vector<std::vector<double>> samples_;
};

}  // namespace nablacl
