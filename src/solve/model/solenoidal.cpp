#include "solve/model/solenoidal.hpp"

#include <algorithm>
#include <set>

#include "expr/analysis/derivative.hpp"
#include "expr/analysis/parity.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"
#include "solve/model/pointwise_divergence.hpp"
#include "solve/model/vanishing.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::FieldRef;
using spectral::Modes;

namespace {

/// One form for each axis.
using VectorForm = std::vector<Form>;
using Matrix = std::vector<std::vector<Term>>;

Term SymbolOf(const Form& form, Term source) {
  const auto entry = form.find(source);
  return entry == form.end() ? source.Constant(0) : entry->second;
}

/// 0 for the Nyquist modes, which have no sign and so no divergence that could be kept; else 1.
Term WithoutNyquist(const System& system) {
  Term mask = system.graph->Constant(1);
  for (int axis = 0; axis < system.setup.state.dimensions; ++axis) {
    if (system.setup.state[axis].KeepsNyquist()) mask = mask * BelowNyquist(*system.graph, system.setup.state, axis);
  }
  return mask;
}

/// An entry of 1 − k kᵀ/k².
Term Projector(Graph& graph, int row, int column) {
  return (row == column ? 1.0 : 0.0) -
         graph.Wavenumber(row) * graph.Wavenumber(column) * InverseSquaredWavenumber(graph);
}

class Analysis {
 public:
  explicit Analysis(const System& system) : system_(system), graph_(*system.graph), axes_(graph_.grid.Dimensions()) {}

  /// The vector fields that have a divergence: with a component for each axis, and with bases that match.
  std::vector<StoredVector> Vectors() const {
    std::vector<StoredVector> vectors;
    for (std::size_t first = 0; first < system_.components.size() && axes_ > 1; ++first) {
      const System::Component& component = system_.components[first];
      if (first > 0 && system_.components[first - 1].owner == component.owner) continue;
      const Expr& value = system_.infos[component.owner].value;
      if (!value.IsVector() || value.Size() < axes_ || value.IsUniform()) continue;
      StoredVector vector{component.owner, first}, conjugate = vector;
      std::set<AxisMask> bases;
      for (int axis = 0; axis < axes_; ++axis) {
        vector.stored.push_back(system_.components[first + axis].stored);
        conjugate.stored.push_back(system_.fields.stored[vector.stored.back()].partner);
        bases.insert(system_.fields.stored[vector.stored.back()].odd ^ (graph_.walls & 1U << axis));
      }
      if (bases.size() > 1) continue;
      vectors.push_back(vector);
      if (conjugate.stored != vector.stored) vectors.push_back(conjugate);
    }
    return vectors;
  }

  bool Evolves(const StoredVector& vector) const { return vector.first_component < system_.evolving; }
  Term SourceOf(const StoredVector& vector, int axis) const {
    return Modes(graph_, {Evolves(vector) ? FieldRef::kInput : 0, vector.stored[axis]});
  }

  /// Its rate or, if it has no equation, its value.
  VectorForm DefinitionOf(const StoredVector& vector) const {
    VectorForm forms;
    std::vector<std::pair<Term, AxisMask>> values;
    for (int axis = 0; axis < axes_; ++axis) {
      const int stored = vector.stored[axis];
      if (Evolves(vector)) forms.push_back(system_.rates[stored].Whole(SourceOf(vector, axis)));
      values.emplace_back(system_.components[vector.first_component + axis].initial, system_.fields.stored[stored].odd);
    }
    return Evolves(vector) ? forms : system_.MakeLowering().ToModes(values);
  }

  /// The symbol by which `source` enters the divergence, but for a factor i.
  Term Divergence(const VectorForm& forms, Term source) const {
    Term sum = graph_.Constant(0);
    for (int axis = 0; axis < axes_; ++axis) sum = sum + graph_.Wavenumber(axis) * SymbolOf(forms[axis], source);
    return sum;
  }

  /// Whether `vector` enters the divergence of `forms` only through its own divergence.
  bool PassesOnDivergence(const VectorForm& forms, const StoredVector& vector) const {
    const Term first = Divergence(forms, SourceOf(vector, 0));
    for (int axis = 1; axis < axes_; ++axis) {
      const Term other = Divergence(forms, SourceOf(vector, axis));
      if (!IsZero(first * graph_.Wavenumber(axis) - other * graph_.Wavenumber(0))) return false;
    }
    return true;
  }

  /// Whether `forms` has no divergence as long as the vectors in `solenoidal` have none.
  bool IsSolenoidal(const VectorForm& forms, const std::vector<StoredVector>& solenoidal) const {
    std::set<Term> sources;
    for (const Form& form : forms) {
      for (const auto& entry : form) sources.insert(entry.first);
    }
    for (const StoredVector& vector : solenoidal) {
      if (!PassesOnDivergence(forms, vector)) return false;
      for (int axis = 0; axis < axes_; ++axis) sources.erase(SourceOf(vector, axis));
    }
    Term of_formulas = graph_.Constant(0);
    for (const Term& source : sources) {
      // A uniform term has only a mean.
      if (source.Is(1.0) || IsZero(Divergence(forms, source))) continue;
      if (!source.Is(Op::kForward) || !IsFormula(source[0])) return false;
      for (int axis = 0; axis < axes_; ++axis) {
        const Term factor = SymbolOf(forms[axis], source);
        if (factor.Uses(kUsesK)) return false;
        of_formulas = of_formulas + factor * Derivative(source[0], axis);
      }
    }
    return IsZero(of_formulas);
  }

  /// Whether something in the rate divides by k², as a pressure does. A factor on the field itself does not count.
  bool HasPressure(const VectorForm& rate, const StoredVector& vector) const {
    const auto is_inverse_laplacian = [&](Term term) { return term == InverseSquaredWavenumber(graph_); };
    for (int axis = 0; axis < axes_; ++axis) {
      for (const auto& [source, symbol] : rate[axis]) {
        if (source != SourceOf(vector, axis) && Contains({symbol}, is_inverse_laplacian)) return true;
      }
    }
    return false;
  }

  /// Whether the field is part of a product in its own rate, as a magnetic field is that a flow carries. Maxwell's
  /// equations keep the divergence too, but there it is a charge.
  bool IsCarried(const VectorForm& rate, const StoredVector& vector) const {
    const auto is_own = [&](Term term) {
      return term.Is(Op::kModes) && std::ranges::count(vector.stored, spectral::FieldRefOf(term).field) > 0;
    };
    return std::ranges::any_of(rate, [&](const Form& form) {
      return std::ranges::any_of(
          form, [&](const auto& entry) { return entry.first.Is(Op::kForward) && Contains({entry.first}, is_own); });
    });
  }

  /// The factor by which the steady part of the field's own linear terms multiplies a solenoidal field, on average.
  Term CommonLinearPart(const VectorForm& rate, const StoredVector& vector) const {
    Term trace = graph_.Constant(0), across = trace;
    for (int row = 0; row < axes_; ++row) {
      for (int column = 0; column < axes_; ++column) {
        const Term entry = SeparateSteady(SymbolOf(rate[row], SourceOf(vector, column))).first;
        if (row == column) trace = trace + entry;
        across = across + entry * Projector(graph_, column, row);
      }
    }
    const Term mean = Choose(graph_.SquaredWavenumber(), 1.0 / (axes_ - 1) * across, 1.0 / axes_ * trace);
    // That is mostly the first component's own factor, with or without the pressure, which is cheaper to compute.
    const Term own = system_.rates[vector.stored[0]].linear;
    for (const Term& simpler : {WithoutPressure(own), own}) {
      if (IsZero(simpler - mean)) return simpler;
    }
    return mean;
  }

  /// The field's own linear terms less `linear`. If the field is solenoidal, they need only be right for such a one.
  Matrix OwnRemainder(const VectorForm& rate, const StoredVector& vector, Term linear, bool is_solenoidal) const {
    Matrix rest(axes_), projected(axes_, std::vector(axes_, graph_.Constant(0)));
    for (int row = 0; row < axes_; ++row) {
      for (int column = 0; column < axes_; ++column) {
        const Term entry = SymbolOf(rate[row], SourceOf(vector, column));
        rest[row].push_back(row == column ? SumOf(graph_, Summands(entry - linear)) : entry);
        for (int to = 0; to < axes_; ++to)
          projected[row][to] = projected[row][to] + rest[row][column] * Projector(graph_, column, to);
      }
    }
    // Left in, a stiff term from inside project(...) would act explicitly on the gradient part that rounding makes.
    const bool acts_on_gradients = !IsZero(Divergence(rate, SourceOf(vector, 0)) - linear * graph_.Wavenumber(0));
    return is_solenoidal && acts_on_gradients ? projected : rest;
  }

  bool IsZero(Term symbol) const { return Vanishes(symbol, system_.setup.state); }

 private:
  const System& system_;
  Graph& graph_;
  int axes_;
};

/// The largest set of vectors that stay solenoidal together, among those that are meant to be.
std::vector<StoredVector> FindSolenoidal(const System& system, const Analysis& analysis) {
  std::vector<StoredVector> vectors = analysis.Vectors();
  std::erase_if(vectors, [&](const StoredVector& vector) {
    const VectorForm forms = analysis.DefinitionOf(vector);
    return analysis.Evolves(vector) ? !analysis.HasPressure(forms, vector) && !analysis.IsCarried(forms, vector)
                                    : !analysis.IsSolenoidal(forms, {});
  });
  for (std::size_t removed = 1; removed > 0;) {
    const std::vector<StoredVector> assumed = vectors;
    removed = std::erase_if(vectors, [&](const StoredVector& vector) {
      return analysis.Evolves(vector) && !analysis.IsSolenoidal(analysis.DefinitionOf(vector), assumed) &&
             !DivergenceCancelsPointwise(system, vector, assumed);
    });
  }
  std::erase_if(vectors, [&](const StoredVector& vector) { return !analysis.Evolves(vector); });
  return vectors;
}

void ShareLinearPart(const Analysis& analysis, const StoredVector& vector, bool is_solenoidal, System& system) {
  const VectorForm rate = analysis.DefinitionOf(vector);
  const Term linear = analysis.CommonLinearPart(rate, vector);
  const Matrix own = analysis.OwnRemainder(rate, vector, linear, is_solenoidal);
  for (int row = 0; row < std::ssize(rate); ++row) {
    Form remainder = rate[row];
    for (int column = 0; column < std::ssize(rate); ++column) {
      const Term symbol = own[row][column], source = analysis.SourceOf(vector, column);
      remainder[source] = symbol;
      if (analysis.IsZero(symbol) && VanishesForTheMean(symbol, system.setup.state)) remainder.erase(source);
    }
    system.rates[vector.stored[row]] = {
        linear, is_solenoidal ? spectral::Scaled(WithoutNyquist(system), remainder) : remainder};
  }
}

}  // namespace

void RegroupSolenoidalRates(System& system) {
  if (system.evolving == 0) return;
  const Analysis analysis(system);
  system.solenoidal = FindSolenoidal(system, analysis);
  for (const StoredVector& vector : analysis.Vectors()) {
    if (!analysis.Evolves(vector)) continue;
    const VectorForm rate = analysis.DefinitionOf(vector);
    const bool is_solenoidal = std::ranges::count(system.solenoidal, vector.stored, &StoredVector::stored) > 0;
    // A field may have sources of divergence, or a divergence to keep, and still its own terms must add none.
    const bool adds_none =
        analysis.HasPressure(rate, vector) || analysis.IsZero(analysis.Divergence(rate, analysis.SourceOf(vector, 0)));
    if (is_solenoidal || (adds_none && analysis.PassesOnDivergence(rate, vector)))
      ShareLinearPart(analysis, vector, is_solenoidal, system);
  }
}

bool HasNoDivergence(const System& system, const std::vector<Term>& vector) {
  std::vector<std::pair<Term, AxisMask>> values;
  for (const Term& component : vector) values.emplace_back(component, ExpansionOf(component, true));
  return Analysis(system).IsSolenoidal(system.MakeStageLowering().ToModes(values), system.solenoidal);
}

Term ProjectedModes(const System& system, const StoredVector& vector, int axis) {
  Graph& graph = *system.graph;
  Term divergence = graph.Constant(0);
  for (int along = 0; along < std::ssize(vector.stored); ++along)
    divergence = divergence + graph.Wavenumber(along) * Modes(graph, {0, vector.stored[along]});
  const Term gradient_part = graph.Wavenumber(axis) * InverseSquaredWavenumber(graph) * divergence;
  return WithoutNyquist(system) * (Modes(graph, {0, vector.stored[axis]}) - gradient_part);
}

spectral::Task ProjectionTask(const System& system) {
  spectral::Task task{.variants = {{}}};
  for (const StoredVector& vector : system.solenoidal) {
    for (int axis = 0; axis < std::ssize(vector.stored); ++axis)
      task.variants[0].push_back({{0, vector.stored[axis]}, ProjectedModes(system, vector, axis)});
  }
  return task;
}

}  // namespace nablacl::solve
