#pragma once

#include <fmt/format.h>

#include <complex>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "spectral/emit/piece_code.hpp"
#include "spectral/plan/pieces.hpp"
#include "spectral/plan/setup.hpp"

namespace nablacl::spectral {

struct Macro {
  template <class Value>
  Macro(std::string macro_name, const Value& macro_value)
      : name(std::move(macro_name)), value(fmt::to_string(macro_value)) {}
  Macro(std::string macro_name, bool macro_value) : Macro(std::move(macro_name), macro_value ? 1 : 0) {}

  std::string name;
  std::string value;
};

/// Puts one OpenCL program together from the files in kernels/spectral, macros and generated functions.
class KernelSource {
 public:
  /// Starts with the number types.
  explicit KernelSource(const Setup& setup);

  /// For the whole program, wherever it is called.
  void Define(const std::vector<Macro>& macros);
  /// A `constant` array, for the whole program.
  void DefineList(std::string_view name, const std::vector<int>& values);
  void Append(std::string_view code) { body_ += code; }
  /// For the user's own code, whose names may be those of our arrays.
  void AppendVerbatim(std::string code);
  /// Appends files of kernels/spectral, with macros that hold only for them. A macro IN_PIECES, of any value, chooses
  /// their branches; see piece_code.hpp.
  void Include(std::initializer_list<std::string_view> files, const std::vector<Macro>& macros = {});
  /// Appends dftRADIX, once.
  void IncludeButterfly(int radix);

  /// Where the first `count` powers of exp(−2πi/order) start in the program's tables.
  int Roots(int count, int order);
  /// Where a stage's factors start there: exp(−2πi·k·r/(span·radix)) is number k·radix + r.
  int Twiddles(int span, int radix);
  /// Where `cells` values for each lane start there, as a `cplx` each: exp(−2πi·power(cell, lane)/order).
  int LaneRoots(int cells, int order, const std::function<int(int cell, int lane)>& power);
  /// Notes an array's size, which decides whether indices have 32 bits.
  void NoteExtent(std::size_t elements) { largest_extent_ = std::max(largest_extent_, elements); }
  /// Makes all code reach an array through its pieces, if it has several. Each holds a part for each of `ranks`.
  void NotePieces(const std::string& name, const std::string& type, const Pieces& pieces, std::size_t ranks = 1);
  /// As a `Band` of kernels/spectral/modes.cl.
  std::string BandCode(const Band& band);
  std::string RealCode(double value) const;

  std::string Text() const;
  const std::vector<std::complex<double>>& Tables() const { return tables_; }

 private:
  const Setup& setup_;
  std::string header_, types_;
  std::vector<std::pair<std::string, std::string>> sections_;  // before the body: our code, and then verbatim code
  std::string body_;
  std::vector<CutArray> cut_arrays_;
  std::vector<int> butterflies_;
  std::vector<std::complex<double>> tables_;
  std::map<std::pair<int, int>, int> roots_, twiddles_;
  std::size_t largest_extent_ = 0;
};

}  // namespace nablacl::spectral
