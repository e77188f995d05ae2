#include "line/cpu/cpu_transform.hpp"
#include "line/radices.hpp"
#include "spectral/emit/fused_code.hpp"
#include "spectral/emit/load_code.hpp"
#include "spectral/engines/cpu/cpu_engine.hpp"

namespace nablacl::spectral {
namespace {

/// Appends the transform along y or z and the passes that use it. Along the last axis, that includes their kernel.
void AppendColumns(RoundCode& code, const CpuPasses& passes, int axis) {
  const RoundContext& context = code.context;
  const bool is_last = axis == context.last_axis;
  // A round that follows itself needs no second copy of its inverse pass.
  const int next_fields = is_last && !context.Repeats() ? passes.fused.fields.Next() : 0;
  const std::string name{AxisName(axis)};
  const std::vector<Macro> transform = line::cpu::AppendForHooks(code.source, name + "_fft", passes.radices[axis]);
  const auto include = [&](std::vector<Macro> macros, std::size_t fields, bool has_kernel) {
    macros.insert(macros.end(), transform.begin(), transform.end());
    macros.insert(macros.end(), {{"FIELDS", fields},
                                 {"NEXT_FIELDS", next_fields},
                                 {"HAS_KERNEL", has_kernel},
                                 {"LENGTH", "(AXIS.walls ? AXIS.points : AXIS.length)"},
                                 {"COLUMNS_PER_JOB", passes.columns_per_job}});
    code.source.Include({"spectral/fused/column.cl", "line/cpu/hooks.cl", "spectral/cpu/columns.cl"}, macros);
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
  source.IncludeButterfly(lanes);
  std::vector<Macro> macros = line::cpu::AppendForHooks(source, "x_fft", passes.radices[0]);
  macros.insert(macros.end(),
                {{"NAME(suffix)", "x_##suffix"},
                 {"ALONG", 0},
                 {"FIELDS", 1},
                 {"HAS_KERNEL", false},
                 {"AXIS", "CELL_AXIS"},
                 {"LENGTH", "AXIS.length"},
                 {"ROW_PITCH", passes.scratch.row_pitch},
                 {"LANE_ROOTS", source.LaneRoots(cells + 1, axis.length, mode)},
                 {"LANE_TWIDDLES", source.LaneRoots(cells, axis.length / 2, std::multiplies())},
                 {"LANE_PHASES", source.LaneRoots(axis.HasWalls() ? cells + 1 : 0, 2 * axis.length, mode)},
                 PointUnroll(code.work.pointwise)});
  source.Include({"spectral/cpu/line_ends.cl", "line/cpu/hooks.cl", "spectral/cpu/columns.cl", "spectral/cpu/line.cl",
                  "spectral/cpu/row_kernels.cl"},
                 macros);
}

/// A macro that transposes the arrays that are read into their lines of scratch, or those that are written out of them.
Macro MoveArrays(const RoundCode& code, bool written) {
  std::string calls;
  for (const ArrayAccess& access : code.work.pointwise.accesses) {
    if (access.way != ArrayAccess::Way::kTransposed || access.is_written != written) continue;
    calls +=
        fmt::format("move_rows(ARGUMENTS, {}, {}, y, z, {}); ", WithStrides(code, access.array), access.line, written);
  }
  return {written ? "WRITE_ARRAYS(y, z)" : "READ_ARRAYS(y, z)", calls};
}

/// The pass along x, with a row in each lane.
void AppendRows(RoundCode& code, const CpuPasses& passes) {
  const std::vector<int>& radices = passes.radices[0];
  const PointwisePlan& pointwise = code.work.pointwise;
  code.source.DefineList("kElements", line::DigitReversal({radices.rbegin(), radices.rend()}));
  std::vector<Macro> macros = line::cpu::AppendInFrequency(code.source, "x_inverse_fft", radices);
  macros.insert(macros.end(), {line::cpu::AppendInTime(code.source, "x_forward_fft", radices),
                               PointUnroll(pointwise),
                               MoveArrays(code, false),
                               MoveArrays(code, true),
                               {"ROW_PITCH", passes.scratch.row_pitch},
                               {"Y_FIELDS", passes.fused.fields.Along(1)},
                               {"Z_FIELDS", passes.fused.fields.Along(2)}});
  code.source.Include({"spectral/cpu/rows.cl", "spectral/cpu/row_kernels.cl"}, macros);
}

}  // namespace

void AppendKernels(RoundCode& code, const CpuPasses& passes) {
  code.source.Define({{"SCRATCH_CELLS", passes.scratch.size},
                      {"ARRAY_LINES", passes.scratch.array_start},
                      {"ARRAY_PITCH", passes.scratch.array_pitch}});
  code.source.Include({"line/cpu/cache.cl", "spectral/cpu/jobs.cl", "line/cpu/transpose.cl"});
  if (passes.transposes_arrays) code.source.Include({"spectral/cpu/arrays.cl"});
  AppendFusedWork(code, passes.fused);
  code.source.Include({"spectral/cpu/results.cl"});
  for (int axis = 1; axis <= code.context.last_axis; ++axis) AppendColumns(code, passes, axis);
  passes.spreads_row ? AppendSpreadRow(code, passes) : AppendRows(code, passes);
}

}  // namespace nablacl::spectral
