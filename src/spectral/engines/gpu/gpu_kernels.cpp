#include <numeric>

#include "spectral/emit/fused_code.hpp"
#include "spectral/engines/gpu/gpu_engine.hpp"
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

/// Appends a pass along y or z whose work is in the file `body`. One without fields is the successor's inverse pass,
/// which has no kernel of its own.
void AppendColumns(KernelSource& source, const std::string& prefix, const GpuPasses::Columns& pass,
                   std::string_view body, std::vector<Macro> macros) {
  const GroupShape& shape = pass.shape;
  const std::vector<int>& radices = shape.line.radices;
  const int length = shape.length * shape.column_parts;
  for (const Macro& macro : ColumnMacros(pass.axis, prefix, pass.fields == 0)) macros.push_back(macro);
  macros.insert(macros.end(), {{"IS_INVERSE", pass.is_inverse},
                               {"FIELDS", pass.fields},
                               {"GROUP_WIDTH", GroupWidth(shape)},
                               {"LINE_LENGTH", shape.length},
                               {"COLUMN_PARTS", shape.column_parts},
                               {"PART_ROOTS", shape.column_parts > 1 ? source.Roots(length, length) : 0},
                               {"ENTRY_RADIX", pass.is_inverse ? radices.front() : radices.back()},
                               {"EXIT_RADIX", pass.is_inverse ? radices.back() : radices.front()},
                               {"TRANSFORM", AppendTransform(source, prefix + "_fft", shape, pass.is_inverse)}});
  source.Include({"spectral/fused/column.cl", "spectral/gpu/column_ends.cl", body, "spectral/gpu/columns.cl"},
                 ShapeMacros(shape, macros));
}

void AppendFieldByField(KernelSource& source, const std::optional<GpuPasses::Columns>& pass) {
  if (!pass) return;
  std::vector<int> all(pass->fields);
  std::iota(all.begin(), all.end(), 0);
  AppendColumns(source, PrefixOf(pass->axis, pass->is_inverse), *pass, "spectral/gpu/one_field.cl", {Choice(all)});
}

void AppendRows(RoundCode& code, const GpuPasses& passes) {
  const auto& [shape, inverse_batch, forward_batch] = passes.rows;
  KernelSource& source = code.source;
  const bool twins = HasTwins(code.context.setup, code.context.band);
  source.Include(
      {"spectral/gpu/row_modes.cl", twins ? "spectral/gpu/twin_rows.cl" : "spectral/gpu/single_row.cl",
       "spectral/gpu/rows.cl"},
      ShapeMacros(shape, {{"INVERSE", AppendTransform(source, "x_inverse_fft", shape, true, inverse_batch)},
                          {"FORWARD", AppendTransform(source, "x_forward_fft", shape, false, forward_batch)},
                          {"TURNS", shape.turns},
                          {"TEAMS", shape.teams},
                          {"STASHES", static_cast<int>(shape.stash)},
                          {"INVERSE_BATCH", inverse_batch},
                          {"FORWARD_BATCH", forward_batch},
                          {"MODE_RADIX", shape.line.radices.front()},
                          {"POINT_RADIX", shape.line.radices.back()},
                          {"CHUNK_GROUPS", RowGroups(code.context, shape, passes.fused.arrays.chunk_size)}}));
}

void AppendUpdates(RoundCode& code, const GpuPasses& passes) {
  if (passes.updates.empty()) return;
  const int axis = code.context.last_axis;
  code.source.DefineList("kForwardCluster", passes.fused.fields.clusters.of_forward);
  if (passes.fused.chaining != Chaining::kNone)
    AppendColumns(code.source, "next", {axis, true, 0, passes.update_shape}, "spectral/gpu/one_field.cl", {});
  for (std::size_t cluster = 0; cluster < passes.updates.size(); ++cluster) {
    const GpuPasses::Cluster& update = passes.updates[cluster];
    AppendColumns(code.source, PrefixOf(axis, false, cluster), {axis, false, 1, passes.update_shape},
                  "spectral/gpu/update.cl",
                  {{"CLUSTER", cluster},
                   {"LAST_FORWARD", update.forwards.back()},
                   {"READS_AHEAD", update.reads_ahead},
                   {"NEXT_FIELDS", update.next_fields.size()},
                   Choice(update.next_fields)});
  }
}

}  // namespace

std::string PrefixOf(int axis, bool is_inverse, std::size_t cluster) {
  return fmt::format("{}_{}{}", AxisName(axis), is_inverse ? "inverse" : "forward",
                     cluster > 0 ? std::to_string(cluster + 1) : "");
}

void AppendKernels(RoundCode& code, const GpuPasses& passes) {
  AppendFusedWork(code, passes.fused);
  code.source.Include({"line/gpu/shared_line.cl", "spectral/gpu/groups.cl"});
  AppendFieldByField(code.source, passes.first_inverse);
  AppendFieldByField(code.source, passes.y_inverse);
  AppendRows(code, passes);
  AppendFieldByField(code.source, passes.y_forward);
  AppendUpdates(code, passes);
}

}  // namespace nablacl::spectral
