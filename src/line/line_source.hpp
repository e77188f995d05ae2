#pragma once

#include <complex>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "codegen/program_source.hpp"
#include "nablacl/core/precision.hpp"

namespace nablacl::line {

/// Those of kernels/line and kernels/codegen.
const codegen::TemplateSet& Templates();

/// The arithmetic of a program; see kernels/codegen/numbers.cl.
struct Numbers {
  Precision precision = Precision::kDouble;
  int lanes = 1;  ///< the lines in a vector register of a CPU
  bool newton_reciprocal = false;
};

/// A program with transforms of lines, and the roots of unity that its kernels take as their argument `tables`.
class LineSource : public codegen::ProgramSource {
 public:
  /// Starts with the number types.
  explicit LineSource(const Numbers& numbers, const codegen::TemplateSet& templates = Templates());

  /// Appends dftRADIX, once.
  void IncludeButterfly(int radix);

  /// Where the first `count` powers of exp(−2πi/order) start in the program's tables.
  int Roots(int count, int order);
  /// Where a level's twiddle factors start there: exp(−2πi·k·r/(span·radix)) is number k·radix + r.
  int Twiddles(int span, int radix);
  /// Where `cells` values for each lane start there, as a `cplx` each: exp(−2πi·power(cell, lane)/order).
  int LaneRoots(int cells, int order, const std::function<int(int cell, int lane)>& power);
  /// Where any other values start there.
  int Table(std::span<const std::complex<double>> values);
  /// Notes an array's size, which decides whether indices have 32 bits.
  void NoteExtent(std::size_t elements);

  const std::vector<std::complex<double>>& Tables() const { return tables_; }

 private:
  Numbers numbers_;
  std::vector<int> butterflies_;
  std::vector<std::complex<double>> tables_;
  std::map<std::pair<int, int>, int> roots_, twiddles_;
};

}  // namespace nablacl::line
