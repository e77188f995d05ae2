#pragma once

#include <functional>
#include <map>
#include <string>

#include "spectral/lower/task.hpp"

// Recurrences along a Chebyshev axis. A work-item walks down or up one column of modes, and carries variables from
// mode to mode. What it does at each is written as terms, so the algebra drops whatever is 0 for the equation at hand.
namespace nablacl::spectral {

/// The variable that holds n, the number of the mode. The kernel sets it.
inline constexpr int kModeNumber = 0;

/// Writes one part of a ColumnProgram. Values go by names. All start as 0, and keep what the last sweep has left.
class ColumnWriter {
 public:
  /// `fields` counts those of FieldRef::kColumns that are in use.
  ColumnWriter(expr::Graph& graph, const Band& band, int& fields) : graph_(graph), band_(band), fields_(fields) {}

  /// `body` says what happens at one mode. It is called until it is clear which values can be other than 0.
  void Sweep(ColumnSweep::Way way, const std::function<void()>& body);
  const std::vector<ColumnSweep>& Sweeps() const { return sweeps_; }

  Term N() const { return Variable(kModeNumber); }
  /// What Set() gave it at the mode before.
  Term Last(const std::string& name) const;
  void Set(const std::string& name, const Term& value);
  /// The same two for recurrences that skip a mode, as they do between modes of one parity. After a sweep down, Last()
  /// is the value at mode 0, and BeforeLast() that at mode 1.
  Term BeforeLast(const std::string& name) const { return Last(name + "'"); }
  void Push(const std::string& name, const Term& value);
  /// On the way down: the derivative along the axis of the series that has `value` at this mode.
  Term Derivative(const std::string& name, const Term& value);

  void Store(FieldRef target, const Term& value) { sweeps_.back().stores.push_back({target, value}); }
  /// Leaves a value at this mode, in the work space, for a later sweep to Fetch().
  void Leave(const std::string& name, const Term& value);
  Term Fetch(const std::string& name) const;

  /// ∂/∂(coordinate) over ∂/∂(cos θ).
  Term Scale() const;
  const Band& GetBand() const { return band_; }
  expr::Graph& GetGraph() const { return graph_; }

 private:
  using Places = std::map<std::pair<std::string, bool>, int>;  // by name and by whether it is the imaginary part

  Term Variable(int number) const;

  expr::Graph& graph_;
  Band band_;
  int& fields_;
  Places variables_, left_;
  std::vector<int> own_fields_;    // each holds two of `left_`
  std::map<int, Term> left_here_;  // by this sweep
  std::vector<ColumnSweep> sweeps_;
};

}  // namespace nablacl::spectral
