#include "solve/model/watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <ranges>
#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "solve/model/solenoidal.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::Modes;

namespace {

/// Without products at the points, each mode evolves by itself, and is right however short it is.
bool HasProducts(const System& system) {
  return system.HasTerm([](Term source, Term) { return source.Is(Op::kForward); });
}

}  // namespace

Watch::Watch(const OpenclBackend& backend, const System& system, spectral::Workspace& workspace)
    : system_(system), norms_(backend, system, Requests(), workspace), rounding_(system) {}

Term Watch::TailOf(const System& system, int axis) {
  constexpr int kFewestModes = 4;
  Graph& graph = *system.graph;
  const int limit = system.setup.state[axis].limit;
  if (limit < kFewestModes) return graph.Constant(0);
  const Term edge = (limit - std::max(limit / 5, 1) + 0.5) * graph.Fundamental(axis);
  return 1.0 - Less(Apply("fabs", {graph.Wavenumber(axis)}), edge);
}

std::vector<Norms::Request> Watch::Requests() const {
  Graph& graph = *system_.graph;
  const int axes = graph.grid.Dimensions();
  // The squared gradient, in units that keep it in range: all of it, and then each axis's tail.
  double spacing = graph.grid.Spacing(0);
  for (int axis = 1; axis < axes; ++axis) spacing = std::min(spacing, graph.grid.Spacing(axis));
  std::vector<Term> weights = {graph.Constant(0)};
  for (int axis = 0; axis < axes; ++axis) {
    const Term square = Norm(Grouped(graph.Number("least spacing", spacing) * graph.Wavenumber(axis)));
    weights[0] = weights[0] + square;
    weights.push_back(TailOf(system_, axis) * square);
  }
  const auto modes = [&](int field) { return Modes(graph, {0, field}); };
  std::vector<Norms::Request> requests;
  for (std::size_t owner = 0; owner < system_.infos.size(); ++owner) {
    const bool is_watched = system_.infos[owner].rate && HasProducts(system_);
    requests.push_back({ListModes(system_, owner, 0), is_watched ? weights : std::vector<Term>()});
  }
  for (std::size_t i = 0; i < system_.components.size(); ++i)
    requests.push_back({ListModes(system_, system_.components[i].owner, modes, i)});
  for (const StoredVector& vector : system_.solenoidal) {
    ModeList& list = requests.emplace_back().list;
    for (int axis = 0; axis < axes; ++axis)
      list.modes.push_back(modes(vector.stored[axis]) - ProjectedModes(system_, vector, axis));
  }
  return requests;
}

std::optional<Watch::Tail> Watch::FindTail(std::size_t member, std::size_t owner, double time) {
  // At this share, the enstrophy of the Taylor-Green vortex is about 0.5% too low.
  constexpr double kMostShare = 0.01;
  const std::span results = system_.PartOf(results_, member);
  const Norms::Result& result = results[owner];
  if (result.weighted.empty() || !result.is_finite) return std::nullopt;
  const auto worst = std::max_element(result.weighted.begin() + 1, result.weighted.end());
  const double share = std::pow(*worst / result.weighted[0], 2);
  if (!(share > kMostShare)) return std::nullopt;
  const std::vector sizes(std::from_range,
                          results.first(system_.infos.size()) | std::views::transform(&Norms::Result::size));
  const double rounding = std::max(rounding_.OfStep(sizes, time)[owner], system_.Epsilon() * result.size.Whole());
  if (*worst <= 100 * rounding) return std::nullopt;
  return Tail{owner, static_cast<int>(worst - result.weighted.begin()) - 1, share, member};
}

std::vector<Watch::Tail> Watch::Look(const spectral::StateCopy& state, const Clock& clock) {
  results_ = norms_({&state, 1});
  // A flow that starts from rest has boundary layers of no thickness at first.
  constexpr int kFirstSteps = 16;
  if ((!system_.roster->IsEnsemble() && NonFiniteField()) ||
      (clock.steps > 0 && clock.steps < kFirstSteps && !system_.wall_parts.empty()))
    return {};
  std::vector<Tail> found;
  for (std::size_t owner = 0; owner < system_.infos.size(); ++owner) {
    const auto known = std::ranges::find(tails_, owner, &Tail::owner);
    if (known != tails_.end() && known->resolved_at) continue;
    std::optional<Tail> tail;
    system_.ForLiveMembers([&](std::size_t member) { tail = tail ? tail : FindTail(member, owner, clock.time); });
    // A rough start, as from noise, may smooth out. The field is then watched anew.
    if (known != tails_.end()) {
      if (!tail) tails_.erase(known);
      continue;
    }
    if (!tail) continue;
    tail->time = clock.time;
    tail->resolved_at = last_time_;
    found.push_back(*tail);
    tails_.push_back(*tail);
  }
  last_time_ = clock.time;
  return found;
}

std::optional<std::size_t> Watch::NonFiniteField(std::size_t member) const {
  for (std::size_t owner = 0; owner < system_.infos.size(); ++owner) {
    if (!system_.PartOf(results_, member)[owner].is_finite) return owner;
  }
  return std::nullopt;
}

std::vector<FieldSize> Watch::SizesOf(std::size_t first, std::size_t count) const {
  std::vector<FieldSize> sizes;
  for (std::size_t member = 0; member < system_.Members(); ++member) {
    for (const Norms::Result& result : system_.PartOf(results_, member).subspan(first, count))
      sizes.push_back(result.size);
  }
  return sizes;
}

double Watch::GradientShare(std::size_t vector) const {
  double share = 0;
  system_.ForLiveMembers([&](std::size_t member) {
    const std::span results = system_.PartOf(results_, member);
    share = std::fmax(share, results[system_.infos.size() + system_.components.size() + vector].size.Whole() /
                                 results[system_.solenoidal[vector].owner].size.Whole());
  });
  return share;
}

namespace {

/// " near (x, y) = (1, 2)". Empty if the device has no room for the transforms.
std::string PlaceOf(const System& system, const Watch::Tail& tail, const MeasureTerms& measure) {
  Graph& graph = *system.graph;
  const Grid& grid = graph.grid;
  std::vector<Term> parts;
  for (const System::Component& component : system.components) {
    if (component.owner == tail.owner)
      parts.push_back(
          Filter(Watch::TailOf(system, tail.axis), component.field, system.fields.stored[component.stored].odd));
  }
  // A slight tilt picks one of several places that a symmetry makes alike.
  Term tilt = graph.Constant(1);
  const auto origin = [&](int axis) { return graph.Number(fmt::format("origin {}", axis), grid.Origin(axis)); };
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    const Term slope = graph.Number(fmt::format("tilt {}", axis), 0.01 * std::cbrt(2.0 + axis) / grid.Length(axis));
    tilt = tilt - slope * (graph.Coordinate(axis) - origin(axis));
  }
  const Term strength = tilt * Modulus(parts), top = graph.ClockParameter("top of the tail");
  std::vector<Term> wanted = {Reduce(ReduceKind::kMax, strength)};
  std::vector<char> names;
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    const Term place = Choose(Apply("is_less", {strength, top}), origin(axis), graph.Coordinate(axis));
    wanted.push_back(Reduce(ReduceKind::kMax, place));
    names.push_back(AxisName(axis));
  }
  try {
    system.Set(top, measure(wanted).front() * (1 - 1e-6));
    const std::vector<double> found = measure(wanted);
    const std::string point = fmt::format("{:.3g}", fmt::join(found.begin() + 1, found.end(), ", "));
    return fmt::format(fmt::runtime(names.size() > 1 ? ", most of all near ({}) = ({})" : ", most of all near {} = {}"),
                       fmt::join(names, ", "), point);
  } catch (const OutOfMemoryError&) {
    return "";
  }
}

}  // namespace

std::string DescribeTail(const System& system, const Watch::Tail& tail, const MeasureTerms& measure) {
  const std::string when =
      tail.resolved_at && *tail.resolved_at < tail.time
          ? fmt::format("stopped being resolved between t = {:g} and t = {:g}", *tail.resolved_at, tail.time)
          : fmt::format("is not resolved at t = {:g}", tail.time);
  return fmt::format(
      "'{}'{} {}: the highest fifth of its modes along {} holds {:.2g}% of its squared gradient{}; it needs "
      "more points or more dissipation",
      system.infos[tail.owner].name, system.roster->Of(tail.member), when, AxisName(tail.axis), 100 * tail.share,
      system.roster->IsEnsemble() ? "" : PlaceOf(system, tail, measure));
}

}  // namespace nablacl::solve
