#include "expr/describe.hpp"

#include <fmt/format.h>

#include <array>

#include "expr/algebra.hpp"
#include "expr/functions.hpp"

namespace nablacl::expr {
namespace {

std::string Number(Complex c) {
  if (c.imag() == 0) return fmt::format("{:g}", c.real());
  if (c.real() != 0) return fmt::format("({:g} + {:g}*i)", c.real(), c.imag());
  return c == kI ? "i" : c == -kI ? "-i" : fmt::format("{:g}*i", c.imag());
}

std::string FunctionName(Term term) {
  constexpr std::array kReductions = {"mean", "min", "max"};
  switch (term->op) {
    case Op::kCall: return IsCall(term, "choose") ? "where" : std::string(Functions()[term->tag].name);
    case Op::kUserCall: return term->graph->functions[term->tag].name;
    case Op::kReduce: return kReductions.at(term->tag);
    case Op::kRe: return "re";
    case Op::kIm: return "im";
    case Op::kNoise: return "noise";
    case Op::kModeSum: return "sum_of_modes";
    default: return "";
  }
}

std::string Text(Term term, const TermMap<std::string>& known, const std::function<std::string(Term)>& name_of) {
  const auto factor = [&](Term a) {
    return a.Is(Op::kAdd) && known.at(a) != "k^2" ? "(" + known.at(a) + ")" : known.at(a);
  };
  switch (term->op) {
    case Op::kConstant: return Number(term->value);
    case Op::kParameter: return term->graph->parameters[term->tag].name;
    case Op::kCoordinate: return {AxisName(term->tag)};
    case Op::kWavenumber: return {'k', AxisName(term->tag)};
    case Op::kArray: return "samples";
    case Op::kModes:
    case Op::kForward: return name_of(term);
    case Op::kInverse: return term[0].Is(Op::kModes) ? known.at(term[0]) : "ifft(" + known.at(term[0]) + ")";
    case Op::kMul:
      if (IsCall(term[1], "reciprocal")) return factor(term[0]) + known.at(term[1]).substr(1);
      if (term[0] == term[1] && !term[0].Is(Op::kMul)) return factor(term[0]) + "^2";
      return (term[0].Is(-1.0) ? "-" : factor(term[0]) + "*") + factor(term[1]);
    case Op::kAdd: {
      const std::string& second = known.at(term[1]);
      return known.at(term[0]) + (second.starts_with('-') ? " - " + second.substr(1) : " + " + second);
    }
    default: break;
  }
  if (IsCall(term, "reciprocal"))
    return "1/" + (term[0].Is(Op::kMul) ? "(" + known.at(term[0]) + ")" : factor(term[0]));
  // The guard of a pole at k = 0 would only be clutter.
  if (IsCall(term, "choose") && term[0] == term->graph->SquaredWavenumber() && term[2].Is(0.0))
    return "(" + known.at(term[1]) + ")";
  std::vector<std::string> arguments;
  for (const Term argument : term->arguments) arguments.push_back(known.at(argument));
  return fmt::format("{}({})", FunctionName(term), fmt::join(arguments, ", "));
}

}  // namespace

std::string Describe(Term term, const std::function<std::string(Term)>& name_of) {
  constexpr std::size_t kLongest = 600;
  TermMap<std::string> known;
  const Term k2 = term->graph->SquaredWavenumber();
  for (const Term part : PostOrder({term})) {
    std::string text = Text(part, known, name_of);
    if (part == k2 && !part.Is(Op::kMul)) text = "k^2";
    known[part] = text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
  }
  return known.at(term);
}

}  // namespace nablacl::expr
