#include "solve/linear/linear_rates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "spectral/lower/balancer.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

/// A square matrix, by rows.
class Matrix {
 public:
  explicit Matrix(int size) : size_(size), entries_(static_cast<std::size_t>(size) * size) {}
  Complex& operator()(int row, int column) { return entries_[static_cast<std::size_t>(row) * size_ + column]; }

  /// The largest modulus of an eigenvalue, as the n-th root of the size of the n-th power.
  double SpectralRadius() const {
    constexpr int kSquarings = 14;
    Matrix power = *this;
    double log_radius = 0;
    for (int squaring = 0; squaring <= kSquarings; ++squaring) {
      double size = 0;
      for (const Complex entry : power.entries_)
        size = std::max({size, std::abs(entry.real()), std::abs(entry.imag())});
      if (size == 0 || std::isinf(size)) return size;
      log_radius += std::ldexp(std::log(size), -squaring);
      for (Complex& entry : power.entries_) entry /= size;
      power = power.Squared();
    }
    return std::exp(log_radius);
  }

  /// Its own radius or, if that is more, the root of what it adds to the square of another's. Two fields oscillate if
  /// each drives the other, be one of those terms in this matrix and one in the other.
  double RadiusBeside(const Matrix& other) const {
    Matrix sum = *this;
    std::ranges::transform(entries_, other.entries_, sum.entries_.begin(), std::plus());
    if (sum.entries_ == entries_) return SpectralRadius();
    const double both = sum.SpectralRadius(), alone = other.SpectralRadius();
    return std::max(SpectralRadius(), std::sqrt(std::abs(both - alone) * (both + alone)));
  }

  /// Only the pairs of entries that make two fields oscillate, and not grow or settle.
  Matrix Oscillations() {
    Matrix pairs(size_);
    for (int row = 0; row < size_; ++row) {
      for (int column = 0; column < size_; ++column) {
        if (((*this)(row, column) * (*this)(column, row)).real() < 0) pairs(row, column) = (*this)(row, column);
      }
    }
    return pairs;
  }

 private:
  Matrix Squared() {
    Matrix square(size_);
    for (int row = 0; row < size_; ++row) {
      for (int middle = 0; middle < size_; ++middle) {
        const Complex factor = (*this)(row, middle);
        for (int column = 0; column < size_ && factor != 0.0; ++column)
          square(row, column) += factor * (*this)(middle, column);
      }
    }
    return square;
  }

  int size_;
  std::vector<Complex> entries_;
};

/// 0 for the longest waves, and 1 for the shortest.
double Shortness(const spectral::Band& band, const std::array<int, 3>& mode) {
  double shortness = 0;
  for (int axis = 0; axis < band.dimensions; ++axis)
    shortness = std::max(shortness, (std::abs(mode.at(axis)) - 1.0) / std::max(band[axis].limit - 1, 1));
  return shortness;
}

}  // namespace

double Coarse(double value) {
  return std::isnormal(value) ? std::copysign(std::exp2(std::ceil(8 * std::log2(std::abs(value))) / 8), value) : 0;
}

LinearRates::LinearRates(const System& system, const std::vector<Coupling>& terms, Kind kind)
    : system_(system), kind_(kind) {
  Graph& graph = *system.graph;
  TermMap<Term> stand_in_of;
  const auto stand_in = [&](Term term) {
    const auto [entry, is_new] = stand_in_of.try_emplace(term);
    if (is_new)
      entry->second = stand_ins_.emplace_back(graph.ClockParameter(fmt::format("linear rate {}", stand_ins_.size())));
    return entry->second;
  };
  std::map<std::tuple<int, int, bool>, Term> entries;
  for (const auto& [target, source, outer, coefficient, inner, is_exact] : terms) {
    if (kind == Kind::kExact ? !is_exact : std::ranges::all_of(terms, &Coupling::is_exact)) continue;
    auto [constant, uniform, rest] = Factor(coefficient);
    if (!uniform.IsKnownToHost()) rest = std::exchange(uniform, graph.Constant(1)) * rest;
    if (!rest.Is(1.0) && !stand_in_of.contains(rest)) {
      const Term points = spectral::Balancer(system.setup.grid, system.setup.precision)(rest);
      extremes_.insert(extremes_.end(), {Reduce(ReduceKind::kMax, points), Reduce(ReduceKind::kMin, points)});
      coefficients_change_ = coefficients_change_ || rest.Uses(kUsesClock);
    }
    Term& entry = entries.try_emplace({target, source, is_exact}, graph.Constant(0)).first->second;
    entry = entry + constant * uniform * outer * inner * (rest.Is(1.0) ? rest : stand_in(rest));
  }
  std::vector<Term> parts, changing;
  const auto with_stand_ins = [&](Term part) -> std::optional<Term> {
    if (!part.IsUniform() || !Contains({part}, [&](Term t) { return t == graph.Time(); })) return std::nullopt;
    if (!stand_in_of.contains(part)) changing.push_back(part);
    return stand_in(part);
  };
  for (const auto& [place, entry] : entries) {
    places_.push_back(place);
    for (const Term& part : {Re(entry), Im(entry)}) parts.push_back(Substitute(part, with_stand_ins));
  }
  for (const RateParts& rate : system.rates)
    parts.push_back((kind == Kind::kBesideExact ? -1.0 : 0.0) * Re(rate.linear));
  entries_ = system_.EvaluatorOf(parts);
  changing_ = system_.EvaluatorOf(changing);
  steady_ = system_.EvaluatorOf(UniformParts(parts));
  parts.append_range(changing);
  if (system.Members() > 1 && (Varies(parts) || !extremes_.empty()))
    parameters_.emplace(parts, *system.values,
                        [&](const Term& term) { return !std::ranges::contains(stand_ins_, term); });
}

double LinearRates::LongestStep(const std::vector<double>& extremes, PhaseLimit waves, PhaseLimit damping) {
  if (places_.empty()) return std::numeric_limits<double>::infinity();
  if (!parameters_) return LongestForMember(extremes, waves, damping);
  std::vector<double> inputs = extremes;
  inputs.insert(inputs.end(), {waves.longest, waves.shortest, damping.longest, damping.shortest,
                               static_cast<double>(system_.roster->Stopped().size())});
  if (!parameters_->HasChanged() && inputs == last_inputs_) return last_step_;
  last_inputs_ = std::move(inputs);
  last_step_ = std::numeric_limits<double>::infinity();
  system_.ForLiveMembers([&](std::size_t member) {
    last_step_ = std::min(last_step_, LongestForMember(system_.PartOf(extremes, member), waves, damping));
  });
  return last_step_;
}

double LinearRates::LongestForMember(std::span<const double> extremes, PhaseLimit waves, PhaseLimit damping) {
  auto stand_in = stand_ins_.begin();
  for (std::size_t i = 0; i < extremes.size(); i += 2) {
    const double extreme = extremes[extremes[i] >= -extremes[i + 1] ? i : i + 1];
    system_.Set(*stand_in++, coefficients_change_ ? Coarse(extreme) : extreme);
  }
  for (const double value : std::vector(changing_())) system_.Set(*stand_in++, Coarse(value));
  std::vector<double> key = steady_();
  std::ranges::replace_if(key, [](double value) { return std::isnan(value); }, 0.0);
  key.insert(key.end(), {waves.longest, waves.shortest, damping.longest, damping.shortest});
  if (known_.size() >= 4096 + 8 * system_.Members()) known_.clear();
  const auto known = known_.find(key);
  return known != known_.end() ? known->second : known_[key] = Search(waves, damping);
}

double LinearRates::Search(PhaseLimit waves, PhaseLimit damping) {
  const spectral::Band& band = system_.setup.state;
  double step = std::numeric_limits<double>::infinity();
  for (const std::array<int, 3>& mode : SampleModes(band)) {
    const std::vector<double>& parts =
        entries_([&](Term k) { return mode.at(k->tag) * system_.graph->grid.Fundamental(k->tag); });
    Matrix whole(system_.fields.evolving), undamped = whole, exact = whole, relative = whole;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const auto [row, column, is_exact] = places_[i];
      const Complex entry(parts[2 * i], parts[2 * i + 1]);
      if (!(std::abs(entry) > 0)) continue;
      relative(row, column) += std::abs(entry) / std::max(parts[2 * places_.size() + row], 0.0);
      (is_exact ? exact : whole)(row, column) = entry;
      if (!is_exact) undamped(row, column) = {row == column ? std::max(entry.real(), 0.0) : entry.real(), entry.imag()};
    }
    // Short waves that the exact part damps faster than these terms drive them are stable at any step.
    const double shortness = Shortness(band, mode);
    if (shortness > 0 && relative.SpectralRadius() < 0.9) continue;
    const auto allowed = [&](PhaseLimit limit) { return limit.longest + shortness * (limit.shortest - limit.longest); };
    const bool is_exact = kind_ == Kind::kExact;
    step =
        std::min({step, allowed(damping) / (is_exact ? exact.SpectralRadius() : whole.RadiusBeside(exact)),
                  allowed(waves) / (is_exact ? exact.Oscillations().SpectralRadius() : undamped.RadiusBeside(exact))});
  }
  return step;
}

}  // namespace nablacl::solve
