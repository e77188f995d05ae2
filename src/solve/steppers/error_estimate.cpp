#include "solve/steppers/error_estimate.hpp"

#include <functional>
#include <map>
#include <set>

#include "expr/graph/algebra.hpp"
#include "solve/model/norms.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::Modes;

namespace {

/// Has the first stage keep the state in a state copy of its own, which it returns.
int KeepState(const System& system, Scheme& scheme) {
  for (int field = 0; field < system.fields.evolving; ++field) {
    scheme.task.variants.front().push_back({{scheme.copies, field}, Modes(*system.graph, {0, field})});
  }
  return scheme.copies++;
}

/// part / whole, for squares with part ≤ 2·whole. The call keeps the quotient apart from factors that could overflow.
Term Share(const System& system, Term part, Term whole) {
  const double tiny = system.setup.precision == Precision::kDouble ? 1e-300 : 1e-36;
  return Apply("fmin", {part / (whole + tiny), part.Constant(2)});
}

/// The squares of the errors that `error` gives for each stored field.
std::vector<Estimate::Squares> SquaresOf(const System& system, const std::function<Term(int)>& error) {
  std::vector<Estimate::Squares> squares;
  for (std::size_t owner = 0; owner < system.infos.size(); ++owner) {
    const auto& info = system.infos[owner];
    const Term density =
        info.rate ? NormScale(system, info.name).Density(ListModes(system, owner, error)) : system.graph->Constant(0);
    squares.push_back({SumAtMean(density), SumOverRest(density)});
  }
  return squares;
}

/// Squares that the last stage leaves for each mode of a field. Two share a complex cell, so that the sweep for their
/// sums reads little.
struct Densities {
  Term third;  // the third difference of the slope, if it is to the second as that is to the first
  Term miss, early, response;
  Term bend;  // the second difference
};

Densities StoreDensities(const System& system, const SlopeDifferences& differences, std::size_t owner, bool with_bend,
                         Scheme& scheme) {
  const NormScale scale(system, system.infos[owner].name);
  const auto square = [&](const StateVector& vector) {
    return scale.Density(ListModes(system, owner, [&](int field) { return vector.fields[field]; }));
  };
  const int field = std::ranges::find(system.components, owner, &System::Component::owner)->stored;
  const auto store = [&](int buffer, Term value) {
    scheme.task.variants.back().push_back({{buffer, field}, value});
    return Modes(*system.graph, {buffer, field});
  };
  const Term early = square(differences.early), bend = square(differences.late - differences.early);
  const Term first =
      store(2, bend * Share(system, bend, early + square(differences.late)) + kI * square(differences.miss));
  const Term second = store(3, early + kI * square(differences.response));
  return {Re(first), Im(first), Re(second), Im(second), with_bend ? Re(store(4, bend)) : bend.Constant(0)};
}

/// For each evolving field, the other evolving fields in its explicit terms.
std::map<std::size_t, std::set<std::size_t>> DriversOf(const System& system) {
  std::map<std::size_t, std::set<std::size_t>> drivers;
  for (int field = 0; field < system.fields.evolving; ++field) {
    const std::size_t owner = system.OwnerOf(field);
    std::set<std::size_t>& of_field = drivers[owner];
    for (const Term& term : PostOrder({spectral::ToTerm(*system.graph, system.rates[field].remainder)})) {
      if (term.Is(Op::kModes) && spectral::FieldRefOf(term).buffer == spectral::FieldRef::kInput)
        of_field.insert(system.OwnerOf(spectral::FieldRefOf(term).field));
    }
    // A wave of coupled fields drives each of them, through products with itself too.
    const auto holds_field = [&](const CoupledBlock& block) { return std::ranges::contains(block.fields, field); };
    of_field.erase(owner);
    if (std::ranges::any_of(system.blocks, holds_field)) of_field.insert(owner);
  }
  return drivers;
}

/// (ω·dt)²/8 for the fastest rate ω at which a field changes: the square of the factor between one difference and
/// the next of anything that it drives.
Term Pace(const System& system, const Scheme& scheme, std::size_t owner, const Densities& densities,
          const StateVector& free) {
  const NormScale scale(system, system.infos[owner].name);
  const auto square = [&](const std::function<Term(int)>& of) { return scale.Density(ListModes(system, owner, of)); };
  const auto modes = [&](int buffer, int field) { return Modes(*system.graph, {buffer, field}); };
  const Term size = square([&](int f) { return modes(1, f); });
  const Term rounding = std::pow(100 * system.Epsilon(), 2) * SumOverAll(size);
  const Term of_slopes = Share(system, SumOverAll(densities.third), SumOverAll(densities.bend) + rounding);
  // The slopes lack the linear part. That sets the pace in the modes that follow it freely, and not in those that the
  // other terms hold in balance.
  const auto z = [&](int f) { return Grouped(scheme.step * system.rates[f].linear); };
  Term z2 = size.Constant(0);
  for (const Term& each : ListModes(system, owner, z).modes)
    z2 = z2.Is(0.0) ? Norm(each) : Apply("fmax", {z2, Norm(each)});
  bool is_coupled = false;
  for (const CoupledBlock& block : system.blocks) {
    for (std::size_t row = 0; row < block.fields.size(); ++row) {
      if (system.OwnerOf(block.fields[row]) != owner) continue;
      is_coupled = true;
      z2 = z2 + Modulus({MatrixProduct(block.z.rest, block.z.rest)[row][row]});
    }
  }
  if (z2.Is(0.0) || scheme.is_explicit) return of_slopes;
  constexpr double kMostPace = 16;
  const Term change = square([&](int f) { return modes(0, f) - modes(1, f); });
  const Term forced =
      square([&](int f) { return modes(0, f) - (is_coupled ? free.fields[f] : Apply("exp", {z(f)}) * modes(1, f)); });
  const Term of_mode =
      Apply("fmin", {1 / (8 * kMostPace) * z2, z2.Constant(1)}) * Share(system, change, change + forced);
  const Term weight = change * of_mode;
  const Term of_modes = Share(system, SumOverAll(weight * of_mode), SumOverAll(weight) + 1 / kMostPace * rounding);
  return Apply("fmax", {of_slopes, kMostPace * of_modes});
}

}  // namespace

// Four stages hold no third-order solution, so both parts of the error are extrapolated from lower differences.
Estimate SlopeEstimate(const System& system, Scheme& scheme, const SlopeDifferences& differences,
                       const LinearOperator& whole) {
  // With these weights, the true errors of the problems in docs/steppers.md stay below the estimate.
  constexpr double kQuadratureWeight = 1.0 / 6, kFeedbackWeight = 0.6;
  const auto drivers = DriversOf(system);
  const bool are_coupled = std::ranges::any_of(drivers, [](const auto& entry) { return !entry.second.empty(); });
  std::map<std::size_t, Densities> densities;
  for (const auto& entry : drivers)
    densities[entry.first] = StoreDensities(system, differences, entry.first, are_coupled, scheme);

  const Term zero = system.graph->Constant(0);
  Estimate estimate{.squares = {system.infos.size(), {zero, zero}}, .power = 4, .before = 1};
  // A step of two whole periods would see nothing of a wave, so steps must not leap to there.
  const auto oscillates = [](const RateParts& rate) { return rate.linear->is_complex; };
  if (are_coupled && (!system.blocks.empty() || std::ranges::any_of(system.rates, oscillates)))
    estimate.most_growth = 1.5;
  StateVector before;
  for (int field = 0; field < system.fields.evolving; ++field)
    before.fields.push_back(Modes(*system.graph, {1, field}));
  const StateVector free = whole * before;
  for (const auto& [owner, others] : drivers) {
    // A large, steady change of the slope hides how fast a small part of it oscillates. The driving field shows that.
    Term pace = zero;
    for (const std::size_t other : others)
      pace = Apply("fmax", {pace, Pace(system, scheme, other, densities.at(other), free)});
    const Densities& d = densities.at(owner);
    const auto error = [&](Term (*sum)(Term)) {
      const Term quadrature = Apply("larger", {sum(d.third), pace * sum(d.bend)});
      // What the miss would change in the last slope, at the gain that the midpoint has shown.
      const Term feedback = sum(d.miss) * Share(system, sum(d.response), sum(d.early) + sum(d.response));
      return kQuadratureWeight * kQuadratureWeight * quadrature + kFeedbackWeight * kFeedbackWeight * feedback;
    };
    estimate.squares[owner] = {error(SumAtMean), error(SumOverRest)};
  }
  return estimate;
}

Estimate EmbeddedEstimate(const System& system, Scheme& scheme) {
  const auto error = [&](int field) { return Modes(*system.graph, {1, field}); };
  return {.squares = SquaresOf(system, error), .power = scheme.order, .before = KeepState(system, scheme)};
}

Estimate ZeroEstimate(const System& system, Scheme& scheme) {
  const auto error = [&](int) { return system.graph->Constant(0); };
  return {.squares = SquaresOf(system, error), .power = 1, .before = KeepState(system, scheme)};
}

Estimate DoublingEstimate(const System& system, Scheme& scheme) {
  // Richardson's factor holds for short steps; on stiff problems the error is often two or three times as large.
  constexpr double kMargin = 3;
  const int before = scheme.copies++, whole = scheme.copies++;
  const auto error = [&](int field) {
    return kMargin / ((1 << scheme.order) - 1) *
           (Modes(*system.graph, {0, field}) - Modes(*system.graph, {whole, field}));
  };
  return {.squares = SquaresOf(system, error), .power = scheme.order + 1, .before = before, .whole = whole};
}

}  // namespace nablacl::solve
