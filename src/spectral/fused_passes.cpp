#include "spectral/fused_passes.hpp"

#include <algorithm>

#include "spectral/gpu_shape.hpp"

namespace nablacl::spectral {

FusedPasses::FusedPasses(RoundBuilder& builder)
    : builder_(builder), row_sources_(RoundBuilder::InverseOperands(builder.round)) {
  for (int axis = builder.band.dimensions - 1; axis > 0; --axis) {
    staging_[axis] = StageAxis(row_sources_, RoundBuilder::OddAxes(builder.round.inverses), axis);
    row_sources_ = staging_[axis].restored;
  }
  if (const Round* next = builder.successor; next != nullptr && builder.band.dimensions > 1) {
    next_ = StageAxis(RoundBuilder::InverseOperands(*next), RoundBuilder::OddAxes(next->inverses),
                      builder.band.dimensions - 1);
  }
}

bool FusedPasses::RunsStages() const {
  const Round& round = builder_.round;
  return builder_.band.dimensions == 1 && round.reductions.empty() && !round.variants.empty() && builder_.forwards > 0;
}

Layout::Extents FusedPasses::PlanesExtents() const {
  const Band& band = builder_.band;
  const int fields = band.dimensions == 3 ? std::max({Carried(2), CarriedNext(), builder_.forwards}) : 0;
  return {fields, builder_.setup.CellsOf(band), band[1].modes, band[2].points, builder_.setup.tile};
}

Layout::Extents FusedPasses::RowsExtents(int slabs) const {
  const Band& band = builder_.band;
  return {std::max({Carried(1), band.dimensions == 2 ? CarriedNext() : 0, builder_.forwards}),
          builder_.setup.CellsOf(band), RoundUp(band[1].points, builder_.setup.lanes), slabs, builder_.setup.tile};
}

void FusedPasses::AppendShared(const Layout& planes, const Layout& rows, bool hands_over) {
  const Band& band = builder_.band;
  KernelSource& source = builder_.source;
  builder_.UseBuffer({BufferUse::Kind::kWork, "planes", "cplx", 0, planes.size * builder_.setup.CellBytes()});
  builder_.UseBuffer({BufferUse::Kind::kWork, "rows", "cplx", 0, rows.size * builder_.setup.CellBytes()});
  // Each field is written once and read once. On a CPU, a plane's rows stay in the cache.
  for (int axis = builder_.setup.shape == Shape::kCpu ? band.dimensions - 1 : 1; axis > 0 && axis < band.dimensions;
       ++axis) {
    const std::size_t lines = std::size_t{1} * band[2].points * (axis == 2 ? band[1].modes : band[1].points);
    builder_.CountTraffic(2 * lines * rows.extents.cells * (Carried(axis) + builder_.forwards));
  }
  const bool paired = RowLength(band) < band[0].length;
  source.Define({{"PLANES_LAYOUT", fmt::format("((Layout){})", planes.Code())},
                 {"ROWS_LAYOUT", fmt::format("((Layout){})", rows.Code())},
                 {"RUNS_STAGES", RunsStages()},
                 {"HANDS_OVER", hands_over},
                 {"PAIRED", paired},
                 {"ROW_LENGTH", RowLength(band)},
                 {"ROW_ROOTS", source.Roots(RowLength(band) + 1, band[0].length)},
                 {"FORWARD_SCALE", source.RealCode((paired ? 0.5 : 1) / static_cast<double>(band.TotalLength()))}});
  source.Include({"fused_buffers.cl"});
  for (int axis = band.dimensions - 1; axis > 0; --axis) {
    const bool is_done = builder_.is_primed && axis == band.dimensions - 1;
    builder_.AppendSource(fmt::format("source_{}", AxisName(axis)),
                          is_done ? std::vector<Term>() : staging_[axis].carried, "in_planes");
    source.DefineList(fmt::format("kOdd_{}", AxisName(axis)), staging_[axis].odd);
  }
  if (CarriedNext() > 0) {
    if (hands_over) builder_.AppendHandOver(next_.carried);
    builder_.AppendSource("source_next", hands_over ? std::vector<Term>() : next_.carried);
    source.DefineList("kOdd_next", next_.odd);
  }
  builder_.AppendSource("source_x", row_sources_, "in_rows");
  builder_.AppendExpressions();
  source.Include({"fused_row.cl"});
  if (RunsStages()) builder_.RunWholeStages();
}

std::vector<Macro> FusedPasses::ColumnMacros(int axis, const std::string& prefix) {
  const std::string of = prefix == "next" ? prefix : std::string{AxisName(axis)};
  return {{"NAME(suffix)", prefix + "_##suffix"},
          {"ALONG", axis},
          {"SOURCE", "source_" + of},
          {"SOURCE_ODD", "kOdd_" + of}};
}

}  // namespace nablacl::spectral
