#include "nablacl/expr/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numbers>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/builtins.hpp"
#include "expr/language/operands.hpp"
#include "expr/language/parameters.hpp"
#include "expr/language/spelling.hpp"
#include "expr/language/syntax.hpp"
#include "nablacl/core/text.hpp"
#include "nablacl/expr/tensor.hpp"

namespace nablacl {

using expr::PlainSpelling;
using expr::Term;
using expr::Token;

namespace {

constexpr std::array<std::string_view, 10> kBuiltinValues = {"x", "y", "z", "t", "pi", "i", "kx", "ky", "kz", "k"};
/// Built in, unless the user has given the name to something else.
constexpr auto kYieldingNames =
    std::to_array<std::string_view>({"π", "ln", "outer", "transpose", "trace", "det", "inverse", "solve", "identity",
                                     "value", "slope", "lower", "upper"});

/// Unwinds the calls of definitions that wait for each other, before they exhaust the stack.
struct Postponed {};

bool IsBuiltinFunction(const std::string& name) { return std::ranges::count(expr::BuiltinFunctionNames(), name) > 0; }

std::optional<int> AxisNamed(std::string_view name) {
  if (name.size() != 1 || name[0] < 'x' || name[0] > 'z') return std::nullopt;
  return name[0] - 'x';
}

void CheckAxis(const Grid& grid, int axis) {
  if (grid.Dimensions() == 0) throw InputError("a constant is needed here, so no coordinates or wavenumbers");
  expr::CheckHasAxis(grid, axis);
}

double NumberOf(const std::string& text) {
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) {
    throw InputError("the number is beyond the range of double precision");
  }
  return value;
}

Expr ApplyOperator(std::string_view symbol, const Expr& a, const Expr& b) {
  if (symbol == "+") return a + b;
  if (symbol == "-") return a - b;
  if (symbol == "*") return a * b;
  if (symbol == "/") return a / b;
  if (symbol == "<") return a < b;
  if (symbol == ">") return a > b;
  if (symbol == "<=") return a <= b;
  if (symbol == ">=") return a >= b;
  if (symbol == "==") return a == b;
  if (symbol == "!=") return a != b;
  return Pow(a, b);
}

/// In 2-D a scalar may stand for a vector along z, so u × ω need not be u*ω.
void CheckCross(const Expr& a, const Expr& b) {
  const Expr& scalar = a.IsVector() ? b : a;
  if (a.IsVector() != b.IsVector() && expr::GraphOf(scalar)->grid.Dimensions() == 2 &&
      !expr::TermsOf(scalar).front().Is(expr::Op::kConstant)) {
    throw InputError("in 2-D, '×' between a scalar and a vector has two meanings; write * or cross(a, b)");
  }
}

/// "x", "xy", or with indices that count from 1, "4" and "14".
Expr ComponentNamed(Expr value, const std::string& name) {
  if (name.find_first_not_of("xyz12345678") != std::string::npos || name.size() > std::max(value.Shape().size(), 1UZ)) {
    throw InputError(fmt::format("unknown component '{}'; {}", name,
                                 value.IsTensor() ? "tensors have xx, xy and so on" : "vectors have x, y and z"));
  }
  for (const char index : name) {
    if (index < 'x' && !value.IsScalar() && index - '0' > value.Shape()[0])
      throw InputError(fmt::format("{} has no component {}", expr::RankOf(value), index));
    value = value[index - (index < 'x' ? '1' : 'x')];
  }
  return value;
}

void CheckIsName(const std::string& name) {
  const std::string plain = PlainSpelling(name);
  if (expr::IsIdentifier(plain)) return;
  const std::vector<std::string_view> characters = Characters(name);
  const auto odd = std::ranges::find_if_not(
      characters, [](std::string_view character) { return expr::IsIdentifier('_' + PlainSpelling(character)); });
  throw InputError(fmt::format("'{}' is not a name{}: use Latin or Greek letters, digits and _, and no digit first",
                               name, odd == characters.end() ? "" : ", for it holds " + expr::NameOfCharacter(*odd)));
}

}  // namespace

Scope::Scope(const Grid& grid, std::size_t members) : graph_(std::make_shared<expr::Graph>(grid, members)) {}

const Grid& Scope::GetGrid() const { return graph_->grid; }

Expr Scope::Coordinate(int axis) const {
  CheckAxis(GetGrid(), axis);
  return ToExpr(graph_, {graph_->Coordinate(axis)}, false);
}

Expr Scope::Time() const { return ToExpr(graph_, {graph_->Time()}, false); }

Expr Scope::Wavenumber(int axis) const {
  CheckAxis(GetGrid(), axis);
  return ToExpr(graph_, {graph_->Wavenumber(axis)}, false);
}

Expr Scope::K() const {
  CheckAxis(GetGrid(), 0);
  return Sqrt(ToExpr(graph_, {graph_->SquaredWavenumber()}, false));
}

Expr Scope::Parameter(const std::string& name, std::complex<double> value) { return ParameterOfMembers(name, {value}); }

Expr Scope::ParameterOfMembers(const std::string& name, const std::vector<std::complex<double>>& values) {
  CheckNewName(name);
  const bool is_complex = std::ranges::any_of(values, [](expr::Complex value) { return value.imag() != 0; });
  std::vector<int>& parts = graph_->named_parameters[PlainSpelling(name)] = {};
  const auto add = [&](const std::string& label) {
    const Term part = graph_->AddParameter(label, values.size() > 1);
    parts.push_back(part->tag);
    return part;
  };
  Term term = add(is_complex ? "re(" + name + ")" : name);
  if (is_complex) term = term + expr::kI * add("im(" + name + ")");
  expr::SetParameter(*graph_, name, values, graph_->stated);
  return Define(name, ToExpr(graph_, {term}, false));
}

Expr Scope::CountMembers(std::size_t first) {
  std::vector<double> numbers(graph_->stated.Members());
  for (double& number : numbers) number = static_cast<double>(first++);
  const Term member = graph_->AddParameter("member", numbers.size() > 1);
  graph_->stated.Set(member->tag, numbers);
  return member_number_.emplace(ToExpr(graph_, {member}, false));
}

void Scope::SetParameter(const std::string& name, std::complex<double> value) {
  expr::SetParameter(*graph_, name, {&value, 1}, graph_->stated);
}

void Scope::CheckNewName(const std::string& typed) const {
  CheckIsName(typed);
  const std::string name = PlainSpelling(typed);
  const bool is_builtin = std::ranges::count(kBuiltinValues, name) > 0 || IsBuiltinFunction(name);
  if (is_builtin && std::ranges::count(kYieldingNames, name) == 0) {
    throw InputError(fmt::format("'{}' would hide the built-in of that name; choose another", name));
  }
  const bool awaited = !being_defined_.empty() && being_defined_.back() == name;
  if (values_.contains(name) || functions_.contains(name) || (declarations_.contains(name) && !awaited)) {
    throw InputError(fmt::format("'{}' is defined twice", name));
  }
}

Expr Scope::Adopt(const Expr& value) const { return MoveTo(graph_, value); }

Expr Scope::Define(const std::string& name, const Expr& value) {
  CheckNewName(name);
  return values_[PlainSpelling(name)] = Adopt(value);
}

void Scope::Declare(const SourceText& name, std::function<void()> define) {
  At(name, 0, [&] { CheckNewName(name.text); });
  declared_order_.push_back(PlainSpelling(name.text));
  declarations_.emplace(declared_order_.back(), Declaration{name, std::move(define)});
}

void Scope::DefineDeclared() {
  for (const std::string& name : declared_order_) Lookup(name);
}

Scope::Function Scope::DefineFunction(const std::string& name, int arity, const std::string& source) {
  CheckNewName(name);
  if (Characters(name).size() != name.size()) {
    throw InputError(fmt::format("'{}' cannot name a function in OpenCL C; use Latin letters, digits and _", name));
  }
  if (arity < 1) throw InputError("a function takes at least one argument");
  const int index = static_cast<int>(graph_->functions.size());
  graph_->functions.push_back({name, arity, source});
  return functions_[name] = [graph = graph_, name, arity, index](std::vector<Expr> arguments) {
    expr::CheckArity(name, arity, arguments.size());
    for (Expr& argument : arguments) {
      argument = MoveTo(graph, argument);
      if (!argument.IsScalar() || argument.IsComplex()) throw InputError(name + " takes real scalars");
    }
    return expr::MapComponents(arguments, [&](const expr::Terms& terms) { return UserCall(index, terms); });
  };
}

Expr Scope::Lookup(const std::string& name) {
  if (const auto axis = AxisNamed(name)) return Coordinate(*axis);
  if (const auto axis = AxisNamed(name.substr(1)); axis && name[0] == 'k') return Wavenumber(*axis);
  if (name == "k") return K();
  if (name == "t") return Time();
  if (name == "pi") return Adopt(std::numbers::pi);
  if (name == "i") return Adopt(expr::kI);
  if (const auto value = values_.find(name); value != values_.end()) return value->second;
  if (!declarations_.contains(name)) {
    if (name == "π") return Lookup("pi");
    if (name == "member" && member_number_) return *member_number_;
    if (name == "member")
      throw InputError("unknown name 'member'; it has a value only where members of an ensemble can differ");
    if (name == "identity" && GetGrid().Dimensions() > 0 && !functions_.contains(name))
      return Adopt(Identity(GetGrid().Dimensions()));
    if (IsBuiltinFunction(name) || functions_.contains(name)) {
      throw InputError(fmt::format("'{0}' is a function; write {0}(...)", name));
    }
    std::vector<std::string> known = declared_order_;
    for (const auto& value : values_) {
      if (!declarations_.contains(value.first)) known.push_back(value.first);
    }
    known.insert(known.end(), kBuiltinValues.begin(), kBuiltinValues.end());
    throw InputError(fmt::format("unknown name '{}'; {}", name, SuggestName(name, known)));
  }
  DefineNow(name);
  return values_.at(name);
}

void Scope::DefineNow(const std::string& name) {
  constexpr std::size_t kDeepestCalls = 100;
  if (const auto start = std::ranges::find(being_defined_, name); start != being_defined_.end()) {
    throw InputError(
        fmt::format("circular definition: {} -> {}", fmt::join(start, being_defined_.end(), " -> "), name));
  }
  being_defined_.push_back(name);
  if (being_defined_.size() % kDeepestCalls == 0) throw Postponed();
  if (being_defined_.size() > 1) return DefineInnermost();
  const std::shared_ptr<void> forget(nullptr, [&](void*) { being_defined_.clear(); });
  while (!being_defined_.empty()) {
    try {
      DefineInnermost();
    } catch (const Postponed&) {
      // The unfinished names are still listed, and are taken up again from the last one back.
    }
  }
}

void Scope::DefineInnermost() {
  const Declaration& declaration = declarations_.at(being_defined_.back());
  At(declaration.name, 0, declaration.define);
  being_defined_.pop_back();
}

Expr Scope::CallFunction(const std::string& name, const std::vector<Expr>& arguments) const {
  if (const auto function = functions_.find(name); function != functions_.end()) return function->second(arguments);
  const bool is_value = values_.contains(name) || declarations_.contains(name) ||
                        std::ranges::count(kBuiltinValues, name) > 0 || name == "π";
  if (is_value && !IsBuiltinFunction(name)) {
    throw InputError(fmt::format("'{}' is not a function; is a * missing?", name));
  }
  return Call(name, arguments);
}

Expr Scope::Parse(const SourceText& source) {
  std::vector<Expr> stack;
  for (const Token& token : expr::ParseSyntax(source)) {
    const auto first = stack.end() - static_cast<std::ptrdiff_t>(token.operands);
    const std::vector<Expr> operands(first, stack.end());
    stack.erase(first, stack.end());
    stack.push_back(At(source, token.offset, [&]() -> Expr {
      switch (token.kind) {
        case Token::Kind::kNumber: return ToExpr(graph_, {graph_->Constant(NumberOf(token.text))}, false);
        case Token::Kind::kName: return Lookup(token.text);
        case Token::Kind::kCall: return CallFunction(token.text, operands);
        case Token::Kind::kVector: return Vector(operands);
        case Token::Kind::kNegate: return -operands[0];
        case Token::Kind::kOperator:
          if (std::string_view(source.text).substr(token.offset).starts_with("×")) CheckCross(operands[0], operands[1]);
          return ApplyOperator(token.text, operands[0], operands[1]);
        case Token::Kind::kComponent: break;
      }
      return ComponentNamed(operands[0], token.text);
    }));
  }
  return stack.back();
}

}  // namespace nablacl
