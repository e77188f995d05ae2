#pragma once

#include <memory>
#include <string>
#include <vector>

#include "nablacl/solve/problem.hpp"
#include "spectral/lowering.hpp"
#include "spectral/setup.hpp"

namespace nablacl::solve {

using expr::Term;
using spectral::Form;

/// A Problem as lists of scalar components, with its engine and kept modes chosen.
struct System {
  struct Component {
    Term field;
    Term initial;  ///< in terms of coordinates and samples, not of other fields
    Term rate;     ///< if it evolves
    int stored = 0;
    std::size_t owner = 0;  ///< the index of its field
  };

  explicit System(const Problem& problem);

  /// Reads the evolving fields from `buffer`.
  spectral::Lowering MakeLowering(int buffer = 0, std::optional<Term> step = {}) const {
    return {*graph, setup, fields, buffer, step};
  }
  /// For each stored field, in order, the modes of `values`, which are given for the first components.
  std::vector<Form> StoredModes(spectral::Lowering& lowering, const std::vector<Term>& values) const;
  std::vector<Term> Rates() const;
  /// Gives a clock parameter, such as the time, its value for the next launches.
  void Set(Term parameter, double value) const { graph->parameters[parameter->tag].value = value; }
  /// Σ |c|² over the modes of each field, where `modes` gives c for a stored field.
  std::vector<Term> SquaredNorms(const std::function<Term(int stored)>& modes, bool evolving_only) const;

  std::shared_ptr<expr::Graph> graph;
  std::vector<Problem::FieldInfo> infos;
  std::vector<std::string> remarks;
  double dealias_degree;
  spectral::Setup setup;
  std::vector<Component> components;  ///< those that evolve come first
  std::size_t evolving = 0;
  spectral::StateFields fields;
};

/// A rate as L·u + N for one stored field: L is constant in time, and N holds all else.
struct SplitRate {
  Term linear;
  Form remainder;
};
SplitRate SplitLinear(const Form& rate, Term own_modes);

}  // namespace nablacl::solve
