#include "line/butterfly.hpp"

#include <fmt/format.h>

#include <numeric>

#include "codegen/emit.hpp"
#include "expr/graph/algebra.hpp"
#include "line/roots.hpp"

// A butterfly is built as an expression graph, whose simplifier drops the products with 1 and i.
namespace nablacl::line {

using namespace expr;

namespace {

// The graph orders operands by a hash that includes the tag. So this number fixes the order of a butterfly's
// statements, on which a GPU compiler's use of registers depends.
constexpr int kTagStep = 10;

using Terms = std::vector<Term>;

/// A transform of prime length, through sums and differences of opposite inputs, which halves the products.
Terms PrimeDft(const Terms& x) {
  const int n = static_cast<int>(x.size());
  if (n == 2) return {x[0] + x[1], x[0] - x[1]};
  Terms result = x;
  for (int k = 0; k <= n / 2; ++k) {
    Term even = x[0], odd = x[0].Constant(0);
    for (int j = 1; j <= n / 2; ++j) {
      const Complex root = RootOfUnity(j * k, n);
      even = even + root.real() * (x[j] + x[n - j]);
      odd = odd + root.imag() * (x[j] - x[n - j]);
    }
    result[k] = even + kI * odd;
    result[(n - k) % n] = even - kI * odd;
  }
  return result;
}

Terms Dft(const Terms& x) {
  const int n = static_cast<int>(x.size());
  if (n == 1) return x;
  int p = n % 4 == 0 && n > 4 ? 4 : 2;
  while (n % p != 0) ++p;
  const int q = n / p;
  if (q == 1) return PrimeDft(x);
  // Coprime factors need no twiddles (Good and Thomas); others take Cooley and Tukey's.
  const bool coprime = std::gcd(p, q) == 1;
  std::vector<Terms> columns;
  for (int a = 0; a < q; ++a) {
    Terms column;
    for (int b = 0; b < p; ++b) column.push_back(x[(a * (coprime ? p : 1) + b * q) % n]);
    columns.push_back(Dft(column));
  }
  Terms result = x;
  for (int c = 0; c < p; ++c) {
    Terms row;
    for (int a = 0; a < q; ++a) row.push_back(RootOfUnity(coprime ? 0 : a * c, n) * columns[a][c]);
    row = Dft(row);
    for (int k = c; k < n; k += p) result[k] = row[coprime ? k % q : k / p];
  }
  return result;
}

}  // namespace

std::string ButterflyCode(int radix, Precision precision) {
  Graph graph{Grid()};
  Terms inputs;
  for (int i = 0; i < radix; ++i)
    inputs.push_back(
        graph.Intern({.op = Op::kModes, .tag = i * kTagStep, .is_complex = true, .uses = kUsesModes | kUsesState}));
  codegen::Emitter emitter(precision, [](Term term, auto&) -> std::optional<std::string> {
    if (!term.Is(Op::kModes)) return std::nullopt;
    return fmt::format("v[{}]", term->tag / kTagStep);
  });
  std::string stores;
  int index = 0;
  for (const Term& output : Dft(inputs)) stores += fmt::format("  v[{}] = {};\n", index++, emitter.Complex(output));
  return fmt::format("INLINE void dft{}(cplx* v) {{\n{}{}}}\n", radix, emitter.Statements(), stores);
}

}  // namespace nablacl::line
