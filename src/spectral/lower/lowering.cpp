#include "spectral/lower/lowering.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "expr/analysis/parity.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/chebyshev.hpp"
#include "expr/graph/functions.hpp"
#include "expr/graph/noise_spectrum.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "spectral/lower/parseval.hpp"

namespace nablacl::spectral {

using namespace expr;

Lowering::Lowering(Graph& graph, const Band& state, Precision precision, StateFields fields, int buffer,
                   std::optional<Term> step)
    : graph_(graph),
      state_(state),
      fields_(std::move(fields)),
      buffer_(buffer),
      step_(step),
      balance_(graph.grid, precision) {}

std::vector<Form> Lowering::ToModes(const std::vector<std::pair<Term, AxisMask>>& values) {
  std::vector<Form> forms;
  for (const auto& [value, odd] : values) forms.push_back(FormOf(value, odd));
  MergeForwards(forms);
  for (Form& form : forms) form = WithRealNyquist(Balanced(form), state_.NyquistAxes());
  if (!balance_.IsOutdated()) return forms;
  parts_.clear();
  points_.clear();
  return ToModes(values);
}

Term Lowering::ToPoints(Term value) { return balance_(PointsOf(value)); }

Form Lowering::Balanced(Form form) {
  for (auto& [source, symbol] : form) symbol = balance_(symbol);
  return form;
}

Form Lowering::Conjugate(const Form& form) const {
  Form conjugate;
  for (const auto& [source, symbol] : form) {
    Term partner = source;
    if (source.Is(Op::kModes)) {
      partner = Modes(graph_, {FieldRefOf(source).buffer, fields_.stored[FieldRefOf(source).field].partner});
    }
    if (source.Is(Op::kColumnResult) && static_cast<ColumnJob>(source[0]->tag) == ColumnJob::kDerivative) {
      AddScaled(conjugate, ConjugateSymbol(symbol), AcrossWalls(Conjugate(ToForm(source[0][0]))));
      continue;
    }
    conjugate[partner] = ConjugateSymbol(symbol);
  }
  return conjugate;
}

Term Lowering::PointsOf(Term value) {
  if (const auto known = points_.find(value); known != points_.end()) return known->second;
  const ThreeParts& parts = ThreePartsOf(value);
  const Term linear = value->is_complex ? InverseOf(RealPart(parts.modes, false), parts.odd) +
                                              kI * InverseOf(RealPart(parts.modes, true), parts.odd)
                                        : InverseOf(parts.modes, parts.odd);
  return points_[value] = linear + parts.points + parts.uniform;
}

const Lowering::ThreeParts& Lowering::ThreePartsOf(Term value) {
  if (const auto known = parts_.find(value); known != parts_.end()) return known->second;
  return parts_[value] = Compute(value);
}

Lowering::ThreeParts Lowering::OfModes(Form modes, AxisMask odd) const {
  return {std::move(modes), odd, graph_.Constant(0), graph_.Constant(0)};
}

Lowering::ThreeParts Lowering::OfPoints(Term points) const { return {{}, 0, points, graph_.Constant(0)}; }

Lowering::ThreeParts Lowering::Compute(Term value) {
  if (value.IsUniform()) return {{}, 0, graph_.Constant(0), LowerUniform(value)};
  switch (value->op) {
    case Op::kField: {
      const int field = fields_.of_component.at(value->tag);
      const Term modes = Modes(graph_, {field < fields_.evolving ? buffer_ : 0, field});
      return OfModes(ToForm(modes), fields_.stored[field].odd);
    }
    case Op::kFilter:
    case Op::kDerivative: {
      const auto [symbol, operand, odd] = *AsMultiplication(value);
      if (value.Is(Op::kDerivative) && graph_.grid.IsChebyshev(DifferentiationOf(value).axis))
        return OfModes(AcrossWalls(FormOf(operand, odd)), odd);
      return OfModes(Scaled(LowerUniform(symbol), FormOf(operand, odd)), ParityOf(value).odd);
    }
    case Op::kRandom: return OfModes(ToForm(LowerRandom(value)), SineAxes(graph_.grid));
    case Op::kColumnResult: return OfColumnJob(value);
    case Op::kImpulse: return OfModes(ToForm(graph_.Constant(1)), 0);
    case Op::kConvolve: return OfPoints(LowerConvolution(value));
    case Op::kRe: return PartOf(value[0], false);
    case Op::kIm: return PartOf(value[0], true);
    case Op::kAdd: return Sum(value[0], value[1]);
    case Op::kMul: {
      if (!value[0].IsUniform()) return OfPoints(PointsOf(value[0]) * PointsOf(value[1]));
      const Term factor = LowerUniform(value[0]);
      const ThreeParts& parts = ThreePartsOf(value[1]);
      return {Scaled(factor, parts.modes), parts.odd, factor * parts.points, factor * parts.uniform};
    }
    case Op::kCall:
    case Op::kUserCall: {
      if (IsCall(value, "any_parity")) return ThreePartsOf(value[0]);
      std::vector<Term> arguments;
      for (const Term& argument : value->arguments) arguments.push_back(PointsOf(argument));
      return OfPoints(value.Is(Op::kCall) ? Apply(Functions()[value->tag].name, arguments)
                                          : UserCall(value->tag, arguments));
    }
    default: return OfPoints(value);
  }
}

Lowering::ThreeParts Lowering::Sum(Term a, Term b) {
  ThreeParts sum = ThreePartsOf(a);
  const ThreeParts& other = ThreePartsOf(b);
  if (sum.modes.empty()) sum.odd = other.odd;
  if (!other.modes.empty() && sum.odd != other.odd) return OfPoints(PointsOf(a) + PointsOf(b));
  AddScaled(sum.modes, graph_.Constant(1), other.modes);
  sum.points = sum.points + other.points;
  sum.uniform = sum.uniform + other.uniform;
  return sum;
}

Lowering::ThreeParts Lowering::PartOf(Term value, bool imaginary) {
  const ThreeParts& parts = ThreePartsOf(value);
  return OfModes(RealPart(parts.modes, imaginary), parts.odd);
}

/// The derivative along a Chebyshev axis. Factors that are constant along it stay outside.
Form Lowering::AcrossWalls(const Form& form) const {
  Form derivative;
  for (const auto& [source, symbol] : form) {
    const bool is_inside = symbol.Uses(UsesChebyshevMode(graph_));
    const Term result = ColumnResult(ColumnJob::kDerivative, {is_inside ? symbol * source : source}, 0, true);
    AddScaled(derivative, is_inside ? graph_.Constant(1) : symbol, ToForm(result));
  }
  return derivative;
}

Lowering::ThreeParts Lowering::OfColumnJob(const Term& result) {
  const Term& job = result[0];
  const auto kind = static_cast<ColumnJob>(job->tag);
  std::vector<Term> arguments = job->arguments;
  for (std::size_t i = 0; i < FieldArguments(job); ++i) {
    const AxisMask odd = ExpansionOf(job[kind == ColumnJob::kPoisson ? 0 : i], false);
    arguments[i] = ToTerm(graph_, WithRealNyquist(Balanced(FormOf(job[i], odd)), state_.NyquistAxes()));
  }
  return OfModes(ToForm(ColumnResult(kind, arguments, result->tag, true)), ParityOf(result).odd);
}

/// Also serves for symbols: only the reductions in them need lowering.
Term Lowering::LowerUniform(Term value) {
  return Substitute(value, [&](Term term) -> std::optional<Term> {
    if (!term.Uses(kUsesReduction)) return term;
    if (IsCall(term, "any_parity")) return LowerUniform(term[0]);
    if (!term.Is(Op::kReduce)) return std::nullopt;
    const auto kind = static_cast<ReduceKind>(term->tag);
    const Term points = ToPoints(term[0]);
    const std::optional<Term> sum = kind == ReduceKind::kMean ? MeanByParseval(points) : std::nullopt;
    return sum ? *sum : Reduce(kind, points);
  });
}

Term Lowering::LowerRandom(Term random) {
  const bool is_white = random->tag != 0;
  if (!step_) CheckNoWhiteNoise({random});
  std::array<int, 3> highest_mode{};
  for (int axis = 0; axis < state_.dimensions; ++axis)
    highest_mode.at(axis) = state_[axis].limit - (state_[axis].KeepsNyquist() ? 1 : 0);
  const Term spectrum = LowerUniform(random[1]);
  const Term noise =
      NoiseAmplitude(spectrum, highest_mode) * Noise(random[0], Factor(spectrum).rest, SineAxes(graph_.grid), is_white);
  return is_white ? noise / Apply("sqrt", {*step_}) : noise;
}

Term Lowering::LowerConvolution(Term convolution) {
  const auto open = static_cast<AxisMask>(convolution->tag);
  const Domain padded{{Space::kPadded, open}, ParityOf(convolution).odd};
  Term source = ToPoints(convolution[2]);
  const auto is_inverse = [](Term term) { return term.Is(Op::kInverse); };
  const auto is_opaque = [](Term term) { return term.Is(Op::kStored) || term.IsUniform(); };
  if (std::ranges::any_of(PostOrder({source}, is_opaque), is_inverse)) source = Stored(source, Space::kGrid);
  const Term volume = (1 << std::popcount(open)) * graph_.Number("volume", graph_.grid.Volume());
  const Term symbol = KernelSpectrum(volume * ToPoints(convolution[0]), convolution[1], open);
  return Stored(Inverse(symbol * Forward(source, padded), padded), padded.space);
}

Form Lowering::FormOf(Term value, AxisMask odd) {
  ThreeParts parts = ThreePartsOf(value);
  if (!parts.modes.empty() && parts.odd != odd) parts = OfPoints(PointsOf(value));
  if (odd == 0) {
    AddScaled(parts.modes, parts.uniform, ToForm(ZeroMode(graph_)));
  } else {
    parts.points = parts.points + parts.uniform;
  }
  for (const auto& [unit, part] : {std::pair(Complex(1), Re(parts.points)), std::pair(kI, Im(parts.points))}) {
    if (part.Is(0.0)) continue;
    const auto [factor, rest] = TakeRealFactor(balance_(part));
    AddScaled(parts.modes, unit * factor, ToForm(Forward(rest, {.odd = odd})));
  }
  return parts.modes;
}

Form Lowering::RealPart(const Form& form, bool imaginary) const {
  const Complex half = imaginary ? -0.5 * kI : 0.5;
  Form part = Scaled(graph_.Constant(half), form);
  AddScaled(part, graph_.Constant(std::conj(half)), Conjugate(form));
  return part;
}

Term Lowering::InverseOf(Form form, AxisMask odd) {
  std::vector<Form> merged = {std::move(form)};
  MergeForwards(merged);
  form = WithRealNyquist(Balanced(merged.front()), MakeBand(graph_.grid, Space::kGrid).NyquistAxes());
  if (form.empty()) return graph_.Constant(0);
  const auto [factor, rest] = TakeRealFactor(ToTerm(graph_, form));
  // An intermediate keeps all modes, so with no symbol between them the two transforms cancel.
  if (rest.Is(Op::kForward)) return factor * rest[0];
  return factor * Inverse(rest, {.odd = odd});
}

/// The Nyquist mode stands for both signs of its wavenumber, so it takes only the even part of a symbol.
Form Lowering::WithRealNyquist(const Form& form, AxisMask forward_axes) const {
  Form result;
  for (auto [source, symbol] : form) {
    const AxisMask axes = source.Is(Op::kForward) ? forward_axes : state_.NyquistAxes();
    for (int axis = 0; axis < state_.dimensions; ++axis) {
      const Term reflected = (axes >> axis & 1) != 0 ? Reflect(symbol, 1U << axis) : symbol;
      if (reflected == symbol) continue;
      symbol = 0.5 * (symbol + reflected) + BelowNyquist(graph_, state_, axis) * (0.5 * (symbol - reflected));
    }
    result[source] = symbol;
  }
  return result;
}

Task OutputTask(Lowering& lowering, const std::vector<Term>& values, int first_array) {
  Task task;
  for (const Term& value : values) {
    CheckRealValue(value);
    task.outputs.emplace_back(first_array++, lowering.ToPoints(value));
  }
  return task;
}

}  // namespace nablacl::spectral
