#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "nablacl/backend/buffer.hpp"
#include "nablacl/backend/element_type.hpp"

namespace nablacl {

/// The argument for a `local T*` parameter: `count` elements for each work-group.
template <class T>
struct Local {
  explicit Local(std::size_t elements) : count(elements) {}
  std::size_t count;
};

namespace detail {

/// One argument of a launch with its type erased, so that the checks are compiled once. It points into the call.
struct Argument {
  enum class Role : std::uint8_t { kValue, kBuffer, kLocal, kImage, kSampler };

  Role role = Role::kValue;
  ElementType type;
  const void* value = nullptr;
  std::size_t local_count = 0;
  const DeviceMemory* memory = nullptr;  ///< Set if the buffer is one of a backend's.
};

template <class T>
Argument MakeArgument(const Buffer<T>& buffer) {
  return {Argument::Role::kBuffer, ElementTypeOf<T>(), &buffer(), 0, &buffer};
}

template <class T>
Argument MakeArgument(const Local<T>& local) {
  return {Argument::Role::kLocal, ElementTypeOf<T>(), nullptr, local.count};
}

template <class T>
Argument MakeArgument(const T& value) {
  using Role = Argument::Role;
  if constexpr (std::is_base_of_v<DeviceMemory, T>) {
    return {Role::kBuffer, {}, &value(), 0, &value};
  } else if constexpr (std::is_base_of_v<cl::Buffer, T>) {
    return {Role::kBuffer, {}, &value()};
  } else if constexpr (std::is_same_v<T, cl_mem> || std::is_null_pointer_v<T>) {
    return {Role::kBuffer, {}, std::is_null_pointer_v<T> ? nullptr : &value};
  } else if constexpr (std::is_base_of_v<cl::Image, T>) {
    return {Role::kImage, {}, &value()};
  } else if constexpr (std::is_same_v<T, cl::Sampler>) {
    return {Role::kSampler, {}, &value()};
  } else if constexpr (std::is_same_v<T, cl::LocalSpaceArg>) {
    return {Role::kLocal, {ElementType::Kind::kUnknown, 1, 1}, nullptr, value.size_};
  } else {
    return {Role::kValue, ElementTypeOf<T>(), &value};
  }
}

}  // namespace detail
}  // namespace nablacl
