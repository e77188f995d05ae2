#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nablacl/expr/scope.hpp"
#include "nablacl/run/settings.hpp"
#include "run/settings/yaml_tree.hpp"

// Typed views of YAML nodes. Each throws a SourceError at the node that does not fit.
namespace nablacl::run {

/// A map with a fixed set of keys. A key without a value counts as absent, and so may the map be.
class Section {
 public:
  Section(const Node* node, std::string name, const std::vector<std::string>& keys);

  const Node* Find(std::string_view key) const;
  const Node& Need(std::string_view key) const;

 private:
  const Node* node_;
  std::string name_;
};

/// The entries of a map with the user's own names for keys, less those that an override has set to null.
std::vector<const Node*> Entries(const Node* node);

/// A list's items, or the node itself.
std::vector<const Node*> Items(const Node& node);

/// One item for each of `axes`, or one for all.
std::vector<const Node*> AxisItems(const Node& node, int axes);

const SourceText& Text(const Node& node);

/// The word among `choices` that the node spells, in any letter case.
std::string Choice(const Node& node, const std::vector<std::string>& choices);
std::optional<bool> AsFlag(const Node& node);
bool Flag(const Node& node);
Precision PrecisionOf(const Node& node);

/// An expression, or a list of them, on a grid of `axes`.
Formula FormulaOf(const Node& node, int axes);
/// A map of named formulas, or a list of expressions that are their own names.
std::vector<Formula> Formulas(const Node* node, int axes);

/// The parameters, and the constant expressions that may use them. Those are the same for all members of an ensemble.
class Constants : private Scope {
 public:
  /// Without an ensemble, `members` is empty. Those that are `listed` take the place of any of the same name.
  explicit Constants(const Node* parameters, Slab members = {}, const std::vector<ParameterSettings>& listed = {});

  /// All, each after those that it uses.
  const std::vector<ParameterSettings>& Parameters();
  std::complex<double> Complex(const Node& node);
  /// The number of one of these members.
  std::size_t Member(const Node& node, Slab among);
  double Number(const Node& node);
  std::optional<double> Positive(const Node* node);
  std::size_t Count(const Node& node);
  /// Seconds, from a number, "90 min", "23.5h", "1:30:00" or "2-12:00:00".
  std::optional<double> Duration(const Node* node);
  /// Simulated time between outputs, in a run that lasts until `end`.
  std::optional<double> Interval(const Node* node, double end);

 private:
  struct Numbers {
    std::vector<std::complex<double>> values;  // one, or one for each member
    bool varies = false;
  };
  Numbers Evaluate(const Node& node);
  void Add(const SourceText& name, const Numbers& numbers);

  Slab members_;
  std::vector<ParameterSettings> parameters_;
};

}  // namespace nablacl::run
