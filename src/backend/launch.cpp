#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "backend/kernel_state.hpp"
#include "backend/range_text.hpp"
#include "backend/state.hpp"

namespace nablacl {
namespace {

using detail::Argument;
using detail::KernelState;
using detail::Parameter;
using detail::RangeText;
using Kind = ElementType::Kind;
using Role = Argument::Role;

/// Holds every 64-bit integer and every double exactly, on x86-64 and AArch64 Linux.
using Number = long double;

/// Calls `action` with a zero of the C++ type that matches the scalar `type`.
template <class Action>
auto WithScalarType(ElementType type, const Action& action) {
  if (type.kind == Kind::kFloating) return type.bytes == 8 ? action(double{}) : action(float{});
  const bool is_signed = type.kind == Kind::kSigned;
  if (type.bytes == 8) return is_signed ? action(std::int64_t{}) : action(std::uint64_t{});
  if (type.bytes == 4) return is_signed ? action(std::int32_t{}) : action(std::uint32_t{});
  if (type.bytes == 2) return is_signed ? action(std::int16_t{}) : action(std::uint16_t{});
  return is_signed ? action(std::int8_t{}) : action(std::uint8_t{});
}

Number ValueOf(const Argument& argument) {
  return WithScalarType(argument.type, [&](auto value) {
    std::memcpy(&value, argument.value, sizeof(value));
    return static_cast<Number>(value);
  });
}

/// Writes `number` to `out` as `type`. Returns false if it is out of that type's range.
bool Convert(Number number, ElementType type, void* out) {
  return WithScalarType(type, [&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    if (std::isfinite(number) && (number < Limits::lowest() || number > Limits::max())) return false;
    const T value = static_cast<T>(number);
    std::memcpy(out, &value, sizeof(value));
    return true;
  });
}

bool IsScalar(ElementType type) { return type.IsNumeric() && type.lanes == 1; }

/// Arrays of one kind of number match whatever their vector width, since kernels often read `double` as `double4`.
bool ArraysMatch(ElementType given, ElementType wanted) {
  if (given == wanted || given.kind == Kind::kUnknown || wanted.kind == Kind::kUnknown) return true;
  if (given.IsNumeric() && wanted.IsNumeric())
    return given.kind == wanted.kind && given.LaneBytes() == wanted.LaneBytes();
  return given.bytes == wanted.bytes;
}

bool ValuesMatch(ElementType given, ElementType wanted) {
  if (given == wanted || wanted.kind == Kind::kUnknown) return true;
  // A complex number or a vector may stand for a struct of its size, and the reverse.
  const bool one_is_struct = given.kind == Kind::kStruct || wanted.kind == Kind::kStruct;
  return one_is_struct && !IsScalar(given) && !IsScalar(wanted) && given.bytes == wanted.bytes;
}

std::string Describe(Role role, ElementType type) {
  const std::string of = type.kind == Kind::kUnknown ? "" : " of " + type.Name();
  switch (role) {
    case Role::kBuffer: return "a buffer" + of;
    case Role::kLocal: return "local memory" + of;
    case Role::kImage: return "an image";
    case Role::kSampler: return "a sampler";
    default: return type.kind == Kind::kUnknown ? "a value" : type.Name();
  }
}

[[noreturn]] void RefuseArgument(const KernelState& kernel, cl_uint index, std::string_view fault) {
  throw InputError(fmt::format("kernel '{}', argument {} ('{}'): {}", kernel.name, index + 1,
                               (*kernel.parameters)[index].name, fault));
}

[[noreturn]] void RefuseType(const KernelState& kernel, cl_uint index, const Argument& argument) {
  const Parameter& parameter = (*kernel.parameters)[index];
  const bool is_typedef = parameter.type.kind != Kind::kUnknown && parameter.type_name != parameter.type.Name();
  RefuseArgument(
      kernel, index,
      fmt::format("expected {}{}, but got {}{}", Describe(parameter.role, parameter.type),
                  is_typedef ? fmt::format(" ({})", parameter.type_name) : "", Describe(argument.role, argument.type),
                  argument.memory ? fmt::format(" ('{}')", argument.memory->Name()) : ""));
}

/// Checks one argument against its parameter and sets it. Returns the bytes of local memory that it takes.
std::size_t SetChecked(const KernelState& kernel, cl_uint index, const Argument& argument,
                       std::size_t most_local_bytes) {
  const Parameter& parameter = (*kernel.parameters)[index];
  if (argument.role != parameter.role) RefuseType(kernel, index, argument);
  const void* value = argument.value;
  std::size_t bytes = sizeof(cl_mem);
  std::uint64_t converted = 0;
  if (argument.role != Role::kValue) {
    if (!ArraysMatch(argument.type, parameter.type)) RefuseType(kernel, index, argument);
  } else if (ValuesMatch(argument.type, parameter.type)) {
    bytes = argument.type.bytes;
  } else {
    const bool drops_fraction = argument.type.kind == Kind::kFloating && parameter.type.kind != Kind::kFloating;
    if (!IsScalar(argument.type) || !IsScalar(parameter.type) || drops_fraction) RefuseType(kernel, index, argument);
    if (!Convert(ValueOf(argument), parameter.type, &converted)) {
      RefuseArgument(kernel, index,
                     fmt::format("{:.20g} is out of the range of {}", ValueOf(argument), parameter.type.Name()));
    }
    value = &converted;
    bytes = parameter.type.bytes;
  }
  if (argument.role == Role::kLocal) {
    if (argument.local_count == 0 || argument.local_count > most_local_bytes / argument.type.bytes) {
      RefuseArgument(
          kernel, index,
          fmt::format("local memory for {} elements of {} bytes was asked for, but it must take 1 to {} bytes",
                      argument.local_count, argument.type.bytes, most_local_bytes));
    }
    bytes = argument.local_count * argument.type.bytes;
  }
  if (const cl_int status = clSetKernelArg(kernel.handle(), index, bytes, value); status != CL_SUCCESS) {
    RefuseArgument(kernel, index, OpenclError(status, "setting it").what());
  }
  return argument.role == Role::kLocal ? bytes : 0;
}

[[noreturn]] void RefuseCount(const KernelState& kernel, std::size_t given) {
  if (!kernel.parameters) {
    throw InputError(fmt::format(
        "kernel '{}' was compiled without argument checks; build it with BuildSource or BuildProgram, or use Enqueue",
        kernel.name));
  }
  std::string names;
  for (const Parameter& parameter : *kernel.parameters) names += (names.empty() ? "" : ", ") + parameter.name;
  throw InputError(fmt::format("kernel '{}' takes {} arguments ({}), but got {}", kernel.name,
                               kernel.parameters->size(), names, given));
}

[[noreturn]] void RefuseRanges(const KernelState& kernel, const Range& global, const Range& local,
                               std::string_view fault) {
  throw InputError(fmt::format("kernel '{}' over the range {}{}: {}", kernel.name, RangeText(global),
                               local.Rank() > 0 ? " in work-groups of " + RangeText(local) : "", fault));
}

void CheckGlobal(const KernelState& kernel, const Range& global, const Range& local) {
  std::ptrdiff_t items = global.Rank() > 0;
  for (unsigned axis = 0; axis < global.Rank() && items > 0; ++axis) {
    if (__builtin_mul_overflow(items, global[axis], &items)) items = 0;
  }
  if (items == 0) RefuseRanges(kernel, global, local, "the sizes must be positive, with a product below 2^63");
}

void CheckLocal(const KernelState& kernel, const DeviceInfo& device, const Range& global, const Range& local) {
  const auto refuse = [&](std::string_view fault) { RefuseRanges(kernel, global, local, fault); };
  if (local.Rank() != global.Rank()) refuse("the two must have the same number of axes");
  const auto& required = kernel.required_work_group;
  std::size_t items = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::size_t size = axis < local.Rank() ? local[axis] : 1;
    if (required[0] != 0 && size != required[axis]) {
      refuse("the kernel requires work-groups of " + RangeText({required[0], required[1], required[2]}));
    }
    if (size == 0 || size > device.max_work_item_sizes[axis]) {
      refuse(fmt::format("on axis {}, a work-group takes 1 to {} items", axis, device.max_work_item_sizes[axis]));
    }
    if (global[axis] % size != 0) refuse(fmt::format("{} is not a multiple of {}", global[axis], size));
    items *= size;
  }
  // The kernel's own limit is left to the driver: NVIDIA reports 256 for kernels that run with 1024.
  if (items > device.max_work_group_size)
    refuse(fmt::format("a work-group takes at most {} items", device.max_work_group_size));
}

void EnqueueKernel(const detail::BackendState& backend, cl_command_queue queue, const KernelState& kernel,
                   const Range& global, const Range& local, cl_event* event) {
  const auto& required = kernel.required_work_group;
  const std::size_t* group = local.Rank() == 0 && required[0] != 0 ? required.data() : local.data();
  const bool ranks_differ = local.Rank() != 0 && local.Rank() != global.Rank();
  const cl_int status = ranks_differ ? CL_INVALID_WORK_DIMENSION
                                     : clEnqueueNDRangeKernel(queue, kernel.handle(), global.Rank(), nullptr,
                                                              global.data(), group, 0, nullptr, event);
  if (status == CL_SUCCESS) return;
  if (group) {
    const Range whole = global.Rank() == 1   ? Range(group[0])
                        : global.Rank() == 2 ? Range(group[0], group[1])
                                             : Range(group[0], group[1], group[2]);
    CheckLocal(kernel, backend.info, global, local.Rank() > 0 ? local : whole);
  }
  if (status == CL_INVALID_WORK_GROUP_SIZE) {
    RefuseRanges(kernel, global, local,
                 fmt::format("this kernel's work-groups take at most {} items", kernel.max_work_group_size));
  }
  backend.ledger->Check(status, fmt::format("launching the kernel '{}' over {}", kernel.name, RangeText(global)));
}

}  // namespace

cl::Event OpenclBackend::LaunchChecked(std::string_view name, const Range& global, const Range& local,
                                       ArgumentList arguments, bool with_event) const {
  return LaunchChecked(GetKernel(name), global, local, arguments, with_event);
}

cl::Event OpenclBackend::LaunchChecked(const Kernel& handle, const Range& global, const Range& local,
                                       ArgumentList arguments, bool with_event) const {
  KernelState& kernel = handle.State();
  const DeviceInfo& device = state_->info;
  if (!kernel.parameters || kernel.parameters->size() != arguments.size()) RefuseCount(kernel, arguments.size());
  CheckGlobal(kernel, global, local);
  if (local.Rank() > 0) CheckLocal(kernel, device, global, local);

  cl::Event event;
  {
    const std::scoped_lock lock(kernel.mutex);
    std::size_t free_local_bytes =
        device.local_memory_bytes - std::min(device.local_memory_bytes, kernel.own_local_bytes);
    cl_uint index = 0;
    for (const Argument& argument : arguments) {
      if (const char* fault = argument.memory ? FaultOf(*argument.memory) : nullptr) {
        RefuseArgument(kernel, index, fmt::format("the buffer '{}' {}", argument.memory->Name(), fault));
      }
      free_local_bytes -= SetChecked(kernel, index++, argument, free_local_bytes);
    }
    EnqueueKernel(*state_, queue_->handle(), kernel, global, local,
                  with_event || state_->profiler ? &event() : nullptr);
  }
  if (state_->profiler) Record(kernel.name, event);
  return event;
}

void OpenclBackend::Enqueue(const Kernel& kernel, const Range& global, const Range& local) const {
  cl::Event event;
  EnqueueKernel(*state_, queue_->handle(), kernel.State(), global, local, state_->profiler ? &event() : nullptr);
  if (event()) Record(kernel.Name(), event);
}

}  // namespace nablacl
