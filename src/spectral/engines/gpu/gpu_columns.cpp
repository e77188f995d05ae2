#include "spectral/engines/gpu/gpu_columns.hpp"

#include <numeric>

#include "spectral/engines/fused_passes.hpp"
#include "spectral/engines/gpu/gpu_transform.hpp"

namespace nablacl::spectral {
namespace {

/// CHOOSE(n, call), which calls a macro with number n of `fields` as a constant.
Macro Choice(const std::vector<int>& fields) {
  std::string branches;
  for (std::size_t n = 0; n < fields.size(); ++n) {
    branches +=
        fmt::format(fmt::runtime(n + 1 < fields.size() ? "if (n == {0}) call({1}); else " : "call({1})"), n, fields[n]);
  }
  return {"CHOOSE(n, call)", branches};
}

/// The indices at which `clusters` holds `cluster`.
std::vector<int> MembersOf(const std::vector<int>& clusters, int cluster) {
  std::vector<int> members;
  for (int index = 0; index < std::ssize(clusters); ++index) {
    if (clusters[index] == cluster) members.push_back(index);
  }
  return members;
}

struct ColumnPass {
  std::string prefix;
  int axis;
  bool is_inverse;
  int fields;  // that have work-groups of their own; 0 for the successor's pass, which has no kernel
};

/// Appends a pass along y or z whose work is in the file `body`, and returns its launch for one plane or y row.
Launch AppendColumns(RoundBuilder& builder, const ColumnPass& pass, const GroupShape& shape, std::string_view body,
                     std::vector<Macro> macros) {
  KernelSource& source = builder.source;
  const std::vector<int>& radices = shape.line.radices;
  const int length = shape.length * shape.split;
  // PoCL runs a work-item twice in a group of width 1, before a loop with barriers.
  const int width = shape.lines > 1 ? shape.lines : shape.line.threads;
  const bool is_last = pass.axis == builder.band.dimensions - 1;
  for (const Macro& macro : FusedPasses::ColumnMacros(pass.axis, pass.prefix, pass.fields == 0))
    macros.push_back(macro);
  macros.insert(macros.end(), {{"IS_INVERSE", pass.is_inverse},
                               {"FIELDS", pass.fields},
                               {"GROUP_WIDTH", width},
                               {"LINE_LENGTH", shape.length},
                               {"COLUMN_PARTS", shape.split},
                               {"PART_ROOTS", shape.split > 1 ? source.Roots(length, length) : 0},
                               {"ENTRY_RADIX", pass.is_inverse ? radices.front() : radices.back()},
                               {"EXIT_RADIX", pass.is_inverse ? radices.back() : radices.front()},
                               {"TRANSFORM", AppendTransform(source, pass.prefix + "_fft", shape, pass.is_inverse)}});
  source.Include({"spectral/fused/column.cl", "spectral/gpu/column_ends.cl", body, "spectral/gpu/columns.cl"},
                 ShapeMacros(shape, macros));
  const std::size_t tiles = builder.setup.ModeLayout(builder.band).extents.cells / shape.lines;
  return {.kernel = pass.prefix + "_columns",
          .groups = tiles * shape.split * pass.fields,
          .width = width,
          .height = shape.lines * shape.line.threads / width,
          .skips_registers = !is_last,
          .skipped_buffer = pass.axis == 2 ? "rows" : "",
          .may_be_done = is_last && pass.is_inverse};
}

GroupShape UpdateShape(const RoundBuilder& builder) {
  return ShapeColumns(builder.setup, builder.band, builder.band.dimensions - 1,
                      builder.clusters.Most(builder.clusters.of_forward), builder.setup.tuning.last_forward)
      .value();
}

bool Chains(const RoundBuilder& builder) {
  const int next_fields = builder.clusters.Most(builder.clusters.of_next);
  return next_fields > 0 && UpdateShape(builder).split == 1 && ChainsOnGpu(builder.setup, builder.band, next_fields);
}

}  // namespace

std::optional<Launch> AddColumns(RoundBuilder& builder, int axis, bool is_inverse, int fields) {
  const FusedTuning& tuning = builder.setup.tuning;
  const bool is_last = axis == builder.band.dimensions - 1;
  if (fields == 0 || (is_last && builder.is_primed)) return std::nullopt;
  const GroupShape shape =
      ShapeColumns(builder.setup, builder.band, axis, 0, is_last ? tuning.first_inverse : tuning.middle).value();
  const std::string prefix = fmt::format("{}_{}", AxisName(axis), is_inverse ? "inverse" : "forward");
  std::vector<int> all(fields);
  std::iota(all.begin(), all.end(), 0);
  return AppendColumns(builder, {prefix, axis, is_inverse, fields}, shape, "spectral/gpu/one_field.cl", {Choice(all)});
}

// Without walls, a work-item ends the forward transform with just the modes that it starts the inverse one with.
bool HandsOver(const RoundBuilder& builder) {
  if (builder.clusters.of_next.empty() || builder.band[builder.band.dimensions - 1].walls) return false;
  return builder.only_feeds_successor ? UpdateShape(builder).split == 1 : builder.Repeats() && Chains(builder);
}

std::vector<Launch> AddUpdate(RoundBuilder& builder) {
  const Clusters& clusters = builder.clusters;
  const GroupShape shape = UpdateShape(builder);
  const int axis = builder.band.dimensions - 1;
  const bool chains = HandsOver(builder) || Chains(builder);
  builder.source.DefineList("kForwardCluster", clusters.of_forward);
  if (chains) AppendColumns(builder, {"next", axis, true, 0}, shape, "spectral/gpu/one_field.cl", {});
  std::vector<Launch> launches;
  for (int cluster = 0; cluster < clusters.count; ++cluster) {
    const std::vector<int> forwards = MembersOf(clusters.of_forward, cluster),
                           next = chains ? MembersOf(clusters.of_next, cluster) : std::vector<int>();
    const std::string prefix =
        fmt::format("{}_forward{}", AxisName(axis), cluster > 0 ? std::to_string(cluster + 1) : "");
    const int ahead =
        ReadsAhead(builder.setup, shape, static_cast<int>(forwards.size()), builder.MostReads() / clusters.count);
    launches.push_back(AppendColumns(builder, {prefix, axis, false, 1}, shape, "spectral/gpu/update.cl",
                                     {{"CLUSTER", cluster},
                                      {"LAST_FORWARD", forwards.back()},
                                      {"READS_AHEAD", ahead},
                                      {"NEXT_FIELDS", next.size()},
                                      Choice(next)}));
    if (chains) launches.back().chaining_part = 1;
  }
  return launches;
}

}  // namespace nablacl::spectral
