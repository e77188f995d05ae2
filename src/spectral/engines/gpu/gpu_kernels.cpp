#include <ranges>

#include "spectral/emit/fused_code.hpp"
#include "spectral/engines/gpu/gpu_engine.hpp"
#include "spectral/engines/gpu/gpu_transform.hpp"

namespace nablacl::spectral {
namespace {

std::vector<int> UpTo(std::size_t count) {
  return std::views::iota(0, static_cast<int>(count)) | std::ranges::to<std::vector>();
}

/// NAME(n, call), which calls a macro with number n of `fields` as a constant.
Macro Choice(const std::vector<int>& fields, const std::string& name = "CHOOSE") {
  std::string branches;
  for (std::size_t n = 0; n < fields.size(); ++n) {
    branches += fmt::format(fmt::runtime(n + 1 < fields.size() ? "if (n == {0}) {{ call({1}); }} else " : "call({1})"),
                            n, fields[n]);
  }
  return {name + "(n, call)", branches};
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
                               {"GROUP_DEPTH", GroupDepth(source.GetSetup(), shape)},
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
  AppendColumns(source, PrefixOf(pass->axis, pass->is_inverse), *pass, "spectral/gpu/one_field.cl",
                {Choice(UpTo(pass->fields))});
}

std::vector<Macro> StreamMacros(const RoundCode& code, const RowStream& stream) {
  // If NVIDIA's compiler merges the stores at the ends of the steps, the slots cannot stay in registers.
  return {Choice(UpTo(code.context.inverses), "CHOOSE_FIELD"),
          Choice(UpTo(stream.steps.size()), "CHOOSE_STEP"),
          {"KEEP_APART(step)", code.context.setup.device.TakesPtx() ? R"(asm volatile("// step " #step))" : ""}};
}

void AppendRows(RoundCode& code, const GpuPasses& passes) {
  const auto& [shape, inverse_batch, forward_batch] = passes.rows;
  KernelSource& source = code.source;
  const bool twins = HasTwins(code.context.setup, code.context.band), streams = !passes.fused.stream.steps.empty();
  std::vector<Macro> macros = streams ? StreamMacros(code, passes.fused.stream)
                                      : std::vector<Macro>{{"STASHES", static_cast<int>(shape.stash)},
                                                           {"INVERSE_BATCH", inverse_batch},
                                                           {"FORWARD_BATCH", forward_batch}};
  macros.insert(macros.end(), {{"INVERSE", AppendTransform(source, "x_inverse_fft", shape, true, inverse_batch)},
                               {"FORWARD", AppendTransform(source, "x_forward_fft", shape, false, forward_batch)},
                               {"TURNS", shape.turns},
                               {"TEAMS", shape.teams},
                               {"MODE_RADIX", shape.line.radices.front()},
                               {"POINT_RADIX", shape.line.radices.back()},
                               {"CHUNK_GROUPS", RowGroups(code.context, shape, passes.fused.arrays.chunk_size)}});
  source.Include({"spectral/gpu/row_modes.cl", twins ? "spectral/gpu/twin_rows.cl" : "spectral/gpu/single_row.cl",
                  streams ? "spectral/gpu/row_stream.cl" : "spectral/gpu/rows.cl", "spectral/gpu/row_kernel.cl"},
                 ShapeMacros(shape, macros));
}

void AppendSharedLaunch(RoundCode& code, const GpuPasses& passes) {
  const GpuPasses::SharedLaunch& launch = *passes.shared_launch;
  const std::size_t pair_bytes = 2 * code.context.setup.RealBytes();
  std::vector<int> starts = {0};
  std::string branches;
  for (const GpuPasses::Pass& pass : ListPasses(code.context, passes)) {
    const int items = pass.shape.Items(), together = launch.items / items;
    // Each of the groups that share a job has its own local memory.
    branches += fmt::format(
        "if (n == {0}) {1}_group(ARGUMENTS, shared + item / {2} % {3} * {4}, job * {3} + item / {2} % {3}, item % {5}, "
        "item % {2} / {5}); ",
        starts.size() - 1, pass.axis == 0 ? "x" : PrefixOf(pass.axis, pass.is_inverse, pass.cluster), items, together,
        pass.shape.LocalBytes() / pair_bytes, pass.axis == 0 ? pass.shape.line.threads : pass.shape.lines);
    starts.push_back(starts.back() + static_cast<int>(pass.groups) / together);
  }
  code.source.DefineList("kPassStarts", starts);
  code.source.Include({"spectral/gpu/shared_launch.cl"}, {{"ITEMS", launch.items},
                                                          {"SHARED_PAIRS", launch.local_bytes / pair_bytes},
                                                          {"PASSES", starts.size() - 1},
                                                          {"FIRST_UPDATE", starts.size() - 1 - passes.updates.size()},
                                                          {"CHAINS", passes.fused.chaining != Chaining::kNone},
                                                          {"RUN_PASS(n, job)", branches},
                                                          {"HAS_PTX", code.context.setup.device.TakesPtx()}});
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
  if (passes.shared_launch) AppendSharedLaunch(code, passes);
}

}  // namespace nablacl::spectral
