#include "expr/syntax.hpp"

#include <fmt/format.h>

#include <tao/pegtl.hpp>

namespace nablacl::expr {
namespace {

namespace peg = tao::pegtl;
using Kind = Token::Kind;

// Each choice is settled by its first character, so no action ever has to be undone.
// clang-format off
struct Blank : peg::star<peg::space> {};
template <char kCharacter> struct Mark : peg::seq<peg::one<kCharacter>, Blank> {};
struct Expression;
struct Unary;

struct Digits : peg::plus<peg::digit> {};
struct Mantissa : peg::sor<peg::seq<Digits, peg::opt<peg::one<'.'>, peg::opt<Digits>>>, peg::seq<peg::one<'.'>, Digits>> {};
struct Number : peg::seq<Mantissa, peg::opt<peg::one<'e', 'E'>, peg::opt<peg::one<'+', '-'>>, Digits>> {};
struct Name : peg::identifier {};
struct CloseParenthesis : Mark<')'> {};
struct CloseBracket : Mark<']'> {};
struct Item : peg::seq<Expression> {};
struct Items : peg::list<Item, Mark<','>> {};
struct Callee : peg::seq<peg::at<peg::identifier, Blank, peg::one<'('>>, peg::identifier> {};
struct Call : peg::seq<Callee, Blank, Mark<'('>, peg::sor<CloseParenthesis, peg::seq<Items, peg::must<CloseParenthesis>>>> {};
struct OpenVector : peg::one<'['> {};
struct List : peg::seq<OpenVector, Blank, Items, peg::must<CloseBracket>> {};
struct Group : peg::seq<Mark<'('>, Expression, peg::must<CloseParenthesis>> {};
struct Primary : peg::sor<Number, Call, Name, Group, List> {};
struct Component : peg::identifier {};
struct Postfix : peg::seq<peg::must<Primary>, peg::star<peg::one<'.'>, peg::must<Component>>, Blank> {};

template <class Symbol> struct Infix : Symbol {};
template <class Symbol, class Operand> struct Operation : peg::seq<Infix<Symbol>, Blank, Operand> {};
struct Power : peg::seq<Postfix, peg::opt<Operation<peg::sor<peg::one<'^'>, peg::two<'*'>>, Unary>>> {};
struct Negation : peg::seq<Mark<'-'>, Unary> {};
struct Unary : peg::sor<Negation, peg::seq<Mark<'+'>, Unary>, Power> {};
struct Product : peg::seq<Unary, peg::star<Operation<peg::one<'*', '/'>, Unary>>> {};
struct Sum : peg::seq<Product, peg::star<Operation<peg::one<'+', '-'>, Product>>> {};
struct Expression : peg::seq<Sum, peg::opt<Operation<peg::seq<peg::one<'<', '>'>, peg::opt<peg::one<'='>>>, Sum>>> {};
struct Whole : peg::seq<Blank, Expression, peg::must<peg::eof>> {};
// clang-format on

struct State {
  const SourceText& source;
  std::vector<Token> output;
  std::vector<Token> open;  // operators, calls and vectors whose operands are still being read
  int nesting = 0;

  template <class Input>
  Token TokenOf(Kind kind, const Input& in, std::size_t operands) const {
    return {kind, in.string(), static_cast<std::size_t>(in.begin() - source.text.data()), operands};
  }
};

template <Kind kKind, std::size_t kOperands>
struct Emit {
  template <class Input>
  static void apply(const Input& in, State& state) {
    state.output.push_back(state.TokenOf(kKind, in, kOperands));
  }
};

template <Kind kKind, std::size_t kOperands>
struct Open {
  template <class Input>
  static void apply(const Input& in, State& state) {
    state.open.push_back(state.TokenOf(kKind, in, kOperands));
  }
};

struct Close {
  static void apply0(State& state) {
    state.output.push_back(std::move(state.open.back()));
    state.open.pop_back();
  }
};

// clang-format off
template <class Rule> struct Action : peg::nothing<Rule> {};
template <> struct Action<Number> : Emit<Kind::kNumber, 0> {};
template <> struct Action<Name> : Emit<Kind::kName, 0> {};
template <> struct Action<Component> : Emit<Kind::kComponent, 1> {};
template <> struct Action<Negation> : Emit<Kind::kNegate, 1> {};
template <> struct Action<Callee> : Open<Kind::kCall, 0> {};
template <> struct Action<OpenVector> : Open<Kind::kVector, 0> {};
template <class Symbol> struct Action<Infix<Symbol>> : Open<Kind::kOperator, 2> {};
template <> struct Action<Item> { static void apply0(State& state) { ++state.open.back().operands; } };
template <> struct Action<Call> : Close {};
template <> struct Action<List> : Close {};
template <class Symbol, class Operand> struct Action<Operation<Symbol, Operand>> : Close {};

template <class Rule> constexpr const char* kExpected = "an operator";
template <> constexpr const char* kExpected<Primary> = "a number, a name or '('";
template <> constexpr const char* kExpected<Component> = "x, y or z after '.'";
template <> constexpr const char* kExpected<CloseParenthesis> = "an operator or ')'";
template <> constexpr const char* kExpected<CloseBracket> = "an operator, ',' or ']'";
// clang-format on

std::string Complaint(std::string_view text, std::size_t offset, std::string_view expected) {
  if (offset == text.size()) return fmt::format("the expression ends where {} should follow", expected);
  const auto is_digit = [&](std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
  const char found = text[offset];
  const bool follows_value = expected.starts_with("an operator");
  if (found == ',' && is_digit(offset - 1) && is_digit(offset + 1)) return "a decimal comma; write a decimal point";
  if (found < ' ' || found > '~') return "expressions are plain ASCII; write pi, *, - and ^ for their symbols";
  if (follows_value && (found == '<' || found == '>')) return "comparisons do not chain; write (a < b)*(b < c)";
  const bool starts_value = found == '(' || is_digit(offset) || IsIdentifier(std::string{found});
  return fmt::format("expected {}, not '{}'{}", expected, found,
                     follows_value && starts_value ? "; is a * missing?" : "");
}

template <class Rule>
struct Control : peg::normal<Rule> {
  template <class Input>
  static void start(const Input& in, State& state) {
    if (std::is_same_v<Rule, Unary> && ++state.nesting > kDeepestNesting) {
      throw SourceError(state.source, in.byte(), fmt::format("the expression nests over {} deep", kDeepestNesting));
    }
  }
  template <class Input>
  static void success(const Input& /*in*/, State& state) {
    if (std::is_same_v<Rule, Unary>) --state.nesting;
  }
  template <class Input>
  [[noreturn]] static void raise(const Input& in, State& state) {
    throw SourceError(state.source, in.byte(), Complaint(state.source.text, in.byte(), kExpected<Rule>));
  }
};

}  // namespace

std::vector<Token> ParseSyntax(const SourceText& source) {
  if (source.text.size() > kLongestExpression) {
    throw SourceError(source, 0, fmt::format("the expression is over {} characters long", kLongestExpression));
  }
  State state{source};
  peg::parse<Whole, Action, Control>(peg::memory_input(source.text, ""), state);
  return std::move(state.output);
}

bool IsIdentifier(const std::string& text) {
  return peg::parse<peg::seq<peg::identifier, peg::eof>>(peg::memory_input(text, ""));
}

}  // namespace nablacl::expr
