#pragma once

#include <string_view>

#include "expr/graph/graph.hpp"

// Builds nodes in simplified form: constants fold, like terms combine, and uniform factors move to the front.
namespace nablacl::expr {

inline constexpr Complex kI{0, 1};

Term operator+(Term a, Term b);
Term operator*(Term a, Term b);
Term operator/(Term a, Term b);
inline Term operator*(Complex a, Term b) { return b.Constant(a) * b; }
inline Term operator-(Term a) { return -1.0 * a; }
inline Term operator-(Term a, Term b) { return a + -b; }
inline Term operator+(Term a, Complex b) { return a + a.Constant(b); }
inline Term operator-(Term a, Complex b) { return a + -b; }
inline Term operator-(Complex a, Term b) { return -b + a; }
inline Term operator/(Complex a, Term b) { return b.Constant(a) / b; }
Term Power(Term base, Term exponent);

Term Re(Term a);
Term Im(Term a);
inline Term Conj(Term a) { return a->is_complex ? Re(a) - kI * Im(a) : a; }
/// |a|²
inline Term Norm(Term a) { return Re(a) * Re(a) + Im(a) * Im(a); }

/// The length of a real or complex vector.
Term Modulus(const std::vector<Term>& components);

/// One of Functions(). Complex arguments are split into real arithmetic, or refused.
Term Apply(std::string_view function, const std::vector<Term>& arguments);
bool IsCall(Term term, std::string_view function);
bool IsOneOf(Term term, std::initializer_list<std::string_view> functions);
/// Whether a number is written with a minus sign in front.
inline bool IsNegative(Complex c) { return c.real() < 0 || (c.real() == 0 && c.imag() < 0); }
inline Term Less(Term a, Term b) { return Apply("is_less", {a, b}); }
inline Term Less(Term a, double b) { return Less(a, a.Constant(b)); }
inline Term Choose(Term condition, Term yes, Term no) { return Apply("choose", {condition, yes, no}); }
/// The same value, from which no factor will be moved out.
inline Term Grouped(Term a) { return Apply("grouped", {a}); }

/// The terms of a sum, with uniform factors multiplied out and like terms joined. `stays_whole` names sums within it
/// that are not to be taken apart.
std::vector<Term> Summands(Term term, const std::function<bool(const Term&)>& stays_whole = {});
Term SumOf(Graph& graph, const std::vector<Term>& terms);

/// A term as constant · uniform · rest, with 1 for a part that it lacks.
struct Factors {
  Complex constant;
  Term uniform;
  Term rest;
};
Factors Factor(Term term);

/// The leaves of a tree of products, or the term itself. A product with many leaves is left whole.
std::vector<Term> ProductLeaves(Term term);

}  // namespace nablacl::expr
