#include "nablacl/solve/problem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/analysis/parity.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"

namespace nablacl {

using expr::AxisMask;
using expr::Term;

namespace {

constexpr std::size_t kMostComponents = 64;

AxisMask SineAxesOf(const Grid& grid, const std::vector<Basis>& basis) {
  if (basis.size() != 1 && basis.size() != static_cast<std::size_t>(grid.Dimensions())) {
    throw InputError(
        fmt::format("the grid has {} axes, but the field's basis has {} entries", grid.Dimensions(), basis.size()));
  }
  AxisMask odd = 0;
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    const Basis given = basis[basis.size() == 1 ? 0 : axis];
    if (grid.IsChebyshev(axis) && (basis.size() == 1 || given == Basis::kChebyshev)) continue;
    if (grid.IsChebyshev(axis) || given == Basis::kChebyshev)
      throw InputError(
          "a field's basis is chebyshev along the grid's chebyshev axis, and only there; 'walls' has its conditions");
    // A single sine or cosine speaks only of the axes that have walls.
    const bool is_for_walls = basis.size() == 1 && given != Basis::kFourier && grid.Dimensions() > 1;
    if (grid.HasWalls(axis) != (given != Basis::kFourier) && !(is_for_walls && !grid.HasWalls(axis))) {
      throw InputError(fmt::format("the grid's {} axis {}", AxisName(axis),
                                   grid.HasWalls(axis) ? "has walls, so a field's basis along it is sine or cosine"
                                                       : "is periodic, so a field's basis along it is fourier"));
    }
    odd |= grid.HasWalls(axis) && given == Basis::kSine ? 1U << axis : 0;
  }
  return odd;
}

AxisMask SineAxesOf(const expr::Graph& graph, const Expr& initial, int component, const FieldOptions& options) {
  const std::size_t lists = options.basis.size();
  if (options.uniform && lists > 0) throw InputError("a uniform field has no basis");
  if (options.uniform) return 0;
  if (lists == 0) {
    if (initial.IsScalar() || std::ranges::max(initial.Shape()) > 3) return expr::SineAxes(graph.grid);
    // Each index turns the sign in the mirror across its own axis.
    const int columns = initial.Shape().back();
    return graph.walls & (1U << component % columns ^ (initial.IsTensor() ? 1U << component / columns : 0));
  }
  if (lists != 1 && lists != static_cast<std::size_t>(initial.Size())) {
    throw InputError(fmt::format("the field is {}, but has {} lists of bases", expr::RankOf(initial), lists));
  }
  return SineAxesOf(graph.grid, options.basis[lists == 1 ? 0 : component]);
}

void CheckFits(const expr::ComponentInfo& component, Term value) {
  if (value->is_complex && !component.is_complex) {
    throw InputError(fmt::format("a complex value for the real field '{}'; make the field complex, or take re(...)",
                                 component.name));
  }
  if (component.is_uniform && !value.IsUniform()) {
    throw InputError(
        fmt::format("'{}' is uniform, but this varies over the grid; take its mean or integral", component.name));
  }
  CheckParity(value, component.odd, fmt::format("'{}'", component.name));
}

std::size_t CheckedMembers(const ProblemOptions& options) {
  if (options.members > ProblemOptions::kMostMembers)
    throw InputError(fmt::format("an ensemble has at most {} members", ProblemOptions::kMostMembers));
  if (options.members > 0 && options.communicator.Size() > 1)
    throw InputError("ranks cannot share an ensemble's grid; give each rank its own members, and no communicator");
  return std::max<std::size_t>(options.members, 1);
}

}  // namespace

Problem::Problem(OpenclBackend backend, const Grid& grid, const ProblemOptions& options)
    : Scope(grid, CheckedMembers(options)), backend_(backend), options_(options) {
  if (options.members > 0) member_ = CountMembers(options.first_member);
  std::vector degrees = options.dealias_by_axis;
  if (!degrees.empty() && std::ssize(degrees) != grid.Dimensions())
    throw InputError(
        fmt::format("the grid has {} axes, but its dealiasing has {} entries", grid.Dimensions(), degrees.size()));
  degrees.push_back(options.dealias_degree);
  for (const std::optional<double>& degree : degrees) {
    if (degree && !(*degree >= 1 && *degree <= 1e9))
      throw InputError(fmt::format("the dealiasing degree must be at least 1, not {}", *degree));
  }
}

Expr Problem::Field(const std::string& name, const Expr& initial, const FieldOptions& options) {
  CheckNewName(name);
  expr::Graph& graph = *expr::GraphOf(*this);
  const Expr start = Adopt(initial);
  expr::CheckNoWavenumbers(start);
  if (graph.components.size() + start.Size() > kMostComponents) {
    throw InputError(fmt::format("the fields have over {} components", kMostComponents));
  }
  std::vector<expr::ComponentInfo> infos;
  for (const Term& value : expr::TermsOf(start)) {
    const int component = static_cast<int>(infos.size());
    infos.push_back({name + ComponentSuffixes(start.Shape())[component], options.complex,
                     SineAxesOf(graph, start, component, options), options.uniform});
    CheckFits(infos.back(), value);
  }
  expr::Terms components;
  for (const expr::ComponentInfo& info : infos) components.push_back(graph.AddComponent(info));
  const Expr stored = expr::ShapedLike(start, components);
  for (Term& component : components)
    component = options.uniform ? Reduce(expr::ReduceKind::kMean, component) : component;
  fields_.push_back({.name = name, .value = expr::ShapedLike(start, components), .initial = start, .stored = stored});
  return Define(name, fields_.back().value);
}

void Problem::Condition(Wall wall, const Expr& left, const Expr& right) {
  if (!GetGrid().HasChebyshevAxis())
    throw InputError("conditions at walls need a grid whose last axis has the basis chebyshev");
  Expr value = Adopt(right);
  if (value.IsScalar()) value = expr::ShapedLike(Adopt(left), expr::Terms(left.Size(), expr::TermsOf(value)[0]));
  expr::CheckNoWavenumbers(left - value);
  conditions_.push_back({wall, Adopt(left), value});
}

void Problem::Condition(Wall wall, const SourceText& equation) {
  const std::string& text = equation.text;
  std::size_t sign = text.find('=');
  while (sign != std::string::npos && sign > 0 &&
         (text[sign + 1] == '=' || std::string_view("<>!=").contains(text[sign - 1])))
    sign = text.find('=', sign + 1);
  if (sign == std::string::npos) throw SourceError(equation, 0, "a condition is an equation, such as u = 0");
  // Blanks keep the positions for messages.
  SourceText left = equation, right = equation;
  left.text.resize(sign);
  right.text.replace(0, sign + 1, sign + 1, ' ');
  At(equation, 0, [&] { Condition(wall, Parse(left), Parse(right)); });
}

Expr Problem::Member() const {
  if (options_.members == 0) throw InputError("the problem is no ensemble; set ProblemOptions::members");
  return member_;
}

Expr Problem::Samples(std::vector<double> values) {
  const Grid& grid = GetGrid();
  if (const std::size_t points = grid.PointsAcross() * OwnSlab().count;
      values.size() != points && (options_.members == 0 || values.size() != points * options_.members)) {
    throw InputError(fmt::format("{} has {} points, but there are {} samples",
                                 points == grid.TotalPoints() ? "the grid" : "this rank's slab", points,
                                 values.size()));
  }
  samples_.push_back(std::move(values));
  return ToExpr(expr::GraphOf(*this), {expr::GraphOf(*this)->Array(static_cast<int>(samples_.size()) - 1)}, false);
}

void Problem::Evolve(const Expr& field, const Expr& rate) {
  const Expr target = Adopt(field);
  const auto info = std::ranges::find_if(fields_, [&](const FieldInfo& known) {
    return expr::TermsOf(known.value) == expr::TermsOf(target) && known.value.Shape() == target.Shape();
  });
  if (info == fields_.end()) throw InputError("only a whole field can have an equation");
  if (info->rate) throw InputError(fmt::format("'{}' has two equations", info->name));
  Expr value = Adopt(rate);
  if (value.IsScalar() && expr::TermsOf(value)[0].Is(0.0)) value = 0 * target;
  if (value.Shape() != target.Shape()) {
    throw InputError(
        fmt::format("'{}' is {}, but its equation gives {}", info->name, expr::RankOf(target), expr::RankOf(value)));
  }
  expr::CheckNoWavenumbers(value);
  const expr::Terms components = expr::TermsOf(info->stored), rates = expr::TermsOf(value);
  for (std::size_t i = 0; i < rates.size(); ++i)
    CheckFits(expr::GraphOf(*this)->components[components[i]->tag], rates[i]);
  expr::CheckNoSamples(rates);
  info->rate = value;
}

}  // namespace nablacl
