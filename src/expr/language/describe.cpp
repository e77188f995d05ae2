#include "expr/language/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "expr/graph/algebra.hpp"
#include "expr/graph/functions.hpp"
#include "expr/language/notation.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::expr {
namespace {

using notation::Binding;
using notation::Rank;
using notation::Single;
using notation::Sum;

constexpr std::size_t kLongest = 600;  // characters

std::string FunctionName(Term term) {
  constexpr std::array kReductions = {"mean", "min", "max"};
  static const std::map<std::string_view, std::string_view> typed = {
      {"choose", "where"}, {"fabs", "abs"}, {"smaller", "min"}, {"larger", "max"}};
  switch (term->op) {
    case Op::kCall: {
      const std::string_view name = Functions()[term->tag].name;
      return std::string(typed.contains(name) ? typed.at(name) : name);
    }
    case Op::kUserCall: return term->graph->functions[term->tag].name;
    case Op::kReduce: return kReductions.at(term->tag);
    case Op::kInverse: return "ifft";
    case Op::kNoise: return "noise";
    case Op::kModeSum: return "sum_of_modes";
    case Op::kArray: return "samples";
    case Op::kGreen: return "green";
    case Op::kPointTable: return "weight";
    case Op::kColumnJob:
      return term->tag == 0   ? std::string{'d', AxisName(term->graph->grid.Dimensions() - 1)}
             : term->tag == 1 ? "project"
                              : "inv_lap";
    default: return "";
  }
}

/// The stepper's own dt gets a # if the user has one too.
std::string ParameterName(Term term) {
  const Graph& graph = *term->graph;
  const std::string& name = graph.parameters[term->tag].name;
  const bool is_taken = std::ranges::count(graph.parameters, name, &ParameterInfo::name) > 1 ||
                        std::ranges::count(graph.components, name, &ComponentInfo::name) > 0;
  return term.Uses(kUsesClock) && is_taken ? '#' + name : name;
}

/// Whether it is the where(a <= b, b <= a, 0) that == builds.
bool IsEquality(Term term) {
  return IsCall(term, "choose") && IsCall(term[0], "is_at_most") && IsCall(term[1], "is_at_most") && term[2].Is(0.0) &&
         term[0][0] == term[1][1] && term[0][1] == term[1][0];
}

class Describer {
 public:
  Describer(Term root, const std::function<std::string(Term)>& name_of)
      : name_of_(name_of), k2_(root->graph->SquaredWavenumber()) {
    const auto is_named = [](Term term) { return term.Is(Op::kModes) || term.Is(Op::kForward); };
    for (const Term& term : PostOrder({root}, is_named)) known_[term] = Shortened(term, Convert(term));
  }

  std::string Text(Term term, Binding least = Binding::kComparison) const { return Write(known_.at(term), least); }

 private:
  static Sum K(double power) { return Single({.text = "k", .rank = Rank::kCoordinate, .power = power}); }

  /// Shared terms can make a text exponentially long. Only its start is shown in the end, so the rest need not be kept.
  static Sum Shortened(Term term, const Sum& sum) {
    constexpr std::size_t kMostBytes = 8 * kLongest;
    notation::Factor whole = Write(sum);
    if (whole.text.size() <= kMostBytes) return sum;
    // The node's number keeps two texts that start alike from counting as the same.
    return Single({whole.text.substr(0, kMostBytes) + std::to_string(term->id), whole.rank, whole.binding});
  }

  Rank RankOf(Term term) const {
    if (term.IsUniform()) return Rank::kUniform;
    Rank rank = term.Is(Op::kInverse) || term.Is(Op::kNoise) ? Rank::kTransform : Rank::kFormula;
    for (const Term& argument : term->arguments) rank = std::max(rank, Write(known_.at(argument)).rank);
    return rank;
  }

  Sum Call(Term term, const std::vector<std::string>& arguments) const {
    return Single({fmt::format("{}({})", FunctionName(term), fmt::join(arguments, ", ")), RankOf(term)});
  }

  Sum Call(Term term) const {
    std::vector<std::string> arguments;
    for (const Term& argument : term->arguments) arguments.push_back(Text(argument));
    return Call(term, arguments);
  }

  /// What varies stands on the left: k > 2, not 2 < k.
  Sum Compare(Term term, Term a, Term b, std::string_view sign, std::string_view mirrored) const {
    const bool swaps = (a.IsUniform() && !b.IsUniform()) || a.Is(Op::kConstant);
    const std::string text = fmt::format("{} {} {}", Text(swaps ? b : a, Binding::kSum), swaps ? mirrored : sign,
                                         Text(swaps ? a : b, Binding::kSum));
    return Single({text, RankOf(term), Binding::kComparison});
  }

  Sum Where(Term term) const {
    const bool negates = term[1].Is(0.0) && term[2].Is(1.0);
    if (IsEquality(term)) return Compare(term, term[0][0], term[0][1], "==", "==");
    if (negates && IsEquality(term[0])) return Compare(term, term[0][0][0], term[0][0][1], "!=", "!=");
    if (term[0] != k2_) return Call(term);
    if (negates) return Single({"k == 0", Rank::kFormula, Binding::kComparison});
    // The language drops the mean at a pole by itself, so the guard of one would only be clutter.
    const bool divides = Contains({term[1]}, [](Term part) { return IsCall(part, "reciprocal"); });
    if (divides && term[2].Is(0.0)) return known_.at(term[1]);
    return Call(term, {"k > 0", Text(term[1]), Text(term[2])});
  }

  Sum Power(Term term) const {
    const Term base = term[0], exponent = term[1];
    const bool is_k = IsCall(base, "sqrt") && base[0] == k2_;
    if (exponent.Is(Op::kConstant)) {
      const double power = exponent->value.real();
      return is_k || base == k2_ ? K(is_k ? power : 2 * power) : Raise(known_.at(base), power);
    }
    return Single({Text(base, Binding::kAtom) + '^' + Text(exponent, Binding::kAtom), RankOf(term), Binding::kPower});
  }

  Sum Function(Term term) const {
    if (IsCall(term, "reciprocal")) return Raise(known_.at(term[0]), -1);
    if (IsCall(term, "pow")) return Power(term);
    if (IsCall(term, "choose")) return Where(term);
    if (IsCall(term, "is_less")) return Compare(term, term[0], term[1], "<", ">");
    if (IsCall(term, "is_at_most")) return Compare(term, term[0], term[1], "<=", ">=");
    if (IsCall(term, "sqrt") && term[0] == k2_) return K(1);
    if (IsCall(term, "modulus")) return Modulus(term);
    return Call(term);
  }

  /// abs(psi) where the parts make up a complex value, and else abs([a, b]).
  Sum Modulus(Term term) const {
    Sum square;
    std::vector<std::string> parts;
    for (const Term& part : term->arguments) {
      if (part.Is(0.0)) continue;
      square = Add(square, Multiply(known_.at(part), known_.at(part)));
      parts.push_back(Text(part));
    }
    return Single(
        {IsSquaredModulus(square) ? square[0].factors[0].text : fmt::format("abs([{}])", fmt::join(parts, ", ")),
         RankOf(term)});
  }

  static bool IsSquaredModulus(const Sum& sum) {
    if (sum.size() != 1 || sum[0].number != 1.0 || sum[0].factors.size() != 1) return false;
    const notation::Factor& factor = sum[0].factors[0];
    return factor.power == 2 && factor.binding == Binding::kAtom && factor.text.starts_with("abs(");
  }

  /// A field has one name, for its modes and for its values at the points.
  Sum Inverse(Term term) const {
    const Sum& modes = known_.at(term[0]);
    const bool is_field = modes.size() == 1 && modes[0].factors.size() == 1 &&
                          modes[0].factors[0].rank == Rank::kField && modes[0].factors[0].binding == Binding::kAtom &&
                          !term[0].Uses(kUsesK);
    return is_field ? modes : Call(term);
  }

  Sum Convert(Term term) const {
    if (term == k2_ && term.Is(Op::kAdd)) return K(2);
    switch (term->op) {
      case Op::kConstant: return term.Is(0.0) ? Sum() : Sum{{term->value}};
      case Op::kParameter:
        return IsNumber(term) ? Sum{{term->graph->stated.Get(term->tag)}}
                              : Single({ParameterName(term), Rank::kParameter});
      case Op::kNoise: return Call(term, {Text(term[0])});
      case Op::kCoordinate: return Single({{AxisName(term->tag)}, Rank::kCoordinate});
      case Op::kWavenumber: return Single({{'k', AxisName(term->tag)}, Rank::kCoordinate});
      case Op::kModes: return Single({name_of_(term), Rank::kField});
      case Op::kForward: return Single({name_of_(term), Rank::kTransform});
      case Op::kInverse: return Inverse(term);
      case Op::kColumnResult:
      case Op::kStored: return known_.at(term[0]);
      case Op::kAdd: return Add(known_.at(term[0]), known_.at(term[1]));
      case Op::kMul: return Multiply(known_.at(term[0]), known_.at(term[1]));
      case Op::kRe:
      case Op::kIm: return PartOf(known_.at(term[0]), term.Is(Op::kIm));
      case Op::kCall: return Function(term);
      default: return Call(term);
    }
  }

  const std::function<std::string(Term)>& name_of_;
  Term k2_;
  TermMap<Sum> known_;
};

}  // namespace

std::string Describe(Term term, const std::function<std::string(Term)>& name_of) {
  const std::string text = Describer(term, name_of).Text(term);
  const std::vector<std::string_view> characters = Characters(text);
  return characters.size() > kLongest ? text.substr(0, characters[kLongest].data() - text.data()) + "..." : text;
}

}  // namespace nablacl::expr
