#include "expr/language/builtins.hpp"

#include <fmt/format.h>

#include "expr/graph/algebra.hpp"
#include "expr/graph/functions.hpp"
#include "expr/language/operands.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"
#include "nablacl/expr/calculus.hpp"

namespace nablacl {
namespace {

using Arguments = std::vector<Expr>;

struct Operator {
  std::string_view name;
  std::size_t arity;
  Expr (*apply)(const Arguments&);
};

template <Expr (*kFunction)(const Expr&)>
constexpr Operator Unary(std::string_view name) {
  return {name, 1, [](const Arguments& a) { return kFunction(a[0]); }};
}

template <Expr (*kFunction)(const Expr&, const Expr&)>
constexpr Operator Binary(std::string_view name) {
  return {name, 2, [](const Arguments& a) { return kFunction(a[0], a[1]); }};
}

int WholeNumberOf(const Expr& value, std::string_view user) {
  const std::complex<double> number = value.Value();
  if (number != std::rint(number.real()) || std::abs(number) > 1e9)
    throw InputError(fmt::format("{} takes a whole number", user));
  if (expr::Varies(expr::TermsOf(value)))
    throw InputError(fmt::format("{} takes a whole number that is the same for all members", user));
  return static_cast<int>(expr::GraphOf(value)->Freeze(expr::TermsOf(Re(value)).front()));
}

// clang-format off
constexpr Operator kOperators[] = {
    Unary<Abs>("abs"), Unary<Re>("re"), Unary<Im>("im"), Unary<Conj>("conj"), Binary<Pow>("pow"),
    Unary<Dx>("dx"), Unary<Dy>("dy"), Unary<Dz>("dz"), Unary<Grad>("grad"), Unary<Div>("div"), Unary<Curl>("curl"),
    Unary<Lap>("lap"), Unary<InvLap>("inv_lap"), Unary<InvLapFree>("inv_lap_free"), Unary<Project>("project"),
    Binary<Dot>("dot"), Binary<Cross>("cross"), Binary<Advect>("advect"), Binary<Multiplier>("multiplier"),
    Binary<Convolve>("convolve"), Binary<PeriodicConvolve>("periodic_convolve"), Unary<AnyParity>("any_parity"),
    Binary<Random>("random"), Binary<WhiteNoise>("white_noise"), Unary<Mean>("mean"), Unary<Integral>("integral"),
    Unary<Min>("min"), Unary<Max>("max"),
    Binary<Outer>("outer"), Unary<Transpose>("transpose"), Unary<Trace>("trace"), Unary<Det>("det"),
    Unary<Inverse>("inverse"), Binary<Solve>("solve"), Unary<WallValue>("value"), Unary<WallSlope>("slope"),
    Unary<AtLowerWall>("lower"), Unary<AtUpperWall>("upper"),
    {"identity", 1, [](const Arguments& a) { return Identity(WholeNumberOf(a[0], "identity")); }},
    {"where", 3, [](const Arguments& a) { return Where(a[0], a[1], a[2]); }},
    {"sech", 1, [](const Arguments& a) { return 1 / Cosh(a[0]); }},
    {"ln", 1, [](const Arguments& a) { return Log(a[0]); }},
    {"arg", 1, [](const Arguments& a) { return Call("atan2", {Im(a[0]), Re(a[0])}); }},
};
// clang-format on

/// The arguments after the first.
std::vector<int> AxesAmong(const Arguments& arguments, std::string_view function) {
  std::vector<int> axes;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const expr::Term axis = expr::TermsOf(arguments[i]).front();
    if (!arguments[i].IsScalar() || !axis.Is(expr::Op::kCoordinate)) {
      throw InputError(fmt::format("after its {0}, {1} takes {2}: {1}(f, x, y)",
                                   function == "inv_lap_free" ? "source" : "argument", function,
                                   function == "inv_lap_free" ? "the open axes" : "axes"));
    }
    axes.push_back(axis->tag);
  }
  return axes;
}

}  // namespace

std::vector<std::string> expr::BuiltinFunctionNames() {
  std::vector<std::string> names;
  for (const Operator& entry : kOperators) names.emplace_back(entry.name);
  for (const Function& function : Functions()) {
    if (function.in_language && function.name != "pow") names.emplace_back(function.name);
  }
  return names;
}

void expr::CheckArity(std::string_view function, std::size_t arity, std::size_t given) {
  if (given == arity) return;
  throw InputError(fmt::format("{} takes {} argument{}, not {}", function, arity, arity == 1 ? "" : "s", given));
}

Expr Call(std::string_view function, const std::vector<Expr>& arguments) {
  if (arguments.size() == 2 && (function == "min" || function == "max")) {
    for (const Expr& argument : arguments) expr::ScalarOf(argument, function);
    const std::string_view pointwise = function == "min" ? "smaller" : "larger";
    return expr::MapComponents(arguments, [&](const expr::Terms& terms) { return Apply(pointwise, terms); });
  }
  if (function == "inv_lap" && arguments.size() == 3) return InvLap(arguments[0], arguments[1], arguments[2]);
  if (arguments.size() > 1) {
    if (function == "inv_lap_free") return InvLapFree(arguments[0], AxesAmong(arguments, function));
    if (function == "mean") return Mean(arguments[0], AxesAmong(arguments, function));
    if (function == "integral") return Integral(arguments[0], AxesAmong(arguments, function));
  }
  for (const Operator& entry : kOperators) {
    if (entry.name != function) continue;
    expr::CheckArity(function, entry.arity, arguments.size());
    return entry.apply(arguments);
  }
  for (const expr::Function& entry : expr::Functions()) {
    if (entry.name != function || !entry.in_language) continue;
    expr::CheckArity(function, entry.arity, arguments.size());
    for (const Expr& argument : arguments) expr::ScalarOf(argument, function);
    return expr::MapComponents(arguments, [&](const expr::Terms& terms) { return Apply(function, terms); });
  }
  throw InputError(
      fmt::format("unknown function '{}'; {}", function, SuggestName(function, expr::BuiltinFunctionNames())));
}

}  // namespace nablacl
