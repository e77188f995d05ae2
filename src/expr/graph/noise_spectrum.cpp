#include "expr/graph/noise_spectrum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::expr {
namespace {

using Wavevector = std::array<double, 3>;

/// A shell of radius k has the size kShell[d − 1]·k^(d − 1) in d dimensions.
constexpr std::array kShell = {2.0, 2 * std::numbers::pi, 4 * std::numbers::pi};

/// The factors of a spectrum that depend on the wavevector only through its length.
Term IsotropicPart(Term spectrum) {
  Graph& graph = *spectrum->graph;
  const Term k2 = graph.SquaredWavenumber();
  const std::vector<Term> parts = PostOrder({spectrum}, [&](Term part) { return part == k2; });
  if (graph.grid.Dimensions() == 1 || std::ranges::none_of(parts, [](Term part) { return part.Is(Op::kWavenumber); }))
    return spectrum;
  const std::vector<Term> factors = ProductLeaves(spectrum);
  Term product = graph.Constant(1);
  for (std::size_t i = 0; factors.size() > 1 && i < factors.size(); ++i) product = product * IsotropicPart(factors[i]);
  return product;
}

/// A spectrum on the host. Its sign does not count, and where it is undefined it is 0.
class Density {
 public:
  Density(Term spectrum, const Values& values) : evaluate_({spectrum}, values) {}
  double operator()(const Wavevector& k) {
    const double value = std::abs(evaluate_([&](Term wavenumber) { return k.at(wavenumber->tag); }).front());
    return std::isnan(value) ? 0 : value;
  }
  double operator()(double k) { return (*this)({k, 0, 0}); }

 private:
  Evaluator evaluate_;
};

/// Simpson's rule, halving the interval where the spectrum has a jump.
double Integrate(Density& density, double from, double to, const std::array<double, 3>& values, double tolerance,
                 int halvings) {
  const auto [first, middle, last] = values;
  const double width = to - from, centre = from + width / 2;
  const double left = density(from + width / 4), right = density(to - width / 4);
  const double coarse = width / 6 * (first + 4 * middle + last);
  const double fine = width / 12 * (first + 4 * left + 2 * middle + 4 * right + last);
  if (halvings == 0 || !(std::abs(fine - coarse) > tolerance)) return fine;
  return Integrate(density, from, centre, {first, left, middle}, tolerance, halvings - 1) +
         Integrate(density, centre, to, {middle, right, last}, tolerance, halvings - 1);
}

/// ∫E dk, piece by piece, over wavenumbers from far below the box's to far above.
class Quadrature {
 public:
  Quadrature(Density& density, const Grid& grid, const std::set<double>& more_edges) {
    std::set<double> edges = more_edges;
    const double unit = grid.Fundamental(0);
    for (double k = 1e-12; k < 1e12; k *= k > 0.01 && k < 1e4 ? 1.004 : 1.2) edges.insert(k * unit);
    edges_.assign(edges.begin(), edges.end());
    std::vector<std::array<double, 3>> values;
    double rough = 0;
    for (std::size_t i = 1; i < edges_.size(); ++i) {
      const double from = edges_[i - 1], to = edges_[i];
      values.push_back({i > 1 ? values.back()[2] : density(from), density(std::midpoint(from, to)), density(to)});
      rough += (to - from) * std::ranges::max(values.back());
    }
    below_ = {0};
    for (std::size_t i = 1; i < edges_.size(); ++i)
      below_.push_back(below_.back() + Integrate(density, edges_[i - 1], edges_[i], values[i - 1], 1e-14 * rough, 44));
  }

  double Total() const { return below_.back(); }
  /// Up to the first edge at or above k.
  double Below(double k) const {
    const auto edge = std::ranges::lower_bound(edges_, k);
    return edge == edges_.end() ? Total() : below_[edge - edges_.begin()];
  }
  /// Whether the outermost decades hold little, so that the integral exists.
  bool Converges() const {
    return std::isfinite(Total()) && Below(10 * edges_.front()) + Total() - Below(edges_.back() / 10) <= Total() / 100;
  }
  /// The first edge at which `is_far_enough` holds, given the edge and the integral beyond it.
  double FirstEdge(const std::function<bool(double, double)>& is_far_enough) const {
    std::size_t i = 0;
    while (i + 1 < edges_.size() && !is_far_enough(edges_[i], Total() - below_[i])) ++i;
    return edges_[i];
  }

 private:
  std::vector<double> edges_, below_;
};

class Lattice {
 public:
  explicit Lattice(Term node) : grid_(node->graph->grid) {
    for (int axis = 0; axis < grid_.Dimensions(); ++axis) {
      spacing_.at(axis) = grid_.Fundamental(axis);
      highest_.at(axis) = static_cast<int>(node[2 + axis]->value.real());
    }
  }

  /// Whether the modes within `radius` are too many to visit. So far out, their sum is as good as the integral.
  bool IsTooLarge(double radius) const {
    constexpr double kMostModes = 1 << 22;
    double count = 1;
    for (int axis = 0; axis < grid_.Dimensions(); ++axis) count *= 1 + radius / spacing_.at(axis);
    return count > kMostModes;
  }
  double HighestKept() const {
    return std::max({highest_[0] * spacing_[0], highest_[1] * spacing_[1], highest_[2] * spacing_[2]});
  }

  /// Calls `visit` with each wavevector within `radius` that has no negative component, the share of ∫dk that it and
  /// its mirror images stand for, and whether it is kept, until that returns false.
  void Visit(double radius, const std::function<bool(const Wavevector&, double, bool)>& visit) const {
    const int dimensions = grid_.Dimensions();
    std::array<int, 3> first{}, last{};
    for (int axis = 0; axis < dimensions; ++axis) {
      first.at(axis) = grid_.BasisOf(axis) == Basis::kSine ? 1 : 0;
      last.at(axis) = static_cast<int>(radius / spacing_.at(axis));
    }
    for (int z = first[2]; z <= last[2]; ++z) {
      for (int y = first[1]; y <= last[1]; ++y) {
        for (int x = first[0] + (first[0] + y + z == 0 ? 1 : 0); x <= last[0]; ++x) {
          const Wavevector k = {x * spacing_[0], y * spacing_[1], z * spacing_[2]};
          if (Length(k) > radius) break;
          if (!visit(k, ShareOf(k), x <= highest_[0] && y <= highest_[1] && z <= highest_[2])) return;
        }
      }
    }
  }

  static double Length(const Wavevector& k) { return std::sqrt(k[0] * k[0] + k[1] * k[1] + k[2] * k[2]); }

 private:
  double ShareOf(const Wavevector& k) const {
    const int dimensions = grid_.Dimensions();
    double share = 1 / kShell.at(dimensions - 1);
    for (int axis = 0; axis < dimensions; ++axis)
      share *= (k.at(axis) > 0 ? 2 : 1) * spacing_.at(axis) / (axis > 0 ? Length(k) : 1);
    return share;
  }

  const Grid& grid_;
  Wavevector spacing_{};
  std::array<int, 3> highest_{};
};

/// The variance of a spectrum, and what the lattice makes of it.
struct Variances {
  double integral = 0;
  double on_lattice = 0;
  double kept = 0;
};

/// Without an integral, there is only the question whether any kept mode has noise.
bool ReachesKeptModes(Density& density, const Lattice& lattice, double radius) {
  bool reaches = lattice.HighestKept() > radius;
  lattice.Visit(radius, [&](const Wavevector& k, double, bool is_kept) {
    reaches = reaches || (is_kept && density(k) > 0);
    return !reaches;
  });
  return reaches;
}

void CheckIsHeld(const Variances& variances, const Grid& grid, const Lattice& lattice) {
  constexpr double kAlmostNone = 0.01;
  if (variances.on_lattice > 1e9 * variances.integral)
    throw InputError("the spectrum has no width, so its integral, the variance, is 0; give a band of wavenumbers");
  if (variances.on_lattice < kAlmostNone * variances.integral) {
    throw InputError(fmt::format(
        "the spectrum lies between or below the box's wavenumbers, which are multiples of {:.4g} along x; widen the "
        "band, or use a larger box",
        grid.Fundamental(0)));
  }
  if (variances.kept < kAlmostNone * variances.on_lattice) {
    throw InputError(
        fmt::format("the spectrum lies beyond the kept modes, which end at the wavenumber {:.4g}; use more "
                    "points, or a band of lower wavenumbers",
                    lattice.HighestKept()));
  }
}

double ComputeFactor(Term node, const Values& values) {
  const Grid& grid = node->graph->grid;
  const Lattice lattice(node);
  Density whole(node[0], values), isotropic(node[1], values);
  Quadrature integral(isotropic, grid, {});
  const double farthest = integral.FirstEdge([&](double k, double) { return lattice.IsTooLarge(k); });
  // A spectrum that changes with time may pass through bands that hold no mode.
  const bool must_be_held = !node.Uses(kUsesClock);
  if (integral.Total() == 0 && must_be_held) {
    // A band can be so narrow that only the modes in it show where it is.
    std::set<double> radii;
    lattice.Visit(std::min(farthest, 2 * lattice.HighestKept()), [&](const Wavevector& k, double, bool) {
      if (isotropic(Lattice::Length(k)) > 0) radii.insert(Lattice::Length(k));
      return true;
    });
    integral = Quadrature(isotropic, grid, radii);
  }
  // Parameters may switch the noise off.
  if (integral.Total() == 0 && node.Uses(kUsesParameter | kUsesClock)) return 1;
  Variances variances{integral.Total()};
  if (integral.Converges() && integral.Total() > 0) {
    const double radius =
        integral.FirstEdge([&](double k, double beyond) { return k >= farthest || beyond <= 1e-9 * integral.Total(); });
    variances.on_lattice = integral.Total() - integral.Below(radius);
    variances.kept = std::max(integral.Below(lattice.HighestKept()) - integral.Below(radius), 0.0);
    lattice.Visit(radius, [&](const Wavevector& k, double share, bool is_kept) {
      const double variance = share * isotropic(Lattice::Length(k));
      variances.on_lattice += variance;
      variances.kept += is_kept ? variance : 0;
      return true;
    });
    if (must_be_held) CheckIsHeld(variances, grid, lattice);
  }
  if (must_be_held && !ReachesKeptModes(whole, lattice, std::min(farthest, 2 * lattice.HighestKept())))
    throw InputError("the spectrum is 0 on all kept modes; widen the band, or use more points");
  return variances.on_lattice > 0 ? variances.integral / variances.on_lattice : 1;
}

}  // namespace

Term NoiseAmplitude(Term spectrum, const std::array<int, 3>& highest_mode) {
  if (spectrum.Is(0.0)) return spectrum;
  Graph& graph = *spectrum->graph;
  const auto [constant, uniform, shape] = Factor(spectrum);
  Node node{.op = Op::kLatticeFactor, .arguments = {shape, IsotropicPart(shape)}};
  for (const int mode : highest_mode) node.arguments.push_back(graph.Constant(mode));
  const Term factor = graph.Intern(node, kUsesK);
  LatticeFactorValue(factor, graph.stated);

  // The uniform factors stay apart, so that the variance may be too small for the precision while its root is not.
  const int dimensions = graph.grid.Dimensions();
  const Term size = constant * uniform, k2 = graph.SquaredWavenumber();
  Term cell = graph.Constant(1 / kShell.at(dimensions - 1));
  for (int axis = 0; axis < dimensions; ++axis) cell = graph.Fundamental(axis) * cell;
  const std::array shell = {graph.Constant(1), Apply("sqrt", {k2}), k2};
  const Term per_mode = Apply("sqrt", {Apply("sign", {size}) * shape / shell.at(dimensions - 1)});
  return Apply("sqrt", {Apply("fabs", {size}) * cell * factor}) * Choose(k2, per_mode, graph.Constant(0));
}

double LatticeFactorValue(Term node, const Values& values) {
  const std::vector<double> inputs = Evaluator(UniformParts({node[0]}), values)();
  auto& known = node->graph->lattice_factors;
  if (const auto last = known.find(node); last != known.end() && last->second.first == inputs)
    return last->second.second;
  return (known[node] = {inputs, ComputeFactor(node, values)}).second;
}

}  // namespace nablacl::expr
