#include "spectral/plan/library_passes.hpp"

#include <algorithm>

#include "spectral/plan/workload.hpp"

namespace nablacl::spectral {
namespace {

/// How many of `count` things of `bytes` each go into one of equal batches. A plan's own workspace can be several times
/// its array, and is one buffer too.
std::size_t BatchOf(std::size_t count, std::size_t bytes, std::size_t buffer_limit) {
  constexpr std::size_t kBatchesPerBuffer = 8;
  return CeilDivide(count, CeilDivide(count, std::max<std::size_t>(buffer_limit / kBatchesPerBuffer / bytes, 1)));
}

/// The counts of lines, modes, columns and planes, each in one batch.
LibraryPasses CountLines(const RoundContext& context, bool has_two_plans) {
  const Band& band = context.band;
  LibraryPasses passes{.has_two_plans = has_two_plans, .lines = band.TotalLength() / band[0].length};
  if (has_two_plans) {
    passes.batch_planes = passes.planes = context.setup.split.PointShare(band);
    passes.batch_columns = passes.columns = context.setup.Columns(band);
    passes.lines = passes.lines / band[context.last_axis].length * passes.planes;
  }
  passes.modes = passes.lines * (band[0].length / 2 + 1);
  return passes;
}

LibraryPasses Arrange(const RoundContext& context, bool bundles, bool is_batched) {
  const Setup& setup = context.setup;
  LibraryPasses passes = CountLines(context, is_batched || !setup.split.IsAlone());
  const std::size_t cell = setup.CellBytes(), plane_cells = passes.modes / passes.planes;
  const std::size_t column_cells = passes.has_two_plans ? std::max<std::size_t>(context.band[context.last_axis].length,
                                                                                passes.planes * setup.split.Ranks())
                                                        : passes.modes;
  if (is_batched) {
    passes.is_batched = true;
    passes.batch_columns = BatchOf(passes.columns, column_cells * cell, setup.BufferLimit());
    passes.batch_planes = BatchOf(passes.planes, plane_cells * cell, setup.BufferLimit());
  }
  const std::size_t column_batches = CeilDivide(passes.columns, passes.batch_columns),
                    plane_batches = CeilDivide(passes.planes, passes.batch_planes);
  const int fields = std::max(context.inverses, context.forwards);
  const auto bytes_of = [&](std::size_t cells) { return fields > 0 ? cells * cell : 1; };
  const bool is_bundled = is_batched || (bundles && fields > 0);
  // With one plan, the inverse transforms take turns in one spectrum.
  const int spectra = std::max(passes.has_two_plans ? fields : context.forwards, 1);
  const std::size_t plane_bytes = setup.RealBytes() * passes.lines / passes.planes * context.band[0].length;
  passes.spectra = {"spectrum", "all_spectra",  "cplx",
                    spectra,    column_batches, bytes_of(column_cells * passes.batch_columns),
                    is_bundled};
  passes.slab = {"", "slab", "cplx", 1, plane_batches, bytes_of(plane_cells * passes.batch_planes), true};
  passes.points = {"points",  "all_points", "real", fields, plane_batches, plane_bytes * passes.batch_planes,
                   is_bundled};
  return passes;
}

void AddArrays(const Setup& setup, const LibraryPasses::Fields& fields, KernelArguments& arguments) {
  const Pieces pieces = fields.is_bundled
                            ? Pieces{fields.count * fields.FieldBytes(), setup.PieceBytes(fields.batch_bytes)}
                            : Pieces{fields.FieldBytes()};
  for (int field = 0; field < fields.count; ++field)
    arguments.Add({BufferUse::Kind::kWork, fields.At(field).array, fields.type, 0, pieces});
}

}  // namespace

ArrayPlace LibraryPasses::Fields::At(int field, std::size_t batch) const {
  if (!is_bundled) return {name + std::to_string(field)};
  return {bundle, field * FieldBytes() + batch * batch_bytes};
}

LibraryPasses PlanLibraryPasses(const RoundContext& context, bool bundles, RoundWork& work) {
  const Setup& setup = context.setup;
  LibraryPasses passes = Arrange(context, bundles, /*is_batched=*/false);
  if (context.last_axis > 0 && std::max(passes.spectra.batch_bytes, passes.slab.batch_bytes) > setup.BufferLimit())
    passes = Arrange(context, bundles, /*is_batched=*/true);

  AddArrays(setup, passes.spectra, work.arguments);
  if (passes.has_two_plans) AddArrays(setup, passes.slab, work.arguments);
  AddArrays(setup, passes.points, work.arguments);
  for (const Term& inverse : context.round.inverses) work.arguments.AddLoads(context, LoadsOf(context, inverse[0]));
  work.pointwise = PlanPointwise(context, /*transposes=*/false, work.arguments);
  work.update = PlanUpdate(context, std::nullopt, work.arguments);
  work.sweeps_modes = context.forwards > 0;
  work.partials = work.sweep.GroupsFor(passes.lines * context.band[0].length);
  return passes;
}

}  // namespace nablacl::spectral
