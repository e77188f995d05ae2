#include "spectral/emit/kernel_source.hpp"

#include <algorithm>

#include "codegen/device_profile.hpp"
#include "codegen/emit.hpp"
#include "spectral/emit/written_loops.hpp"

namespace nablacl::spectral {

const codegen::TemplateSet& Templates() {
  static const codegen::TemplateSet templates(
      {
#include "kernels/spectral.inc"
      },
      &line::Templates());
  return templates;
}

KernelSource::KernelSource(const Setup& setup)
    : LineSource({.precision = setup.precision,
                  .lanes = setup.lanes,
                  .newton_reciprocal = codegen::ProfileOf(setup.device).newton_reciprocal &&
                                       setup.shape == Shape::kGpu && setup.precision == Precision::kDouble},
                 Templates()),
      setup_(setup) {
  Define({{"DIMENSIONS", setup.grid.Dimensions()},
          {"RANKS", setup.split.modes.ranks},
          {"RUN_CELLS", std::max(setup.split.modes.run / setup.lanes, 1)},
          {"SKIPS_FETCHES", "DIMENSIONS == 1"}});
  Include({"spectral/modes.cl", "spectral/own_modes.cl"});
  type_sections_ = Sections().size();
}

void KernelSource::AppendVerbatim(std::string_view code) {
  verbatim_sections_.push_back(Sections().size());
  Append(code);
}

void KernelSource::NotePieces(const std::string& name, const std::string& type, const Pieces& pieces,
                              std::size_t ranks) {
  if (pieces.Count() == 1) return;
  const std::size_t element_bytes = type == "real" ? setup_.RealBytes() : setup_.CellBytes();
  cut_arrays_.push_back({name, type, pieces.ParameterNames(name), ranks * pieces.piece_bytes / element_bytes});
}

std::string KernelSource::BandCode(const Band& band, const Layout& layout) {
  std::string text;
  for (const BandAxis& axis : band.axes) {
    text += fmt::format("{{{}, {}, {}, {}, {:d}, {}, {}}}, ", axis.length, axis.points, axis.limit, axis.modes,
                        axis.HasWalls(), axis.HasWalls() ? Roots(axis.points + 1, 2 * axis.length) : 0, axis.weight);
  }
  return fmt::format("((Band){{{}{}, {}, {}}})", text, setup_.CellsOf(band), layout.Code(), band.reach);
}

std::string KernelSource::RealCode(double value) const { return codegen::Literal(value, setup_.precision); }

std::string KernelSource::Text() const {
  const codegen::DeviceProfile& profile = codegen::ProfileOf(setup_.device);
  const bool is_gpu = setup_.shape == Shape::kGpu;
  std::string text = std::string(is_gpu ? profile.preamble : "") + Definitions();
  for (std::size_t index = 0; index < type_sections_; ++index) text += Sections()[index];
  for (const CutArray& array : cut_arrays_) text += LocatorCode(array);
  for (std::size_t index = type_sections_; index < Sections().size(); ++index) {
    std::string code = Sections()[index];
    if (std::ranges::count(verbatim_sections_, index) == 0) {
      for (const CutArray& array : cut_arrays_) code = ThroughLocator(std::move(code), array);
    }
    text += code;
  }
  return is_gpu && profile.writes_loops_out ? WithLoopsWrittenOut(text) : text;
}

}  // namespace nablacl::spectral
