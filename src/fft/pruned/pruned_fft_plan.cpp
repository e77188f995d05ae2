#include "nablacl/fft/pruned_fft_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <map>
#include <mutex>

#include "backend/reals.hpp"
#include "core/arithmetic.hpp"
#include "fft/cores.hpp"
#include "fft/plan/call.hpp"
#include "fft/plan/operands.hpp"
#include "fft/plan/workspace_lease.hpp"
#include "fft/pruned/programs.hpp"
#include "fft/templates.hpp"

namespace nablacl {

using namespace fft::pruned;

namespace {

/// `Call` of kernels/fft/pruned/lines.cl.
struct KernelCall {
  cl_ulong in, out, points, band_distance;
  cl_ulong sticks, planes, unparted, rooms, room_size;
  cl_int bands, groups, first_band;
  Extents extents;
};

struct CompiledProgram {
  std::vector<std::pair<Launch, Kernel>> launches;
  DeviceMemory tables;
};

/// The arrays of a call, null where it has none.
struct Arrays {
  const FftBuffer *in = nullptr, *out = nullptr, *points = nullptr;
  std::span<const double> weights;
};

}  // namespace

struct PrunedFftPlan::State {
  State(const OpenclBackend& owner, const PrunedFftSpec& spec, const FftWorkspace& scratch)
      : backend(owner),
        workspace(scratch),
        batch(spec.batch),
        band_distance(std::max(spec.band_distance, spec.modes.size())) {
    const DeviceInfo& device = backend.Info();
    const ModeMap modes(spec, fft::HasCores(device));
    device.Require(spec.precision);
    if (batch > INT_MAX / 2 || band_distance > (std::size_t{1} << 58) / batch)
      throw InputError("the pruned FFT's batch is too large");
    box = {
        modes.lengths, spec.real, {spec.precision, fft::HasCores(device) ? fft::LanesOf(device, spec.precision) : 1}};
    LayOutWorkspace(modes.extents);
    map = backend.Allocate("fft tables", modes.tables.size() * sizeof(cl_int));
    fft::OnPlanningQueue(backend).Write(Buffer<cl_int>(map), modes.tables);
  }

  std::size_t RealBytes() const { return BytesOf(box.numbers.precision); }
  std::size_t GroupBands() const { return box.numbers.lanes * (box.is_real ? 2UL : 1UL); }
  std::size_t Points() const { return 1UL * box.lengths[kX] * box.lengths[kY] * box.lengths[kZ]; }

  /// A few groups at a time go through the workspace, so that it stays small, and in the cache if they fit.
  void LayOutWorkspace(const Extents& extents) {
    constexpr std::size_t kCoreBytes = 8 << 20, kGpuBytes = 512 << 20;
    const std::size_t cell = 2 * RealBytes() * box.numbers.lanes, plane = 1UL * box.lengths[kY] * extents.x_pitch;
    const std::size_t sticks = 1UL * box.lengths[kZ] * extents.stick_pitch,
                      planes = box.IsForCores() ? 0 : plane * box.lengths[kZ];
    const std::size_t unparted = box.is_real ? 2UL * extents.modes : 0;
    const std::size_t wanted = box.IsForCores() ? kCoreBytes : std::min(kGpuBytes, backend.MemoryLimit() / 16);
    groups =
        std::clamp<std::size_t>(wanted / (cell * (sticks + planes + unparted)), 1, CeilDivide(batch, GroupBands()));
    layout = {.band_distance = 2 * band_distance, .sticks = fft::kCounterBytes / cell, .extents = extents};
    layout.planes = layout.sticks + groups * sticks;
    layout.unparted = layout.planes + groups * planes;
    layout.rooms = layout.unparted + groups * unparted;
    layout.room_size = box.IsForCores() ? 2UL * box.LineRoom() + plane : 0;
    workspace_bytes = cell * (layout.rooms + layout.room_size * backend.Info().compute_units);
  }

  const CompiledProgram& ProgramFor(Operation operation) {
    if (const auto found = programs.find(operation); found != programs.end()) return found->second;
    const WrittenProgram written = WriteProgram(backend.Info(), box, operation);
    const Program built = fft::CompileGenerated(backend, written.source.Text(), "pruned FFT");
    CompiledProgram program{.tables = fft::UploadTables(backend, written.source, box.numbers.precision)};
    for (const Launch& launch : written.launches)
      program.launches.emplace_back(launch, built.CreateKernel(launch.kernel));
    return programs[operation] = std::move(program);
  }

  /// What is read may share memory with what is written only as the same array of coefficients.
  void Check(Operation operation, const Arrays& arrays, std::size_t bands, cl_mem scratch) const {
    fft::MemoryCheck memory(backend.Context()());
    const auto check = [&](std::string_view name, const FftBuffer* array, bool is_complex, std::size_t count,
                           bool written) {
      if (array == nullptr) return fft::Span();
      if (array->Imaginary().memory != nullptr) throw InputError("a pruned FFT takes no split arrays");
      const std::size_t element = RealBytes() * (is_complex ? 2 : 1);
      fft::CheckElements(name, array->Real().type, box.numbers.precision, is_complex);
      return memory.Check(name, {array->Real().memory, array->Real().offset_bytes}, count * element, element, written);
    };
    const std::size_t coefficients = (bands - 1) * band_distance + layout.extents.modes;
    const bool has_boxes = operation == Operation::kToPoints || operation == Operation::kToModes;
    const fft::Span in = check("input", arrays.in, true, coefficients, false),
                    out = check("output", arrays.out, true, coefficients, true);
    const fft::Span points =
        check(has_boxes    ? "array of boxes"
              : arrays.out ? "potential"
                           : "density",
              arrays.points, has_boxes && !box.is_real, Points() * (has_boxes ? bands : 1), arrays.out == nullptr);
    if ((in.Overlaps(out) && in.begin != out.begin) || points.Overlaps(arrays.out ? out : in))
      throw InputError("the FFT's input and output overlap");
    const fft::Span own = memory.Check("workspace", {scratch}, workspace_bytes, 1, true);
    if (own.Overlaps(in) || own.Overlaps(out) || own.Overlaps(points))
      throw InputError("the FFT's workspace overlaps its input or output");
  }

  void Enqueue(fft::Chain& chain, const Launch& launch, const Kernel& kernel, std::size_t in_turn,
               cl_mem scratch) const {
    const Extents& extents = layout.extents;
    const std::array<int, 5> lines = {extents.sticks, extents.x_pitch * box.lengths[kZ],
                                      box.lengths[kY] * box.lengths[kZ], box.lengths[kZ], extents.modes};
    const std::size_t side_by_side = launch.is_summed ? 1 : in_turn;
    if (box.IsForCores()) {
      const std::size_t cores =
          fft::CoresFor(backend.Info(), lines[launch.over] * side_by_side, Points() * in_turn * box.numbers.lanes);
      return fft::LaunchOnCores(chain, "pruned fft", kernel, cores, {scratch});
    }
    const std::size_t items = CeilDivide(lines[launch.over], launch.lines) * side_by_side * launch.items;
    chain.Launch("pruned fft", kernel.Handle()(), 1, &items, &launch.items);
  }

  void Run(Operation operation, const Arrays& arrays, std::size_t bands, const FftCall& call) {
    if (bands > batch) throw InputError(fmt::format("this pruned FFT takes up to {} bands, not {}", batch, bands));
    const std::lock_guard lock(mutex);
    fft::RunAsCalled(backend, call, [&](fft::Chain& chain) {
      if (bands == 0) return chain.Mark();
      const fft::WorkspaceLease lease(workspace, backend, workspace_bytes, chain);
      Check(operation, arrays, bands, lease.Memory());
      const CompiledProgram& program = ProgramFor(operation);
      std::vector<double> padded(arrays.weights.begin(), arrays.weights.end());
      padded.resize(CeilDivide(padded.size(), GroupBands()) * GroupBands());
      const DeviceMemory weights =
          padded.empty() ? DeviceMemory()
                         : UploadReals(fft::OnPlanningQueue(backend), box.numbers.precision, "fft weights", padded);
      const auto memory = [](const FftBuffer* array) { return array ? array->Real().memory : nullptr; };
      const auto start = [&](const FftBuffer* array) { return array ? array->Real().offset_bytes / RealBytes() : 0; };
      const bool has_boxes = operation == Operation::kToPoints || operation == Operation::kToModes;
      for (std::size_t first = 0; first < bands; first += groups * GroupBands()) {
        KernelCall turn = layout;
        turn.in = start(arrays.in) + first * layout.band_distance;
        turn.out = start(arrays.out) + first * layout.band_distance;
        turn.points = start(arrays.points) + (has_boxes ? first * Points() * (box.is_real ? 1 : 2) : 0);
        turn.bands = static_cast<int>(std::min(bands - first, groups * GroupBands()));
        turn.groups = static_cast<int>(CeilDivide(turn.bands, GroupBands()));
        turn.first_band = static_cast<int>(first);
        for (const auto& [launch, kernel] : program.launches) {
          fft::SetArguments(kernel, memory(arrays.in), memory(arrays.out), memory(arrays.points), weights,
                            lease.Memory(), map, turn, program.tables);
          Enqueue(chain, launch, kernel, turn.groups, lease.Memory());
        }
      }
    });
  }

  OpenclBackend backend;
  FftWorkspace workspace;
  std::size_t batch, band_distance;
  Box box;
  KernelCall layout{};
  std::size_t groups = 1, workspace_bytes = 0;
  DeviceMemory map;
  std::map<Operation, CompiledProgram> programs;
  std::mutex mutex;  // kernels hold their arguments
};

PrunedFftPlan::PrunedFftPlan(const OpenclBackend& backend, const PrunedFftSpec& spec, const FftWorkspace& workspace)
    : state_(std::make_shared<State>(backend, spec, workspace)) {}

void PrunedFftPlan::ToPoints(const FftBuffer& coefficients, const FftBuffer& boxes, std::size_t bands,
                             const FftCall& call) const {
  state_->Run(Operation::kToPoints, {.in = &coefficients, .points = &boxes}, bands, call);
}

void PrunedFftPlan::ToModes(const FftBuffer& boxes, const FftBuffer& coefficients, std::size_t bands,
                            const FftCall& call) const {
  state_->Run(Operation::kToModes, {.out = &coefficients, .points = &boxes}, bands, call);
}

void PrunedFftPlan::ApplyPotential(const FftBuffer& potential, const FftBuffer& input, const FftBuffer& output,
                                   std::size_t bands, const FftCall& call) const {
  state_->Run(Operation::kPotential, {&input, &output, &potential}, bands, call);
}

void PrunedFftPlan::AddDensity(std::span<const double> weights, const FftBuffer& coefficients, const FftBuffer& density,
                               const FftCall& call) const {
  state_->Run(Operation::kDensity, {.in = &coefficients, .points = &density, .weights = weights}, weights.size(), call);
}

std::size_t PrunedFftPlan::WorkspaceBytes() const { return state_->workspace_bytes; }

}  // namespace nablacl
