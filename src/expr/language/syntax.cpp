#include "expr/language/syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tao/pegtl.hpp>

#include "expr/language/spelling.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::expr {
namespace {

namespace peg = tao::pegtl;
using Kind = Token::Kind;

std::string_view FirstCharacter(std::string_view text) {
  constexpr std::size_t kMostBytes = 4;
  return Characters(text.substr(0, kMostBytes)).front();
}

struct NameCharacter {
  using rule_t = NameCharacter;
  using subs_t = peg::empty_list;

  template <class Input>
  static bool match(Input& in) {
    if (in.empty()) return false;
    const std::string_view character = FirstCharacter({in.current(), in.size()});
    if (!IsNameCharacter(character)) return false;
    in.bump_in_this_line(character.size());
    return true;
  }
};

// The grammar reads the plain spelling of a text.
// Each choice is settled by its first character, so no action ever has to be undone.
// clang-format off
struct Blank : peg::star<peg::space> {};
template <char kCharacter> struct Mark : peg::seq<peg::one<kCharacter>, Blank> {};
struct Expression;
struct Unary;

struct Digits : peg::plus<peg::digit> {};
struct Mantissa : peg::sor<peg::seq<Digits, peg::opt<peg::one<'.'>, peg::opt<Digits>>>, peg::seq<peg::one<'.'>, Digits>> {};
struct Number : peg::seq<Mantissa, peg::opt<peg::one<'e', 'E'>, peg::opt<peg::one<'+', '-'>>, Digits>> {};
struct Identifier : peg::seq<peg::not_at<peg::sor<peg::digit, peg::utf8::range<U'₀', U'₉'>>>, peg::plus<NameCharacter>> {};
struct Name : Identifier {};
struct CloseParenthesis : Mark<')'> {};
struct CloseBracket : Mark<']'> {};
struct Item : peg::seq<Expression> {};
struct Items : peg::list<Item, Mark<','>> {};
struct Callee : peg::seq<peg::at<Identifier, Blank, peg::one<'('>>, Identifier> {};
struct Call : peg::seq<Callee, Blank, Mark<'('>, peg::sor<CloseParenthesis, peg::seq<Items, peg::must<CloseParenthesis>>>> {};
struct OpenVector : peg::one<'['> {};
struct List : peg::seq<OpenVector, Blank, Items, peg::must<CloseBracket>> {};
struct Group : peg::seq<Mark<'('>, Expression, peg::must<CloseParenthesis>> {};
struct Primary : peg::sor<Number, Call, Name, Group, List> {};
struct Component : peg::plus<NameCharacter> {};
struct Postfix : peg::seq<peg::must<Primary>, peg::star<peg::one<'.'>, peg::must<Component>>, Blank> {};

template <class Symbol> struct Infix : Symbol {};
template <class Symbol, class Operand> struct Operation : peg::seq<Infix<Symbol>, Blank, Operand> {};
struct Power : peg::seq<Postfix, peg::opt<Operation<peg::sor<peg::one<'^'>, peg::two<'*'>>, Unary>>> {};
struct Negation : peg::seq<Mark<'-'>, Unary> {};
struct Unary : peg::sor<Negation, peg::seq<Mark<'+'>, Unary>, Power> {};
struct Product : peg::seq<Unary, peg::star<Operation<peg::one<'*', '/'>, Unary>>> {};
struct Sum : peg::seq<Product, peg::star<Operation<peg::one<'+', '-'>, Product>>> {};
struct Comparison : peg::sor<peg::seq<peg::one<'<', '>', '=', '!'>, peg::one<'='>>, peg::one<'<', '>'>> {};
struct Expression : peg::seq<Sum, peg::opt<Operation<Comparison, Sum>>> {};
struct Whole : peg::seq<Blank, Expression, peg::must<peg::eof>> {};
// clang-format on

struct State {
  const SourceText& source;
  PlainText plain;
  std::vector<Token> output;
  std::vector<Token> open;  // operators, calls and vectors whose operands are still being read
  int nesting = 0;

  template <class Input>
  Token TokenOf(Kind kind, const Input& in, std::size_t operands) const {
    return {kind, in.string(), plain.origins[in.begin() - plain.text.data()], operands};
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

/// `offset` is into the plain text.
std::string Complaint(const State& state, std::size_t offset, std::string_view expected) {
  const std::string& text = state.plain.text;
  if (offset == text.size()) return fmt::format("the expression ends where {} should follow", expected);
  const auto is_digit = [&](std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
  const std::string_view rest = std::string_view(text).substr(offset), found = FirstCharacter(rest);
  const bool follows_value = expected.starts_with("an operator");
  if (found == "," && is_digit(offset - 1) && is_digit(offset + 1)) return "a decimal comma; write a decimal point";
  if (follows_value && peg::parse<Comparison>(peg::memory_input(rest, ""))) {
    return "comparisons do not chain; write (a < b)*(b < c)";
  }
  const std::string_view typed =
      FirstCharacter(std::string_view(state.source.text).substr(state.plain.origins[offset]));
  const bool starts_value = found == "(" || IsNameCharacter(found);
  return fmt::format("expected {}, not {}{}", expected, NameOfCharacter(typed),
                     follows_value && starts_value ? "; is a * missing?" : AdviceOn(found));
}

template <class Rule>
struct Control : peg::normal<Rule> {
  template <class Input>
  static void start(const Input& in, State& state) {
    if (std::is_same_v<Rule, Unary> && ++state.nesting > kDeepestNesting) {
      throw SourceError(state.source, state.plain.origins[in.byte()],
                        fmt::format("the expression nests over {} deep", kDeepestNesting));
    }
  }
  template <class Input>
  static void success(const Input& /*in*/, State& state) {
    if (std::is_same_v<Rule, Unary>) --state.nesting;
  }
  template <class Input>
  [[noreturn]] static void raise(const Input& in, State& state) {
    throw SourceError(state.source, state.plain.origins[in.byte()], Complaint(state, in.byte(), kExpected<Rule>));
  }
};

/// Refuses numbers that parse, but not as they were printed: a PDF gives 10⁻³ as 10−3, and 2×10⁵ as 2×105.
void CheckPastedNumbers(const State& state) {
  const std::string_view typed = state.source.text;
  const auto is_typeset = [&](std::size_t offset) { return (typed[offset] & 0x80) != 0; };
  std::vector<Token> tokens = state.output;
  std::ranges::stable_sort(tokens, {}, &Token::offset);
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& number = tokens[index];
    if (number.kind != Kind::kNumber) continue;
    const bool is_scale = index > 0 && tokens[index - 1].text == "*" && is_typeset(tokens[index - 1].offset);
    // Whether the operator and another number follow without a space.
    const auto is_joined_by = [&](std::string_view symbol) {
      if (index + 2 >= tokens.size() || tokens[index + 1].text != symbol || tokens[index + 2].kind != Kind::kNumber)
        return false;
      const std::size_t end = number.offset + number.text.size();
      return tokens[index + 2].offset == end + FirstCharacter(typed.substr(end)).size();
    };
    const bool is_next_typeset = index + 1 < tokens.size() && is_typeset(tokens[index + 1].offset);
    const bool lost_minus = number.text == "10" && is_joined_by("-") && (is_scale || is_next_typeset);
    if (lost_minus || (is_scale && number.text.size() == 3 && number.text.starts_with("10") && number.text[2] > '0')) {
      throw SourceError(
          state.source, number.offset,
          "is this a power of ten that has lost its exponent? Write 10^-3 or 10^5, or else * and - from the keyboard");
    }
    if (number.text == "0" && is_joined_by("*") && is_next_typeset) {
      throw SourceError(state.source, tokens[index + 1].offset, "this sign is a product; write a decimal point as '.'");
    }
  }
}

}  // namespace

std::vector<Token> ParseSyntax(const SourceText& source) {
  if (Characters(source.text).size() > kLongestExpression) {
    throw SourceError(source, 0, fmt::format("the expression is over {} characters long", kLongestExpression));
  }
  State state{source, PlainText(source.text)};
  peg::parse<Whole, Action, Control>(peg::memory_input(state.plain.text, ""), state);
  CheckPastedNumbers(state);
  return std::move(state.output);
}

bool IsIdentifier(const std::string& text) {
  return peg::parse<peg::seq<Identifier, peg::eof>>(peg::memory_input(text, ""));
}

}  // namespace nablacl::expr
