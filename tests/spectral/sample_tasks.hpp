#pragma once

#include <array>
#include <cstddef>

#include "expr/graph/algebra.hpp"
#include "spectral/plan/setup.hpp"
#include "spectral/schedule/schedule.hpp"

// Descriptions of devices, and small tasks written out as the lowering would. None of them needs a device.
namespace nablacl::spectral {

inline DeviceInfo Gpu(std::size_t items = 1024, std::size_t local_bytes = 48 << 10) {
  return {.type = DeviceType::kGpu,
          .local_memory_bytes = local_bytes,
          .max_work_group_size = items,
          .max_work_item_sizes = {items, items, items},
          .fp64 = true};
}

inline DeviceInfo Cpu() {
  return {
      .type = DeviceType::kCpu, .compute_units = 4, .float_vector_width = 8, .double_vector_width = 4, .fp64 = true};
}

/// Products of neighbours among `fields`, as a task that updates them all.
inline Task Products(expr::Graph& graph, int fields) {
  Task task{.variants = {{}}};
  const auto points = [&](int field) { return Inverse(Modes(graph, {0, field % fields}), {}); };
  for (int f = 0; f < fields; ++f) task.variants[0].push_back({{1, f}, Forward(points(f) * points(f + 1), {})});
  return task;
}

/// The modes of a derivative.
inline Term Derivative(Term modes, int axis) { return modes.Constant({0, 1}) * modes->graph->Wavenumber(axis) * modes; }

/// The midpoint rule for u' = f(u), where each of `fields` obeys its own equation. `rate` gives the modes of f from
/// those of u. The midpoint lies in state copy 1, which nothing needs after the step.
template <class Rate>
Task MidpointStep(expr::Graph& graph, int fields, const Rate& rate) {
  Task task{.variants = {{}, {}}, .inputs = {0, 1}, .scratch = 1};
  for (int f = 0; f < fields; ++f) {
    const Term state = Modes(graph, {0, f}), slope = rate(Modes(graph, {FieldRef::kInput, f}));
    task.variants[0].push_back({{1, f}, state + 0.5 * slope});
    task.variants[1].push_back({{0, f}, state + slope});
  }
  return task;
}

/// u·∂u/∂x
inline Term Advection(Term u) { return Forward(Inverse(u, {}) * Inverse(Derivative(u, 0), {}), {}); }

/// u·∂(u²)/∂x, which takes two rounds.
inline Term NestedTerm(Term u) {
  const Term points = Inverse(u, {});
  return Forward(points * Inverse(Derivative(Forward(points * points, {}), 0), {}), {});
}

}  // namespace nablacl::spectral
