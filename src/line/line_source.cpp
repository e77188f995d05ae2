#include "line/line_source.hpp"

#include <algorithm>
#include <numeric>

#include "line/butterfly.hpp"
#include "line/roots.hpp"

namespace nablacl::line {

const codegen::TemplateSet& Templates() {
  static const codegen::TemplateSet templates(
      {
#include "kernels/line.inc"
      },
      &codegen::Templates());
  return templates;
}

LineSource::LineSource(const Numbers& numbers, const codegen::TemplateSet& templates)
    : ProgramSource(templates), numbers_(numbers) {
  std::vector<int> iota(numbers.lanes);
  std::iota(iota.begin(), iota.end(), 0);
  Define({{"REAL", OpenclTypeOf(numbers.precision)},
          {"LANES", numbers.lanes},
          {"IOTA", fmt::format("((lanes)({}))", fmt::join(iota, ", "))},
          {"INDEX", "uint"},
          {"NEWTON_RECIPROCAL", numbers.newton_reciprocal}});
  Include({"codegen/numbers.cl"});
  Include({"line/real.cl"});
}

void LineSource::NoteExtent(std::size_t elements) {
  if (elements >= 1U << 31) Redefine({"INDEX", "ulong"});
}

void LineSource::IncludeButterfly(int radix) {
  if (std::ranges::count(butterflies_, radix) > 0) return;
  butterflies_.push_back(radix);
  Append(ButterflyCode(radix, numbers_.precision));
}

int LineSource::Roots(int count, int order) {
  const auto [entry, is_new] = roots_.try_emplace({count, order}, static_cast<int>(tables_.size()));
  for (int power = 0; is_new && power < count; ++power) tables_.push_back(RootOfUnity(power, order));
  return entry->second;
}

int LineSource::Twiddles(int span, int radix) {
  const auto [entry, is_new] = twiddles_.try_emplace({span, radix}, static_cast<int>(tables_.size()));
  for (int n = 0; is_new && n < span * radix; ++n)
    tables_.push_back(RootOfUnity(n / radix * (n % radix), span * radix));
  return entry->second;
}

int LineSource::Table(std::span<const std::complex<double>> values) {
  const int start = static_cast<int>(tables_.size());
  tables_.append_range(values);
  return start;
}

int LineSource::LaneRoots(int cells, int order, const std::function<int(int, int)>& power) {
  const int start = static_cast<int>(tables_.size());
  for (int cell = 0; cell < cells; ++cell) {
    std::vector<double> parts(2 * static_cast<std::size_t>(numbers_.lanes));
    for (int lane = 0; lane < numbers_.lanes; ++lane) {
      const std::complex<double> root = RootOfUnity(power(cell, lane), order);
      parts[lane] = root.real();
      parts[numbers_.lanes + lane] = root.imag();
    }
    for (std::size_t i = 0; i < parts.size(); i += 2) tables_.emplace_back(parts[i], parts[i + 1]);
  }
  return start;
}

}  // namespace nablacl::line
