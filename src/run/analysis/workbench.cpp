#include "run/analysis/workbench.hpp"

#include <algorithm>

namespace nablacl::run {

Workbench::Workbench(const OpenclBackend& of_run, Simulation& running, const Settings& settings, Communicator of_grid)
    : backend(of_run),
      simulation(running),
      grid(settings.grid),
      precision(settings.precision),
      communicator(std::move(of_grid)),
      layout(grid, communicator, precision, backend.Info().max_allocation_bytes, simulation.Members()),
      vector_width(backend.Info().IsGpu() ? 1 : 8),
      counting_group(backend.Info().IsGpu() ? std::min(256UZ, backend.Info().max_work_group_size) : 1) {}

std::vector<Field> Workbench::Evaluate(const std::vector<Expr>& parts, std::size_t first, std::size_t wanted,
                                       std::vector<Field>& pool) const {
  // Each part may need a field's worth of work space twice over, besides its result.
  while (pool.empty() || (pool.size() < wanted && backend.MemoryInUse() + (2 * pool.size() + 3) * layout.own_bytes <
                                                      backend.MemoryLimit() / 10 * 9)) {
    pool.emplace_back(backend, layout, "output");
  }
  const std::size_t room = std::ranges::min(communicator.AllGather(std::vector{pool.size()}));
  const std::span batch = std::span(parts).subspan(first, std::min({room, wanted, parts.size() - first}));
  std::vector<Field> fields(pool.begin(), pool.begin() + std::ssize(batch));
  simulation.Evaluate({batch.begin(), batch.end()}, Field::BuffersOf(fields));
  return fields;
}

void Workbench::ForFields(const std::vector<Expr>& parts, std::size_t together,
                          const std::function<void(std::size_t, const Field&)>& use) {
  for (std::size_t part = 0; part < parts.size();) {
    for (const Field& field : Evaluate(parts, part, together, pool_)) use(part++, field);
  }
}

void Workbench::ForPieces(const Field& field,
                          const std::function<void(const DeviceMemory&, std::size_t, std::size_t)>& visit) const {
  std::size_t first = communicator.SlabOf(grid.Points(layout.last_axis)).first;
  for (std::size_t piece = 0; piece < field.Buffers().size(); ++piece) {
    const std::size_t count = layout.OwnBytesOf(piece) / layout.plane_bytes / layout.members;
    if (count > 0) visit(field.Buffers()[piece], first, count);
    first += count;
  }
}

const Kernel& Workbench::GetKernel(const std::string& name) {
  constexpr std::string_view kSource =
#include "kernels/run/analysis.cl.inc"
      ;
  if (!program_) {
    CompileOption options;
    options.Define("REAL", precision == Precision::kDouble ? "double" : "float")
        .Define("IS_SINGLE", precision == Precision::kDouble ? "0" : "1")
        .Define("MOST_BINS", std::to_string(SeriesSettings::kMostBins))
        .Define("WIDTH", std::to_string(vector_width))
        .Define("GROUP", std::to_string(counting_group))
        .AddFlags("-w");
    program_ = backend.CompileSource(kSource, options, "analysis.cl");
  }
  if (!kernels_.contains(name)) kernels_[name] = program_->CreateKernel(name);
  return kernels_.at(name);
}

void Workbench::Launch(const Kernel& kernel, std::size_t items) const {
  const std::size_t group = std::min(64UZ, kernel.MaxWorkGroupSize());
  backend.Enqueue(kernel, {CeilDivide(items, group) * group}, {group});
}

std::vector<double> Workbench::Sum(const std::vector<double>& own) const {
  return communicator.Join(own, [](std::size_t, double a, double b) { return a + b; });
}

}  // namespace nablacl::run
