#include "fft/pruned/programs.hpp"

#include <algorithm>
#include <optional>

#include "codegen/device_profile.hpp"
#include "fft/templates.hpp"
#include "line/cpu/cpu_transform.hpp"
#include "line/gpu/gpu_transform.hpp"

namespace nablacl::fft::pruned {
namespace {

using enum Operation;
using line::Direction;

/// The transform of one kind of line.
struct Step {
  std::string name;
  AxisIndex axis;
  Direction direction;
  line::Hooks hooks;
};

std::vector<Step> StepsOf(const Box& box, Operation operation) {
  const auto get = [](const char* what) { return fmt::format("get_{}(ARGUMENTS, p, index)", what); };
  const auto put = [](const char* what) { return fmt::format("put_{}(ARGUMENTS, p, index, value)", what); };
  const std::string held = box.IsForCores() ? "held[index]" : "held[s]";
  const std::string parameters = fmt::format("PARAMETERS, Place p, {}cplx* held", box.IsForCores() ? "global " : "");
  std::vector<Step> steps;
  const auto add = [&](const char* name, AxisIndex axis, Direction direction, std::string load, std::string store) {
    steps.push_back({name, axis, direction, {parameters, std::move(load), std::move(store)}});
  };
  if (operation != kToModes) {
    add("sticks_in", kZ, Direction::kInverse, get("coefficient"), put("stick"));
    add("columns_in", kY, Direction::kInverse, get("crossing"), put("column"));
    add("rows_in", kX, Direction::kInverse, get("row"),
        operation == kPotential ? held + " = times_potential(ARGUMENTS, p, index, value)"
                                : put(operation == kDensity ? "density" : "point"));
  }
  if (operation == kToModes || operation == kPotential) {
    add("rows_out", kX, Direction::kForward, operation == kPotential ? held : get("point"), put("row"));
    add("columns_out", kY, Direction::kForward, get("column"), put("crossing"));
    add("sticks_out", kZ, Direction::kForward, get("stick"), put("coefficient"));
  }
  return steps;
}

/// The transform of a single point.
void AppendIdentity(line::LineSource& source, const Step& step, std::string_view last_parameters) {
  source.Append(fmt::format(
      "INLINE void {}({}, {}) {{\n  const int index = 0, s = 0;\n  const cplx value = {};\n  {};\n  (void)s;\n}}\n",
      step.name, step.hooks.parameters, last_parameters, step.hooks.load, step.hooks.store));
}

std::vector<Launch> AppendForCores(line::LineSource& source, const Box& box, Operation operation) {
  const bool goes_in = operation != kToModes, goes_out = operation == kToModes || operation == kPotential;
  source.Define({{"SKIPS_FETCHES", false}});
  source.Include({"line/cpu/cache.cl", "fft/jobs.cl"});
  for (const Step& step : StepsOf(box, operation)) {
    if (const int length = box.lengths[step.axis]; length > 1) {
      line::cpu::AppendTransform(source, step.name, line::cpu::RadicesOf(length), step.direction, step.hooks);
    } else {
      AppendIdentity(source, step, "global cplx* line, global const pair* tables, Ahead ahead");
    }
  }
  source.Include({"fft/pruned/cpu.cl"}, {{"GOES_IN", goes_in},
                                         {"GOES_OUT", goes_out},
                                         {"IS_SUMMED", operation == kDensity},
                                         {"LINE_ROOM", box.LineRoom()}});
  std::vector<Launch> launches;
  if (goes_in) launches.push_back({"sticks_in_kernel", Launch::kSticks});
  launches.push_back({.kernel = "planes_kernel", .over = Launch::kPlanes, .is_summed = operation == kDensity});
  if (goes_out) launches.push_back({"sticks_out_kernel", Launch::kSticks});
  return launches;
}

struct GroupShape {
  line::gpu::Shape shape;
  int lines = 1, line_pairs = 1;
};

/// With the fewest seats over all levels, and as many lines as fill a work-group or an access to memory.
GroupShape ShapeOf(const DeviceInfo& device, const Box& box, AxisIndex axis) {
  constexpr int kAccessBytes = 128, kRowItems = 128, kMostColumnItems = 512, kCompilerLocalBytes = 256;
  const int length = box.lengths[axis], cell = 2 * static_cast<int>(BytesOf(box.numbers.precision));
  const codegen::DeviceProfile::Hardware& hardware = codegen::ProfileOf(device).hardware;
  const int most_items =
      static_cast<int>(std::min({device.max_work_group_size, device.max_work_item_sizes[0], hardware.most_items}));
  std::optional<GroupShape> best;
  double least = 0;
  for (const int elements : {8, 12, 16}) {
    const line::SharedLine shared = length > 1 ? line::ShareLine(length, elements) : line::SharedLine();
    int lines = axis == kX ? std::max(kRowItems / shared.threads, 1) : kAccessBytes / cell;
    while (axis != kX && 2 * lines * shared.threads <= kRowItems) lines *= 2;
    for (; lines > 0; lines /= 2) {
      const int interleave = axis == kX ? 1 : lines, per_bank_row = hardware.bank_bytes / (cell * interleave);
      const int pairs = line::gpu::PaddedLength(length, shared.radices, per_bank_row);
      if (lines * shared.threads > std::min(most_items, kMostColumnItems) ||
          std::cmp_greater(lines * pairs * cell + kCompilerLocalBytes, device.local_memory_bytes))
        continue;
      const double cost =
          shared.threads * shared.seats * static_cast<double>(shared.radices.size()) * (1 + 0.02 * shared.seats);
      if (best && cost >= least) break;
      least = cost;
      best = {{.length = length,
               .line = shared,
               .interleave = interleave,
               .local_pairs = pairs * interleave,
               .padding = [=](int span, int radix) { return line::gpu::SpreadOverBanks(span, radix, per_bank_row); }},
              lines,
              pairs};
      break;
    }
  }
  if (!best)
    throw InputError(fmt::format("a pruned FFT's line of {} points does not fit a work-group of this device", length));
  return *best;
}

std::vector<Launch> AppendForGpu(line::LineSource& source, const DeviceInfo& device, const Box& box,
                                 Operation operation) {
  source.Include({"line/gpu/shared_line.cl"});
  std::vector<Launch> launches;
  std::string calls;
  for (const Step& step : StepsOf(box, operation)) {
    const auto [shape, lines, line_pairs] = ShapeOf(device, box, step.axis);
    if (shape.length > 1) {
      line::gpu::AppendTransform(source, step.name, shape, step.direction, step.hooks);
    } else {
      AppendIdentity(source, step, "local real* local_line, uint t, global const pair* tables");
    }
    calls += step.name + "(ARGUMENTS, p, held, local_line, t, tables); ";
    if (step.name == "rows_in" && operation == kPotential) continue;
    const bool is_summed = step.axis == kX && operation == kDensity;
    launches.push_back({step.name + "_kernel", static_cast<Launch::Over>(step.axis), static_cast<std::size_t>(lines),
                        static_cast<std::size_t>(lines) * shape.line.threads, is_summed});
    source.Include({"fft/pruned/gpu_pass.cl"}, {{"KERNEL", launches.back().kernel},
                                                {"ALONG", static_cast<int>(step.axis)},
                                                {"THREADS", shape.line.threads},
                                                {"SEATS", shape.line.seats},
                                                {"LINES", lines},
                                                {"LINE_PAIRS", line_pairs},
                                                {"IS_SUMMED", is_summed},
                                                {"TRANSFORMS", std::exchange(calls, "")}});
  }
  if (box.is_real) source.Include({"fft/pruned/gpu_part.cl"});
  return launches;
}

}  // namespace

int Box::LineRoom() const { return line::cpu::RoomFor(std::ranges::max(lengths)) + 1; }

WrittenProgram WriteProgram(const DeviceInfo& device, const Box& box, Operation operation) {
  WrittenProgram program{line::LineSource(box.numbers, Templates())};
  program.source.Define(
      {{"NX", box.lengths[kX]}, {"NY", box.lengths[kY]}, {"NZ", box.lengths[kZ]}, {"IS_REAL", box.is_real}});
  program.source.Include({"fft/pruned/lines.cl"});
  program.launches = box.IsForCores() ? AppendForCores(program.source, box, operation)
                                      : AppendForGpu(program.source, device, box, operation);
  if (box.is_real && (operation == kToModes || operation == kPotential)) {
    const std::size_t items = std::min<std::size_t>(device.max_work_group_size, 128);
    program.launches.push_back({"part_kernel", Launch::kModes, items, items});
  }
  return program;
}

}  // namespace nablacl::fft::pruned
