#include "spectral/emit/fused_code.hpp"
#include "spectral/engines/cpu/cpu_engine.hpp"
#include "spectral/line_plan.hpp"
#include "spectral/plan/gpu_shape.hpp"

namespace nablacl::spectral {
namespace {

/// How many cells of the next line each butterfly of a level prefetches. The first two levels share that work.
int FetchesOf(const std::vector<int>& radices, std::size_t level) { return level < 2 ? (radices[level] + 1) / 2 : 0; }

/// Appends all levels but that of the last radix, and returns their names, widest first. They decimate in frequency,
/// or `in_time`.
std::vector<std::string> AppendLevels(KernelSource& source, const std::string& name, int length,
                                      const std::vector<int>& radices, bool in_time) {
  std::vector<std::string> levels;
  for (const int radix : radices) source.IncludeButterfly(radix);
  int span = length;
  for (std::size_t level = 0; level + 1 < radices.size(); ++level) {
    const int radix = radices[level];
    span /= radix;
    levels.push_back(fmt::format("{}{}", name, level));
    source.Include({"cpu_stage.cl"}, {{"STAGE", levels.back()},
                                      {"LENGTH", length},
                                      {"RADIX", radix},
                                      {"SPAN", span},
                                      {"TWIDDLES", source.Twiddles(span, radix)},
                                      {"FETCHES", in_time ? 0 : FetchesOf(radices, level)},
                                      {"IN_TIME", in_time}});
  }
  return levels;
}

/// A macro that calls some levels in turn.
template <class Iterator>
Macro Sequence(const std::string& name, Iterator level, Iterator end) {
  std::string calls;
  for (; level != end; ++level) calls += *level + "(line, tables, ahead); ";
  return {name + "(line, tables, ahead)", calls};
}

/// Appends a transform by decimation in frequency, and returns the macros through which passes use it.
std::vector<Macro> AppendTransform(KernelSource& source, const std::string& name, int length,
                                   const std::vector<int>& radices) {
  const std::vector<std::string> levels = AppendLevels(source, name, length, radices, false);
  return {{"FIRST_RADIX", radices.front()},
          {"FIRST_STAGE", levels.front() + "_butterfly"},
          Sequence("MIDDLE_STAGES", levels.begin() + 1, levels.end()),
          {"LAST_RADIX", radices.back()},
          {"LAST_FETCHES", FetchesOf(radices, radices.size() - 1)}};
}

/// Appends the transform along y or z and the passes that use it. Along the last axis, that includes their kernel.
void AppendColumns(RoundCode& code, const CpuPasses& passes, int axis) {
  const RoundContext& context = code.context;
  const bool is_last = axis == context.last_axis;
  // A round that follows itself needs no second copy of its inverse pass.
  const int next_fields = is_last && !context.Repeats() ? passes.fused.fields.Next() : 0;
  const std::string name{AxisName(axis)}, positions = fmt::format("kPositions{}", axis);
  code.source.DefineList(positions, DigitReversal(passes.radices[axis]));
  const std::vector<Macro> transform =
      AppendTransform(code.source, name + "_fft", context.band[axis].length, passes.radices[axis]);
  const auto include = [&](std::vector<Macro> macros, std::size_t fields, bool has_kernel) {
    macros.insert(macros.end(), transform.begin(), transform.end());
    macros.insert(macros.end(), {{"FIELDS", fields},
                                 {"NEXT_FIELDS", next_fields},
                                 {"HAS_KERNEL", has_kernel},
                                 {"POSITIONS", positions},
                                 {"COLUMNS_PER_JOB", passes.columns_per_job}});
    code.source.Include({"fused_column.cl", "cpu_columns.cl"}, macros);
  };
  if (next_fields > 0) include(ColumnMacros(axis, "next", true), next_fields, false);
  include(ColumnMacros(axis, name, is_last && context.Repeats()), passes.fused.SourcesAlong(context, axis).size(),
          is_last);
}

// Copies of long pointwise code would gain little, and take long to compile.
Macro PointUnroll(const PointwisePlan& plan) { return {"POINT_UNROLL", plan.is_short ? "UNROLL" : "NO_UNROLL"}; }

/// The one row of a 1-D problem, spread over the lanes.
void AppendSpreadRow(RoundCode& code, const CpuPasses& passes) {
  KernelSource& source = code.source;
  const BandAxis& axis = code.context.band[0];
  const int lanes = passes.lanes, cells = axis.length / 2 / lanes;
  const auto mode = [lanes](int cell, int lane) { return cell * lanes + lane; };
  source.DefineList("kPositions", DigitReversal(passes.radices[0]));
  source.IncludeButterfly(lanes);
  std::vector<Macro> macros = AppendTransform(source, "x_fft", cells, passes.radices[0]);
  macros.insert(macros.end(),
                {{"NAME(suffix)", "x_##suffix"},
                 {"ALONG", 0},
                 {"FIELDS", 1},
                 {"HAS_KERNEL", false},
                 {"POSITIONS", "kPositions"},
                 {"ROW_PITCH", passes.scratch.row_pitch},
                 {"LANE_ROOTS", source.LaneRoots(cells + 1, axis.length, mode)},
                 {"LANE_TWIDDLES", source.LaneRoots(cells, axis.length / 2, std::multiplies())},
                 {"LANE_PHASES", source.LaneRoots(axis.HasWalls() ? cells + 1 : 0, 2 * axis.length, mode)},
                 PointUnroll(code.work.pointwise)});
  source.Include({"cpu_line_ends.cl", "cpu_columns.cl", "cpu_line.cl", "cpu_row_kernels.cl"}, macros);
}

/// A macro that transposes the arrays that are read into their lines of scratch, or those that are written out of them.
Macro MoveArrays(const PointwisePlan& plan, bool written) {
  std::string calls;
  for (const ArrayAccess& access : plan.accesses) {
    if (access.way != ArrayAccess::Way::kTransposed || access.is_written != written) continue;
    calls += fmt::format("move_rows(ARGUMENTS, {}, {}, y, z, {}); ", access.array, access.line, written);
  }
  return {written ? "WRITE_ARRAYS(y, z)" : "READ_ARRAYS(y, z)", calls};
}

/// The pass along x, with a row in each lane.
void AppendRows(RoundCode& code, const CpuPasses& passes) {
  const int length = RowLength(code.context.setup, code.context.band);
  const std::vector<int>& radices = passes.radices[0];
  const PointwisePlan& pointwise = code.work.pointwise;
  code.source.DefineList("kElements", DigitReversal({radices.rbegin(), radices.rend()}));
  std::vector<Macro> macros = AppendTransform(code.source, "x_inverse_fft", length, radices);
  const std::vector<std::string> forward = AppendLevels(code.source, "x_forward_fft", length, radices, true);
  macros.insert(macros.end(), {Sequence("FORWARD_STAGES", forward.rbegin(), forward.rend()),
                               PointUnroll(pointwise),
                               MoveArrays(pointwise, false),
                               MoveArrays(pointwise, true),
                               {"ROW_PITCH", passes.scratch.row_pitch},
                               {"Y_FIELDS", passes.fused.fields.Along(1)},
                               {"Z_FIELDS", passes.fused.fields.Along(2)}});
  code.source.Include({"cpu_rows.cl", "cpu_row_kernels.cl"}, macros);
}

}  // namespace

void AppendKernels(RoundCode& code, const CpuPasses& passes) {
  code.source.Define({{"SCRATCH_CELLS", passes.scratch.size},
                      {"ARRAY_LINES", passes.scratch.array_start},
                      {"ARRAY_PITCH", passes.scratch.array_pitch}});
  code.source.Include({"cpu_jobs.cl", "cpu_transpose.cl"});
  if (passes.transposes_arrays) code.source.Include({"cpu_arrays.cl"});
  AppendFusedWork(code, passes.fused);
  code.source.Include({"cpu_results.cl"});
  for (int axis = 1; axis <= code.context.last_axis; ++axis) AppendColumns(code, passes, axis);
  passes.spreads_row ? AppendSpreadRow(code, passes) : AppendRows(code, passes);
}

}  // namespace nablacl::spectral
