#include "spectral/plan/describe.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace nablacl::spectral {
namespace {

using Lines = std::vector<std::string>;

template <class Number>
std::string Counted(Number count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string PassLine(int axis, bool is_inverse, std::size_t fields, const std::string& shape) {
  return fmt::format("{} {}: {}; {}", AxisName(axis), is_inverse ? "inverse" : "forward", Counted(fields, "field"),
                     shape);
}

std::string RowLine(const RoundContext& context, const std::string& shape) {
  return fmt::format("x and the points: {} in, {} out; {}", Counted(context.inverses, "field"), context.forwards,
                     shape);
}

std::string InheritedLine(const RoundContext& context, const FusedPasses& fused) {
  return PassLine(context.last_axis, true, fused.fields.Along(context.last_axis), "done by the round before");
}

std::string Radices(const std::vector<int>& radices) { return fmt::format("radices {}", fmt::join(radices, " x ")); }

std::string ShapeText(const GroupShape& shape) {
  std::string text =
      fmt::format("{}, groups of {} with {} each", Radices(shape.line.radices),
                  Counted(shape.lines / shape.teams, "line"), Counted(shape.line.threads * shape.teams, "work-item"));
  if (shape.teams > 1) text += fmt::format(" in {} teams", shape.teams);
  if (shape.column_parts > 1) text += fmt::format(", a column in {} parts", shape.column_parts);
  if (shape.stash != Stash::kNone) text += ", fields wait in private memory";
  return text;
}

/// The first line names the engine.
Lines Describe(const RoundContext&, const ColumnPlan&) { return {"recurrences along the columns"}; }
Lines Describe(const RoundContext&, const NoTransforms&) { return {"no transforms"}; }

Lines Describe(const RoundContext& context, const CpuPasses& passes) {
  Lines lines = {fmt::format("CPU shape, {} with {}", Counted(passes.workers, "core"), Counted(passes.lanes, "lane"))};
  for (int axis = context.last_axis; axis > 0 && context.inverses > 0; --axis) {
    lines.push_back(axis == context.last_axis && passes.fused.inherits_first_pass
                        ? InheritedLine(context, passes.fused)
                        : PassLine(axis, true, passes.fused.fields.Along(axis), Radices(passes.radices[axis])));
  }
  lines.push_back(RowLine(context, Radices(passes.radices[0]) + (passes.spreads_row ? ", and across the lanes" : "")));
  for (int axis = 1; axis <= context.last_axis && context.forwards > 0; ++axis)
    lines.push_back(PassLine(axis, false, context.forwards, Radices(passes.radices[axis])));
  return lines;
}

Lines Describe(const RoundContext& context, const GpuPasses& passes) {
  Lines lines = {"GPU shape"};
  const auto add = [&](const std::optional<GpuPasses::Columns>& pass) {
    if (pass) lines.push_back(PassLine(pass->axis, pass->is_inverse, pass->fields, ShapeText(pass->shape)));
  };
  if (passes.fused.inherits_first_pass) lines.push_back(InheritedLine(context, passes.fused));
  add(passes.first_inverse);
  add(passes.y_inverse);
  lines.push_back(RowLine(context, ShapeText(passes.rows.shape)));
  if (const RowStream& stream = passes.fused.stream; !stream.steps.empty())
    lines.back() += fmt::format(", field by field with up to {} waiting", stream.slots - 1);
  add(passes.y_forward);
  for (const GpuPasses::Cluster& update : passes.updates)
    lines.push_back(PassLine(context.last_axis, false, update.forwards.size(), ShapeText(passes.update_shape)));
  return lines;
}

Lines Describe(const RoundContext& context, const LibraryPasses& passes) {
  const std::string plans = passes.has_two_plans
                                ? fmt::format("{} along {} and {} across it", Counted(passes.spectra.batches, "FFT"),
                                              AxisName(context.last_axis), passes.points.batches)
                                : "one FFT";
  return {"library engine", fmt::format("points: {} in, {} out; {} for each{}", Counted(context.inverses, "field"),
                                        context.forwards, plans, passes.points.is_bundled ? ", all in one array" : "")};
}

void DescribeUpdate(const RoundContext& context, const RoundWork& work, Lines& lines) {
  std::size_t reads = 0, stores = 0;
  for (const UpdatePlan::Variant& variant : work.update.variants) {
    reads = std::max(reads, variant.reads.size());
    stores = std::max<std::size_t>(stores, std::ranges::count(variant.results, true, &UpdatePlan::Result::is_stored));
  }
  stores += work.update.temporaries.size();
  if (reads + stores == 0) return;
  Lines accesses;
  if (reads > 0) accesses.push_back("reads up to " + Counted(reads, "field"));
  if (stores > 0) accesses.push_back("stores up to " + Counted(stores, "field"));
  lines.push_back(fmt::format("{}, {}: {}", context.round.SumsModes() ? "sums over modes" : "update",
                              work.sweeps_modes ? "as a sweep" : "within that pass", fmt::join(accesses, ", ")));
}

void DescribeLinks(const RoundContext& context, const FusedPasses& fused, int handed, Lines& lines) {
  if (fused.chaining != Chaining::kNone) {
    lines.push_back(fmt::format("goes on with the next {}'s {} inverse; {}",
                                context.Repeats() || !context.round.variants.empty() ? "stage" : "round",
                                AxisName(context.last_axis),
                                fused.chaining == Chaining::kHandOver ? "hands over " + Counted(handed, "field")
                                                                      : "its input goes through memory"));
  }
  if (fused.runs_stages) lines.emplace_back("one launch does it all");
  const FusedArrays& arrays = fused.arrays;
  if (arrays.chunks.size() > 1) {
    lines.push_back(fmt::format("{} of up to {}{}", Counted(arrays.chunks.size(), "chunk"),
                                Counted(arrays.chunk_size, context.last_axis == 2 ? "plane" : "row"),
                                context.setup.split.Exchanges() ? ", each sent while another is worked on" : ""));
  }
}

}  // namespace

std::vector<std::string> DescribeRound(const RoundContext& context, const PassPlan& plan) {
  Lines lines = std::visit([&](const auto& passes) { return Describe(context, passes); }, plan.passes);
  const Round& round = context.round;
  if (!round.reductions.empty()) lines.front() += ", " + Counted(round.reductions.size(), "reduction");
  if (round.space.open != 0) lines.front() += ", on twice the points along each open axis";
  if (round.is_constant) lines.front() += ", only when a parameter has changed";
  DescribeUpdate(context, plan.work, lines);
  if (const FusedPasses* fused = plan.Fused()) DescribeLinks(context, *fused, plan.work.update.handed, lines);
  for (std::size_t i = 1; i < lines.size(); ++i) lines[i].insert(0, "  ");
  return lines;
}

}  // namespace nablacl::spectral
