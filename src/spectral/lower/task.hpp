#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "expr/graph/graph.hpp"
#include "spectral/basis/band.hpp"

// What the engines run: lowered terms, in which every transform is a node of its own and is a real transform.
namespace nablacl::spectral {

using expr::Op;
using expr::Term;
using expr::TermMap;

/// One array of modes in the state. A complex field ψ is two: the kx ≥ 0 halves of the spectra of ψ and of conj(ψ).
struct StoredField {
  std::string name;
  AxisMask odd = 0;
  int partner = 0;  ///< the array of its conjugate: itself, if the field is real
};

/// A stored field in one of the buffers that a task is run on.
struct FieldRef {
  static constexpr int kMostCopies = 8;
  static constexpr int kTables = kMostCopies - 1;  ///< what a stepper computes once for many stages
  static constexpr int kColumns = kTables;         ///< between Chebyshev walls, in its place: the work space of columns
  static constexpr int kBlockTables = kMostCopies - 2;  ///< the Op::kTable numbers, two to a field
  static constexpr int kInput = kMostCopies;            ///< the state copy that the variant reads; see Task::inputs
  static constexpr int kCarried = kInput + 1;           ///< the results of an earlier pass of the same transform
  /// As a target: the caller's array number `field` / 2. If `field` is odd, it gets the conjugate, at the opposite
  /// mode.
  static constexpr int kCallers = kCarried + 1;

  int buffer = 0;
  int field = 0;
};

struct Domain {
  Space space = Space::kGrid;
  AxisMask odd = 0;
};

Term Modes(expr::Graph& graph, FieldRef ref);
/// Nothing is drawn for the modes at which the symbol `shape` is 0.
Term Noise(Term seed, Term shape, AxisMask odd, bool redrawn);
Term Forward(Term points, Domain domain);
/// The transform of a convolution's kernel over Space::kDoubled, plus a symbol that is kept with it.
Term KernelSpectrum(Term points, Term symbol, AxisMask open);
Term Inverse(Term modes, Domain domain);
Term Stored(Term points, Space space);
Term ModeSum(Term density);

FieldRef FieldRefOf(Term modes);
/// Of a Forward, Inverse, Stored or Noise node.
Domain DomainOf(Term term);
/// Whether it is the spectrum of a kernel that only a change of parameters can change.
bool IsConstantKernel(Term job);
bool IsRedrawn(Term noise);

struct Assignment {
  FieldRef target;
  Term value;
};

/// One walk along a column of modes; see spectral/columns/column_program.hpp.
struct ColumnSweep {
  enum class Way { kDown, kUp, kOnlyFirst };

  Way way = Way::kDown;
  /// At each mode, all values are found from what the variables and the modes held before.
  std::vector<std::pair<Term, Term>> variables;
  std::vector<Assignment> stores;
};

/// Each part is a series of sweeps. Parts share no values, and so run side by side.
using ColumnProgram = std::vector<std::vector<ColumnSweep>>;

/// What the state copies leave out.
struct Sparsity {
  std::set<int> uniform_fields;  ///< only their mean is read and written; the other modes stay 0
  AxisMask even_tables = 0;      ///< the axes along which FieldRef::kBlockTables is Setup::Folded
};

/// Everything in a task reads the buffers as they were before it.
struct Task {
  /// A run performs one of these lists. They share their transforms, as the stages of a step do.
  std::vector<std::vector<Assignment>> variants;
  /// For each variant, the state copy that FieldRef::kInput stands for. Several variants run in turn, as stages.
  std::vector<int> inputs = {0};
  /// A state copy that nothing reads once the last variant has run.
  std::optional<int> scratch;
  /// Uniform terms for the host to read.
  std::vector<Term> scalars;
  /// Pointwise terms, each with the index of the array that receives it.
  std::vector<std::pair<int, Term>> outputs;
  Sparsity sparsity;
  /// A task with these has nothing else but `inputs`. It may use so many fields of FieldRef::kColumns.
  ColumnProgram columns;
  int column_fields = 0;
};

}  // namespace nablacl::spectral
