#include "solve/model/vanishing.hpp"

#include <cmath>
#include <map>
#include <random>
#include <utility>

#include "expr/graph/algebra.hpp"
#include "expr/graph/functions.hpp"
#include "expr/graph/nonlocal.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

/// A value, and what it would be if nothing in it cancelled.
struct Sample {
  std::complex<WideReal> value;
  WideReal size = 0;
};

/// Evaluates a term with random numbers for its unknowns. They span many decades, so that each part of a sum is the
/// largest in some trial.
class Trial {
 public:
  Trial(const spectral::Band& band, bool is_mean, unsigned seed)
      : band_(band),
        is_mean_(is_mean),
        random_(seed),
        wavenumber_(seed == 0 ? 1 : Draw(12)),
        decades_(seed == 0 ? 0.3 : 25) {}

  Sample operator()(Term term) {
    TermMap<Sample>& known = known_[term.Uses(kUsesPosition) ? operators_ : 0];
    if (const auto found = known.find(term); found != known.end()) return found->second;
    const Sample sample = Evaluate(term);
    return known[term] = sample;
  }

 private:
  WideReal Draw(double decades) { return std::pow(10.0L, std::uniform_real_distribution(-decades, decades)(random_)); }
  static Sample Exact(std::complex<WideReal> value) { return {value, std::abs(value)}; }

  /// Whether it is the factor by which lowering leaves out a Nyquist mode.
  bool PassesOtherModes(Term term) const {
    if (!IsCall(term, "is_less") || !IsCall(term[0], "fabs") || !term[0][0].Is(Op::kWavenumber)) return false;
    const int axis = term[0][0]->tag;
    return term == BelowNyquist(*term->graph, band_, axis);
  }

  /// A derivative or a multiplier gives all that varies beneath it other values. So it is linear, commutes with the
  /// others, and obeys no further rule.
  Sample UnderOperator(const Term& term) {
    const Multiplication by = *AsMultiplication(term);
    const std::uint64_t outside = std::exchange(operators_, operators_ + by.symbol->hash);
    const Sample sample = (*this)(by.operand);
    operators_ = outside;
    return sample;
  }

  Sample Evaluate(Term term) {
    if (term.Is(Op::kConstant)) return Exact(term->value);
    if (term.Is(Op::kWavenumber)) return Exact(is_mean_ ? 0 : wavenumber_ * Draw(0.3));
    if (term.Is(Op::kAdd) || term.Is(Op::kMul)) {
      const Sample a = (*this)(term[0]), b = (*this)(term[1]);
      return term.Is(Op::kAdd) ? Sample{a.value + b.value, a.size + b.size}
                               : Sample{a.value * b.value, a.size * b.size};
    }
    if (term.Is(Op::kDerivative) || term.Is(Op::kFilter)) return UnderOperator(term);
    if (IsCall(term, "grouped") || IsCall(term, "any_parity")) return (*this)(term[0]);
    if (IsCall(term, "choose") && term[0] == term->graph->SquaredWavenumber()) return (*this)(term[is_mean_ ? 2 : 1]);
    if (IsCall(term, "reciprocal")) return Exact(1.0L / (*this)(term[0]).value);
    if (IsCall(term, "binary_root")) return Exact(1);
    if (IsCall(term, "pow") && IsCall(term[0], "binary_root")) return Exact(1);
    return Exact(PassesOtherModes(term) ? 1 : Draw(decades_));
  }

  const spectral::Band& band_;
  bool is_mean_;
  std::mt19937 random_;
  WideReal wavenumber_;
  double decades_;
  std::uint64_t operators_ = 0;  // the sum of the hashes of those above the present term
  std::map<std::uint64_t, TermMap<Sample>> known_;
};

bool VanishesInAllTrials(Term term, const spectral::Band& band, bool is_mean) {
  constexpr unsigned kTrials = 24;
  for (unsigned seed = 0; seed < kTrials && !term.Is(0.0); ++seed) {
    const auto [value, size] = Trial(band, is_mean, seed)(term);
    if (!(std::abs(value) <= 1e-14 * size)) return false;
  }
  return true;
}

}  // namespace

bool Vanishes(Term term, const spectral::Band& band) { return VanishesInAllTrials(term, band, false); }

bool VanishesForTheMean(Term term, const spectral::Band& band) { return VanishesInAllTrials(term, band, true); }

}  // namespace nablacl::solve
