#include "spectral/emit/kernel_source.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "codegen/device_profile.hpp"
#include "codegen/emit.hpp"
#include "spectral/emit/written_loops.hpp"
#include "spectral/line_plan.hpp"
#include "spectral/roots.hpp"

namespace nablacl::spectral {
namespace {

constexpr std::pair<std::string_view, std::string_view> kFiles[] = {
#include "spectral_kernels.inc"
};

std::string Definitions(const std::vector<Macro>& macros) {
  std::string text;
  for (const Macro& macro : macros) text += fmt::format("#define {} {}\n", macro.name, macro.value);
  return text;
}

}  // namespace

KernelSource::KernelSource(const Setup& setup) : setup_(setup) {
  std::vector<int> iota(setup.lanes);
  std::iota(iota.begin(), iota.end(), 0);
  const codegen::DeviceProfile& profile = codegen::ProfileOf(setup.device);
  if (setup.shape == Shape::kGpu) header_ = profile.preamble;
  Define({{"REAL", OpenclTypeOf(setup.precision)},
          {"LANES", setup.lanes},
          {"NEWTON_RECIPROCAL",
           profile.newton_reciprocal && setup.shape == Shape::kGpu && setup.precision == Precision::kDouble},
          {"DIMENSIONS", setup.grid.Dimensions()},
          {"RANKS", setup.share.ranks},
          {"RUN_CELLS", std::max(setup.share.run / setup.lanes, 1)},
          {"IOTA", fmt::format("((lanes)({}))", fmt::join(iota, ", "))}});
  Include({"numbers.cl", "modes.cl", "own_modes.cl"});
  types_.swap(body_);
}

void KernelSource::Define(const std::vector<Macro>& macros) { header_ += Definitions(macros); }

void KernelSource::DefineList(std::string_view name, const std::vector<int>& values) {
  header_ += fmt::format("constant int {}[] = {{{}}};\n", name,
                         values.empty() ? "0" : fmt::format("{}", fmt::join(values, ", ")));
}

void KernelSource::AppendVerbatim(std::string code) {
  sections_.emplace_back(std::exchange(body_, ""), std::move(code));
}

void KernelSource::Include(std::initializer_list<std::string_view> files, const std::vector<Macro>& macros) {
  body_ += fmt::format("\n{}", Definitions(macros));
  const bool in_pieces = std::ranges::count(macros, "IN_PIECES", &Macro::name) > 0;
  for (const std::string_view file : files) {
    for (const auto& [name, text] : kFiles) body_ += name == file ? ChooseBranches(text, in_pieces) : "";
  }
  for (const Macro& macro : macros) body_ += fmt::format("#undef {}\n", macro.name.substr(0, macro.name.find('(')));
}

void KernelSource::IncludeButterfly(int radix) {
  if (std::ranges::count(butterflies_, radix) > 0) return;
  butterflies_.push_back(radix);
  Append(ButterflyCode(radix, setup_.precision));
}

int KernelSource::Roots(int count, int order) {
  const auto [entry, is_new] = roots_.try_emplace({count, order}, static_cast<int>(tables_.size()));
  for (int power = 0; is_new && power < count; ++power) tables_.push_back(RootOfUnity(power, order));
  return entry->second;
}

int KernelSource::Twiddles(int span, int radix) {
  const auto [entry, is_new] = twiddles_.try_emplace({span, radix}, static_cast<int>(tables_.size()));
  for (int n = 0; is_new && n < span * radix; ++n)
    tables_.push_back(RootOfUnity(n / radix * (n % radix), span * radix));
  return entry->second;
}

int KernelSource::LaneRoots(int cells, int order, const std::function<int(int, int)>& power) {
  const int start = static_cast<int>(tables_.size());
  for (int cell = 0; cell < cells; ++cell) {
    std::vector<double> parts(2 * static_cast<std::size_t>(setup_.lanes));
    for (int lane = 0; lane < setup_.lanes; ++lane) {
      const std::complex<double> root = RootOfUnity(power(cell, lane), order);
      parts[lane] = root.real();
      parts[setup_.lanes + lane] = root.imag();
    }
    for (std::size_t i = 0; i < parts.size(); i += 2) tables_.emplace_back(parts[i], parts[i + 1]);
  }
  return start;
}

void KernelSource::NotePieces(const std::string& name, const std::string& type, const Pieces& pieces,
                              std::size_t ranks) {
  if (pieces.Count() == 1) return;
  const std::size_t element_bytes = type == "real" ? setup_.RealBytes() : setup_.CellBytes();
  cut_arrays_.push_back({name, type, pieces.ParameterNames(name), ranks * pieces.piece_bytes / element_bytes});
}

std::string KernelSource::BandCode(const Band& band) {
  std::string text;
  for (const BandAxis& axis : band.axes) {
    text += fmt::format("{{{}, {}, {}, {}, {:d}, {}}}, ", axis.length, axis.points, axis.limit, axis.modes, axis.walls,
                        axis.walls ? Roots(axis.points + 1, 2 * axis.length) : 0);
  }
  return fmt::format("((Band){{{}{}, {}}})", text, setup_.CellsOf(band), setup_.ModeLayout(band).Code());
}

std::string KernelSource::RealCode(double value) const { return expr::Literal(value, setup_.precision); }

std::string KernelSource::Text() const {
  const auto adapted = [&](std::string code) {
    for (const CutArray& array : cut_arrays_) code = ThroughLocator(std::move(code), array);
    return code;
  };
  std::string text = Definitions({{"INDEX", largest_extent_ < (1U << 31) ? "uint" : "ulong"}}) + header_ + types_;
  for (const CutArray& array : cut_arrays_) text += LocatorCode(array);
  for (const auto& [own, verbatim] : sections_) text += adapted(own) + verbatim;
  text += adapted(body_);
  const bool writes_out = setup_.shape == Shape::kGpu && codegen::ProfileOf(setup_.device).writes_loops_out;
  return writes_out ? WithLoopsWrittenOut(text) : text;
}

}  // namespace nablacl::spectral
