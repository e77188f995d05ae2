#pragma once

#include <memory>
#include <vector>

#include "expr/analysis/matrix.hpp"
#include "expr/graph/graph.hpp"
#include "nablacl/expr/scope.hpp"

// The way between the public Expr and the terms of its components.
namespace nablacl {

/// What an Expr is a handle of.
struct ExprData {
  static const ExprData& Of(const Expr& value) { return *value.data_; }
  static Expr ToExpr(ExprData data) { return Expr(std::make_shared<const ExprData>(std::move(data))); }

  std::shared_ptr<expr::Graph> graph;
  std::vector<expr::Term> components;
  std::vector<int> shape;
};

}  // namespace nablacl

namespace nablacl::expr {

using Terms = std::vector<Term>;

inline std::shared_ptr<Graph> GraphOf(const Expr& value) { return ExprData::Of(value).graph; }
inline std::shared_ptr<Graph> GraphOf(const Scope& scope) { return GraphOf(scope.Time()); }
inline Terms TermsOf(const Expr& value) { return ExprData::Of(value).components; }
Expr ToExpr(const std::shared_ptr<Graph>& graph, const Terms& components, bool is_vector);
/// Other components in the shape of `like`.
Expr ShapedLike(const Expr& like, const Terms& components);

/// The same expression in `graph`. Only constants can move between graphs.
Expr MoveTo(const std::shared_ptr<Graph>& graph, const Expr& value);
/// The operands, all in one graph.
std::vector<Expr> Unify(std::vector<Expr> operands);

/// "a scalar", "a vector of 3 components", "a 2×2 tensor".
std::string RankOf(const Expr& value);
/// The one term of a scalar; else throws InputError, which names `user`.
Term ScalarOf(const Expr& value, std::string_view user);

/// The terms of a square tensor; else the same.
TermMatrix SquareMatrixOf(const Expr& value, std::string_view user);
/// Throws InputError if a term depends on both wavenumbers and positions.
void CheckOneSpace(Term term);
/// Throws InputError if a value depends on wavenumbers.
void CheckNoWavenumbers(const Expr& value);
/// Throws InputError if a value is complex or depends on wavenumbers.
void CheckRealValue(Term value);
/// Throws InputError if a term reads Problem::Samples, which exist only while the initial state is set.
void CheckNoSamples(const Terms& terms);
/// Throws InputError if the grid lacks the axis.
void CheckHasAxis(const Grid& grid, int axis);

bool HasWhiteNoise(const Terms& terms);
/// Throws InputError if a term holds white noise, which has a value only over a step.
void CheckNoWhiteNoise(const Terms& terms);

/// Applies `function` to the operands' first components, their second ones, and so on. A scalar serves for all.
Expr MapComponents(const std::vector<Expr>& operands, const std::function<Term(const Terms&)>& function);

}  // namespace nablacl::expr
