#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "expr/graph/values.hpp"
#include "nablacl/core/grid.hpp"

namespace nablacl::expr {

using Complex = std::complex<double>;
/// One bit for each axis, x lowest.
using AxisMask = unsigned;

enum class Op {
  kConstant,
  kParameter,   ///< tag: its index
  kCoordinate,  ///< tag: the axis
  kWavenumber,  ///< tag: the axis
  kArray,       ///< values at the grid points; tag: its index
  kAdd,
  kMul,
  kCall,      ///< tag: a Function
  kUserCall,  ///< tag: its index
  kRe,        ///< only of a complex node that arithmetic cannot split
  kIm,
  kReduce,  ///< over the grid points; tag: a ReduceKind

  // What users write, and lowering removes.
  kField,     ///< tag: the component's index
  kFilter,    ///< (symbol, operand); tag: the axes along which the operand is expanded in sines
  kConvolve,  ///< (kernel, symbol, operand): by the kernel's transform plus the symbol; tag: the open axes
  kRandom,    ///< (seed, spectrum); tag: whether it is white in time

  // What lowering makes. The tag of a transform is its Domain.
  kModes,          ///< stored Fourier coefficients; tag: a FieldRef
  kNoise,          ///< (seed, spectrum): unit Gaussian coefficients where that is not 0; tag: see task.cpp
  kForward,        ///< the coefficients of a real pointwise operand
  kInverse,        ///< the point values of a real field's coefficients
  kStored,         ///< a pointwise operand, carried from one space to another through memory
  kModeSum,        ///< the sum of a real operand over all modes
  kLatticeFactor,  ///< a number that gives noise its variance; see noise_spectrum.hpp

  // What users write too.
  kDerivative,  ///< (operand), of its series; tag: see nonlocal.hpp

  // What planning makes.
  kShift,  ///< of the grid within a stage; see spectral/lower/shifts.hpp
  kSlot,   ///< a value at the points that waits in a register; tag: its number

  // Leaves that nonlocal.hpp makes.
  kModeArray,  ///< a real number for each mode, from the caller's array; tag: a ModeArray
  kImpulse,    ///< the field whose coefficients are all 1
  kGreen,      ///< see spectral/basis/green_function.hpp

  // For coupled fields; see solve/linear/block_algebra.hpp.
  kMatrixFunctions,  ///< (the real and imaginary part of each entry of a matrix); tag: its order
  kMatrixEntry,      ///< (matrix functions); tag: which of their real numbers
  kTable,            ///< a real number for each mode, computed beforehand; tag: which

  // For a Chebyshev axis; see chebyshev.hpp.
  kColumnJob,       ///< tag: a ColumnJob
  kColumnResult,    ///< (job); tag: which of its results
  kPointTable,      ///< tag: a PointTable
  kColumnVariable,  ///< see spectral/columns/column_program.hpp; tag: its number
  kLinearSolve,     ///< like kMatrixFunctions, but with the right-hand side as a last column
};

enum class ReduceKind { kMean, kMin, kMax };

/// What a node's value depends on.
enum Uses : unsigned {
  kUsesKx = 1,
  kUsesKy = 2,
  kUsesKz = 4,
  kUsesK = kUsesKx | kUsesKy | kUsesKz,
  kUsesModes = 8,
  kUsesPosition = 16,
  kUsesState = 32,  ///< fields, arrays or noise
  kUsesReduction = 64,
  kUsesParameter = 128,
  kUsesClock = 256,  ///< the time, or another parameter that changes from step to step
};

class Graph;
struct Node;

/// A node of a graph, which it keeps alive. Equal terms are the same node.
class Term {
 public:
  Term() = default;
  explicit Term(std::shared_ptr<const Node> node) : node_(std::move(node)) {}
  const Node* operator->() const { return node_.get(); }
  const Term& operator[](std::size_t argument) const;
  bool operator==(const Term&) const = default;
  /// By structure, not by age, so that a kernel's rounding does not depend on what else the graph holds.
  bool operator<(const Term& other) const;

  bool Uses(unsigned what) const;
  bool Is(Op op) const;
  bool Is(Complex constant) const;
  /// The same at every point and for every mode.
  bool IsUniform() const { return !Uses(kUsesK | kUsesModes | kUsesPosition); }
  /// Uniform, and computable without the device.
  bool IsKnownToHost() const { return IsUniform() && !Uses(kUsesReduction); }
  /// A constant of the same graph.
  Term Constant(Complex value) const;

 private:
  std::shared_ptr<const Node> node_;
};

struct Node {
  Op op;
  int tag = 0;
  std::vector<Term> arguments;
  Complex value;
  bool is_complex = false;
  unsigned uses = 0;

  // Set by the graph.
  Graph* graph = nullptr;
  std::int64_t id = 0;
  int depth = 0;
  std::uint64_t hash = 0;
};

struct TermHash {
  std::size_t operator()(const Term& term) const { return term->hash; }
};
template <class T>
using TermMap = std::unordered_map<Term, T, TermHash>;

/// How a term behaves when mirrored at the walls.
struct Parity {
  AxisMask odd = 0;    ///< a sine series along these axes, a cosine series along the others
  AxisMask mixed = 0;  ///< neither
  AxisMask loose = 0;  ///< `odd` is only a preference, since a coefficient may be expanded in either basis
};

struct ParameterInfo {
  std::string name;
  bool frozen = false;  ///< its value is part of the graph's structure
  bool varies = false;  ///< from one member of an ensemble to another
};

/// One component of a field.
struct ComponentInfo {
  std::string name;
  bool is_complex = false;
  AxisMask odd = 0;
  bool is_uniform = false;  ///< whether only its mean is ever used
};

struct UserFunction {
  std::string name;
  int arity = 0;
  std::string source;
};

/// Holds the nodes of all expressions on one grid, each stored once. algebra.hpp builds them. Nodes that no term
/// refers to any more are dropped from time to time, so only those in use count towards the limit.
class Graph {
 public:
  static constexpr int kMostDepth = 2000;
  static constexpr std::size_t kMostNodes = 500000;

  explicit Graph(Grid domain, std::size_t members = 1);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  /// Finds or adds a node as it is. Its `uses` gains those of its arguments, except `hidden`.
  Term Intern(Node node, unsigned hidden = 0);
  /// How many nodes it holds, among them some that are no longer in use.
  std::size_t Size() const { return nodes_.size(); }

  Term Constant(Complex value);
  Term Coordinate(int axis);
  /// 0 along an axis that the grid lacks.
  Term Wavenumber(int axis);
  Term SquaredWavenumber();
  Term Time() const { return time_; }
  Term Array(int index);
  Term AddParameter(std::string name, bool varies = false);
  /// Finds or adds a parameter that a simulation sets, among its own values, before each use.
  Term ClockParameter(const std::string& name);
  /// The same, with a value for each member of an ensemble.
  Term MemberParameter(const std::string& name);
  /// A number that never changes, but reaches kernels as an argument, so that another box or seed can use the same
  /// kernels. `role` tells it from the others.
  Term Number(const std::string& role, double value);
  /// The wavenumber of mode 1, as such a number.
  Term Fundamental(int axis);
  Term Seed(double value);
  Term AddComponent(ComponentInfo component);
  /// The value of a real term of numbers and parameters, which can no longer be changed afterwards.
  double Freeze(Term term);

  const Grid grid;
  const AxisMask walls;  ///< the sine and cosine axes
  std::vector<ParameterInfo> parameters;
  /// The user's parameters, each with the indices of its real and, if it has one, its imaginary part.
  std::map<std::string, std::vector<int>> named_parameters;
  /// What the problem states, which a constant expression is evaluated with. No simulation writes to it.
  Values stated;
  bool has_varying_power = false;  ///< whether a field has an exponent that differs between members

  std::vector<ComponentInfo> components;
  std::vector<UserFunction> functions;

  // Memos, which keep the work on shared subexpressions linear.
  TermMap<std::pair<Term, Term>> parts;
  TermMap<Parity> parities;
  TermMap<std::pair<std::vector<double>, double>> lattice_factors;  ///< the last inputs and the result

 private:
  void DropUnusedNodes();

  std::vector<std::shared_ptr<const Node>> nodes_;  // oldest first
  std::unordered_multimap<std::uint64_t, std::size_t> by_hash_;
  std::int64_t next_id_ = 0;
  std::size_t next_cleaning_ = kMostNodes / 8;
  std::unordered_map<std::string, int> clock_parameters_, numbers_;
  std::map<double, std::size_t> seeds_;
  Term time_;
};

/// Each node under `roots` once, arguments first. The arguments of a node for which `is_leaf` holds are left out.
std::vector<Term> PostOrder(const std::vector<Term>& roots, const std::function<bool(Term)>& is_leaf = {});

/// Whether `roots` or anything under them is such a node.
bool Contains(const std::vector<Term>& roots, const std::function<bool(Term)>& is_wanted);
inline bool Contains(const std::vector<Term>& roots, Op op) {
  return Contains(roots, [op](Term term) { return term->op == op; });
}

/// Whether a parameter under `roots` differs between the members of an ensemble.
bool Varies(const std::vector<Term>& roots);

/// Whether it is one of Graph::Number.
inline bool IsNumber(const Term& term) { return term->op == Op::kParameter && term->uses == 0; }

inline const Term& Term::operator[](std::size_t argument) const { return node_->arguments[argument]; }
inline bool Term::operator<(const Term& other) const {
  return std::pair(node_->hash, node_->id) < std::pair(other->hash, other->id);
}
inline bool Term::Uses(unsigned what) const { return (node_->uses & what) != 0; }
inline bool Term::Is(Op op) const { return node_->op == op; }
inline bool Term::Is(Complex constant) const { return Is(Op::kConstant) && node_->value == constant; }
inline Term Term::Constant(Complex value) const { return node_->graph->Constant(value); }

}  // namespace nablacl::expr
