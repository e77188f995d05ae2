#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nablacl/core/precision.hpp"

namespace nablacl {

/// In the order that "auto" prefers them.
enum class DeviceType { kGpu, kAccelerator, kCpu, kOther };

/// "gpu", "accelerator", "cpu" or "other".
std::string_view NameOf(DeviceType type);

/// What a device reports of itself. Plain data, so that kernel generators can be tested without a device.
struct DeviceInfo {
  std::string selector;  ///< "gpu:0": picks this device. Empty for a sub-device.
  std::string name;
  std::string vendor;
  std::string platform;
  std::string platform_version;
  std::string driver_version;
  DeviceType type = DeviceType::kOther;
  bool shares_host_memory = false;
  std::size_t compute_units = 0;
  std::size_t clock_megahertz = 0;
  std::size_t global_memory_bytes = 0;
  std::size_t max_allocation_bytes = 0;  ///< The largest single buffer.
  std::size_t local_memory_bytes = 0;
  std::size_t cache_bytes = 0;
  std::size_t max_work_group_size = 0;
  std::array<std::size_t, 3> max_work_item_sizes{};
  std::array<std::size_t, 2> max_image_size{};  ///< Width and height of a 2-D image.
  std::size_t float_vector_width = 0;           ///< Native, in elements.
  std::size_t double_vector_width = 0;
  bool fp64 = false;
  bool fp16 = false;
  bool images = false;
  std::size_t max_parameter_bytes = 0;  ///< All arguments of one kernel together.
  std::size_t cuda_generation = 0;      ///< the major compute capability under NVIDIA's driver, and else 0

  bool IsGpu() const { return type == DeviceType::kGpu; }
  bool IsPocl() const { return platform == "Portable Computing Language"; }
  /// Whether kernels may hold the instructions that NVIDIA's GPUs have had since Volta.
  bool TakesPtx() const { return cuda_generation >= 7; }
  /// Whether the device can do arithmetic in `precision`.
  bool Supports(Precision precision) const;
  /// Throws a DeviceError unless it can.
  void Require(Precision precision) const;
  void RequireImages() const;
  /// "gpu:0  NVIDIA H100 (NVIDIA CUDA), 132 compute units, 79.18 GiB, fp64, images".
  std::string Summary() const;
};

/// The usable devices of all platforms, best first. Empty if there is none.
std::vector<DeviceInfo> ListDevices();

/// The position in `devices` of the one that `selector` names, in any letter case: "auto" (the first), a type ("gpu"),
/// a position ("1"), part of the name of a device or platform ("h100"), or a type or name with a position among its
/// matches ("gpu:1"). Throws a DeviceError that lists the devices.
/// Without a position, it is the first match that can run `precision`, if any can. `turn` then counts on from that
/// device, round and round those of its name and platform.
std::size_t SelectDevice(std::string_view selector, const std::vector<DeviceInfo>& devices, int turn = 0,
                         std::optional<Precision> precision = {});

}  // namespace nablacl
