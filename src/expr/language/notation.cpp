#include "expr/language/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "expr/graph/algebra.hpp"

namespace nablacl::expr::notation {
namespace {

std::string Enclosed(const Factor& factor, Binding least) {
  return factor.binding < least ? '(' + factor.text + ')' : factor.text;
}

Rank RankOf(const Product& product) { return product.factors.empty() ? Rank::kParameter : product.factors.back().rank; }

bool HaveSameFactors(const Product& a, const Product& b) {
  return std::ranges::equal(a.factors, b.factors,
                            [](const Factor& p, const Factor& q) { return p.text == q.text && p.power == q.power; });
}

/// Terms are ordered by their last factors, which are the fields, and then by rising powers.
bool Precedes(const Product& a, const Product& b) {
  return std::lexicographical_compare(a.factors.rbegin(), a.factors.rend(), b.factors.rbegin(), b.factors.rend(),
                                      [](const Factor& p, const Factor& q) {
                                        return std::tie(p.rank, p.text, p.power) < std::tie(q.rank, q.text, q.power);
                                      });
}

void Include(Product& product, const Factor& factor) {
  std::vector<Factor>& factors = product.factors;
  const auto same = std::ranges::find(factors, factor.text, &Factor::text);
  if (same == factors.end()) {
    const auto order = [](const Factor& each) { return std::tie(each.rank, each.binding, each.text); };
    const auto before = [&](const Factor& p, const Factor& q) {
      // Within a rank, names come before parentheses.
      return p.rank == q.rank && p.binding != q.binding ? p.binding > q.binding : order(p) < order(q);
    };
    factors.insert(std::ranges::upper_bound(factors, factor, before), factor);
  } else if (factor.binding == Binding::kComparison && same->power > 0 && factor.power > 0) {
    same->power = 1;  // it is 0 or 1
  } else if ((same->power += factor.power) == 0) {
    factors.erase(same);
  }
}

Sum Scaled(Sum sum, Complex number) {
  for (Product& product : sum) product.number *= number;
  return sum;
}

/// Takes the real or the imaginary parts out of a product, and gives the values that they are parts of, each as often
/// as its power says. Nothing if there are other parts too, or more than two.
std::vector<Factor> TakeParts(Product& product, bool imaginary) {
  std::vector<Factor> wholes;
  for (const Factor& factor : product.factors) {
    if (!factor.part) continue;
    if (factor.part->imaginary != imaginary || (factor.power != 1 && factor.power != 2)) return {};
    wholes.insert(wholes.end(), static_cast<std::size_t>(factor.power),
                  {factor.part->whole, factor.rank, factor.part->binding});
  }
  std::erase_if(product.factors, [](const Factor& factor) { return factor.part.has_value(); });
  return wholes.size() > 2 ? std::vector<Factor>() : wholes;
}

/// a·re(p) + b·re(q) is the real part of a·p + b·q.
std::optional<Factor::Part> AsPart(Sum sum, bool imaginary) {
  for (Product& product : sum) {
    const std::vector<Factor> wholes = TakeParts(product, imaginary);
    if (wholes.size() != 1 || product.number.imag() != 0) return std::nullopt;
    Include(product, wholes.front());
  }
  const Factor whole = Write(sum);
  return Factor::Part{imaginary, whole.text, whole.binding};
}

/// A sum of several terms becomes one factor. It gives up its sign, and a number that all its terms share.
Product AsProduct(const Sum& sum) {
  if (sum.size() < 2) return sum.empty() ? Product{0} : sum.front();
  const Complex first = sum.front().number;
  const bool shared =
      std::ranges::all_of(sum, [&](const Product& p) { return p.number == first || p.number == -first; });
  const Complex number = shared ? first : IsNegative(first) ? -1.0 : 1.0;
  Sum rest = sum;
  for (Product& product : rest)
    product.number = shared ? (product.number == first ? 1.0 : -1.0) : product.number * number;
  Factor factor = Write(rest);
  if (std::ranges::any_of(rest, IsNegative, &Product::number)) factor.negated = Write(Scaled(rest, -1)).text;
  for (const bool imaginary : {false, true}) {
    if (!factor.part) factor.part = AsPart(rest, imaginary);
  }
  return {number, {factor}};
}

/// re(p)·re(q) + im(p)·im(q) as one product.
std::optional<Product> JoinParts(Product real, Product imaginary) {
  if (real.number != imaginary.number) return std::nullopt;
  const std::vector<Factor> wholes = TakeParts(real, false), others = TakeParts(imaginary, true);
  if (wholes.size() != 2 || !std::ranges::is_permutation(wholes, others, {}, &Factor::text, &Factor::text) ||
      !HaveSameFactors(real, imaginary)) {
    return std::nullopt;
  }
  const Factor &p = wholes[0], &q = wholes[1];
  Include(real, p.text == q.text
                    ? Factor{.text = "abs(" + p.text + ")", .rank = p.rank, .power = 2}
                    : Factor{fmt::format("re(conj({})*{})", p.text, Enclosed(q, Binding::kProduct)), q.rank});
  return real;
}

/// p + conj(p) is 2·re(p), and p − conj(p) is 2i·im(p).
std::optional<Product> JoinConjugates(const Product& plain, Product conjugate) {
  const bool adds = plain.number == conjugate.number;
  if (!adds && plain.number != -conjugate.number) return std::nullopt;
  const auto field = std::ranges::find(plain.factors, Rank::kField, &Factor::rank);
  if (field == plain.factors.end() || field->power != 1) return std::nullopt;
  Product rest = plain, expected;
  rest.factors.erase(rest.factors.begin() + (field - plain.factors.begin()));
  Include(expected = rest, {"conj(" + field->text + ")", Rank::kField});
  if (!HaveSameFactors(expected, conjugate)) return std::nullopt;
  rest.number *= adds ? Complex(2) : Complex(0, 2);
  Include(rest, PartOf(Single(*field), !adds).front().factors.front());
  return rest;
}

std::optional<Product> Join(const Product& a, const Product& b) {
  if (HaveSameFactors(a, b)) return Product{a.number + b.number, a.factors};
  if (a.factors.size() != b.factors.size() || std::abs(a.number) != std::abs(b.number)) return std::nullopt;
  for (const auto& joined : {JoinParts(a, b), JoinParts(b, a), JoinConjugates(a, b), JoinConjugates(b, a)}) {
    if (joined) return joined;
  }
  return std::nullopt;
}

/// The factors that stand for a number that is not negative: none for 1.
std::vector<Factor> NumberFactors(Complex c) {
  if (c.real() != 0 && c.imag() != 0) {
    const std::string size = std::abs(c.imag()) == 1 ? "" : fmt::format("{:g}*", std::abs(c.imag()));
    return {{fmt::format("{:g} {} {}i", c.real(), c.imag() < 0 ? '-' : '+', size), Rank::kParameter, Binding::kSum}};
  }
  std::vector<Factor> factors;
  if (std::abs(c) != 1) factors.push_back({fmt::format("{:g}", std::abs(c))});
  if (c.imag() != 0) factors.push_back({"i"});
  return factors;
}

/// A product without its sign.
Factor WriteSize(const Product& product) {
  std::vector<Factor> factors = NumberFactors(IsNegative(product.number) ? -product.number : product.number);
  factors.insert(factors.end(), product.factors.begin(), product.factors.end());
  if (factors.size() == 1 && factors.front().power == 1) return factors.front();
  std::vector<std::string> above, below;
  for (const Factor& factor : factors) {
    const double power = std::abs(factor.power);
    (factor.power > 0 ? above : below)
        .push_back(power != 1 ? fmt::format("{}^{:g}", Enclosed(factor, Binding::kAtom), power)
                              : Enclosed(factor, factor.power > 0 ? Binding::kProduct : Binding::kPower));
  }
  std::string text = above.empty() ? "1" : fmt::to_string(fmt::join(above, "*"));
  if (below.size() == 1) text += '/' + below.front();
  if (below.size() > 1) text += fmt::format("/({})", fmt::join(below, "*"));
  const bool is_product = above.size() > 1 || !below.empty();
  return {text, RankOf(product), is_product ? Binding::kProduct : factors.empty() ? Binding::kAtom : Binding::kPower};
}

}  // namespace

Sum Add(Sum a, const Sum& b) {
  for (Product product : b) {
    for (auto other = a.begin(); other != a.end();) {
      const std::optional<Product> joined = Join(*other, product);
      if (joined) {
        product = *joined;
        a.erase(other);
      }
      other = joined ? a.begin() : other + 1;
    }
    if (product.number != 0.0) a.insert(std::ranges::upper_bound(a, product, Precedes), product);
  }
  return a;
}

Sum Multiply(const Sum& a, const Sum& b) {
  // A sign goes into a sum.
  if (a.size() == 1 && a[0].factors.empty() && (a[0].number == 1.0 || a[0].number == -1.0))
    return Scaled(b, a[0].number);
  Product product = AsProduct(a);
  const Product other = AsProduct(b);
  product.number *= other.number;
  for (const Factor& factor : other.factors) Include(product, factor);
  return {product};
}

Sum Raise(const Sum& base, double power) {
  // (x^2)^1.5 is not x^3.
  if (power != std::rint(power) || power == 0) {
    Factor factor = Write(base);
    if (power == 0) return {{}};
    factor.power = power;
    return Single(factor);
  }
  Product product = AsProduct(base);
  product.number =
      product.number.imag() == 0 ? std::pow(product.number.real(), power) : std::pow(product.number, power);
  for (Factor& factor : product.factors) factor.power *= power;
  return {product};
}

Sum PartOf(const Sum& value, bool imaginary) {
  const Factor whole = Write(value);
  return Single({.text = fmt::format("{}({})", imaginary ? "im" : "re", whole.text),
                 .rank = whole.rank,
                 .part = {{imaginary, whole.text, whole.binding}}});
}

Factor Write(const Sum& sum) {
  if (sum.empty()) return {"0", Rank::kParameter};
  if (sum.size() == 1 && !IsNegative(sum.front().number)) return WriteSize(sum.front());
  Sum terms = sum;
  // A lone product gives its sign to a difference among its factors.
  if (terms.size() == 1) {
    for (Factor& factor : terms.front().factors) {
      if (factor.negated.empty() || std::abs(factor.power) != 1) continue;
      std::swap(factor.text, factor.negated);
      return WriteSize(Scaled(terms, -1).front());
    }
  }
  // A positive term leads, if there is one.
  const auto lead = std::ranges::find_if_not(terms, IsNegative, &Product::number);
  if (lead != terms.end()) std::rotate(terms.begin(), lead, lead + 1);
  Factor whole{"", Rank::kParameter, terms.size() == 1 ? Binding::kProduct : Binding::kSum};
  for (const Product& product : terms) {
    const bool negative = IsNegative(product.number);
    whole.text += whole.text.empty() ? (negative ? "-" : "") : negative ? " - " : " + ";
    whole.text += Enclosed(WriteSize(product), negative ? Binding::kProduct : Binding::kSum);
    whole.rank = std::max(whole.rank, RankOf(product));
  }
  return whole;
}

std::string Write(const Sum& sum, Binding least) { return Enclosed(Write(sum), least); }

}  // namespace nablacl::expr::notation
