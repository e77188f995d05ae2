#include "spectral/engines/library/library_arrays.hpp"

#include <algorithm>

namespace nablacl::spectral {
namespace {

/// How many of `count` things of `bytes` each go into one of equal batches. A plan's own workspace can be several times
/// its array, and is one buffer too.
std::size_t BatchOf(std::size_t count, std::size_t bytes, std::size_t buffer_limit) {
  constexpr std::size_t kBatchesPerBuffer = 8;
  return CeilDivide(count, CeilDivide(count, std::max<std::size_t>(buffer_limit / kBatchesPerBuffer / bytes, 1)));
}

}  // namespace

Launch::Place LibraryArrays::Fields::At(int field, std::size_t batch) const {
  if (!is_bundled) return {name + std::to_string(field)};
  return {bundle, field * FieldBytes() + batch * batch_bytes};
}

LibraryArrays::LibraryArrays(RoundBuilder& builder) : builder_(builder) {
  Arrange();
  const std::size_t largest = std::max(spectra_.batch_bytes, slab_.batch_bytes);
  is_batched_ = builder.band.dimensions > 1 && largest > builder.setup.BufferLimit();
  if (is_batched_) Arrange();
}

void LibraryArrays::Arrange() {
  const Setup& setup = builder_.setup;
  const Band& band = builder_.band;
  const BandAxis& last = band[band.dimensions - 1];
  const std::size_t cell = setup.CellBytes();
  lines = band.TotalLength() / band[0].length;
  if (HasTwoPlans()) {
    batch_planes = planes = setup.PointShare(band);
    batch_columns = columns = setup.ModeLayout(band).size / last.modes;
    lines = lines / last.length * planes;
  }
  modes = lines * (band[0].length / 2 + 1);
  const std::size_t column_cells =
      HasTwoPlans() ? std::max<std::size_t>(last.length, planes * setup.share.ranks) : modes;
  if (is_batched_) {
    batch_columns = BatchOf(columns, column_cells * cell, setup.BufferLimit());
    batch_planes = BatchOf(planes, modes / planes * cell, setup.BufferLimit());
  }
  const int fields = std::max(builder_.inverses, builder_.forwards);
  const auto bytes_of = [&](std::size_t cells) { return fields > 0 ? cells * cell : 1; };
  const bool is_bundled = is_batched_ || (builder_.bundles_fields && fields > 0);
  // With one plan, the inverse transforms take turns in one spectrum.
  const int spectra = std::max(HasTwoPlans() ? fields : builder_.forwards, 1);
  const std::size_t point_bytes = setup.RealBytes() * lines / planes * band[0].length * batch_planes;
  spectra_ = {"spectrum", "all_spectra", "cplx", spectra, ColumnBatches(), bytes_of(column_cells * batch_columns),
              is_bundled};
  slab_ = {"", "slab", "cplx", 1, PlaneBatches(), bytes_of(modes / planes * batch_planes), true};
  points_ = {"points", "all_points", "real", fields, PlaneBatches(), point_bytes, is_bundled};
}

std::string LibraryArrays::Use(const Fields& fields) {
  const Setup& setup = builder_.setup;
  const Pieces pieces = fields.is_bundled
                            ? Pieces{fields.count * fields.FieldBytes(), setup.PieceBytes(fields.batch_bytes)}
                            : Pieces{fields.FieldBytes()};
  const std::size_t element_bytes = fields.type == "real" ? setup.RealBytes() : setup.CellBytes();
  std::vector<std::string> pointers;
  for (int field = 0; field < fields.count; ++field) {
    const auto [array, offset] = fields.At(field, 0);
    builder_.UseBuffer({BufferUse::Kind::kWork, array, fields.type, 0, pieces});
    pointers.push_back(fields.is_bundled ? fmt::format("&{}[{}]", array, offset / element_bytes) : array);
  }
  return pointers.empty() ? "0" : fmt::format("{}", fmt::join(pointers, ", "));
}

std::vector<Macro> LibraryArrays::Use() {
  const auto index = [](std::size_t value) { return fmt::format("((index_t){})", value); };
  std::vector<Macro> macros = {{"LINES", index(lines)}, {"SPECTRA", Use(spectra_)}};
  if (HasTwoPlans()) Use(slab_);
  macros.emplace_back("POINT_ARRAYS", Use(points_));
  if (spectra_.is_bundled) macros.emplace_back("spectrum0", "(&all_spectra[0])");
  if (!is_batched_) return macros;
  const Setup& setup = builder_.setup;
  macros.insert(macros.end(), {{"IN_PIECES", true},
                               {"BATCH_COLUMNS", index(batch_columns)},
                               {"BATCH_STRIDE", index(spectra_.batch_bytes / setup.CellBytes())},
                               {"SPECTRA_STRIDE", index(spectra_.FieldBytes() / setup.CellBytes())},
                               {"POINTS_STRIDE", index(points_.FieldBytes() / setup.RealBytes())}});
  return macros;
}

}  // namespace nablacl::spectral
