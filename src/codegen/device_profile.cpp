#include "codegen/device_profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::codegen {
namespace {

// Left to itself, the compiler takes up to 512 registers, which is all that a SIMD has.
constexpr std::string_view kTwoWaves = R"(#ifdef __AMDGCN__
#define kernel __kernel __attribute__((amdgpu_waves_per_eu(2)))
#endif
)";

// With `restrict`, the compiler keeps the roots of unity of all levels in registers from one transform to the next.
constexpr std::string_view kReloadRoots = "#define restrict\n";

// Waves of 16 with 256 registers give a work-item four times the room that waves of 32 with 128 do.
constexpr std::string_view kLargeRegisterFile = R"(#if defined(cl_intel_required_subgroup_size) && defined(__SPIR__)
#define kernel __kernel __attribute__((intel_reqd_sub_group_size(16), annotate("num-thread-per-eu 4")))
#endif
)";

// The optimizer of Intel's CPU runtime (2026.2) makes some exchanges through local memory give wrong values.
constexpr std::string_view kUnoptimized = "#define kernel __kernel __attribute__((optnone, noinline))\n";

constexpr DeviceProfile::Hardware kH100 = {
    .subgroup_size = 32, .simds = 4, .unit_local_bytes = 228 << 10, .bank_bytes = 128};
constexpr DeviceProfile::Registers kH100Registers = {.item_bytes = 768, .update_bytes = 768, .group_bytes = 192 << 10};

constexpr DeviceProfile kProfiles[] = {
    {.name = "nvidia",
     .vendor = "nvidia",
     .example = {"NVIDIA Corporation", "NVIDIA H100 80GB HBM3", 1024, 48 << 10},
     .hardware = kH100,
     .registers = kH100Registers,
     .newton_reciprocal = true,
     .writes_loops_out = false},
    {.name = "amd-cdna",
     .vendor = "advanced micro devices|amd",
     .models = "gfx9|instinct",
     .example = {"Advanced Micro Devices, Inc.", "gfx90a:sramecc+:xnack-", 256, 64 << 10},
     .hardware = {.subgroup_size = 64, .simds = 4, .unit_local_bytes = 64 << 10, .bank_bytes = 128},
     .registers = {.item_bytes = 512, .update_bytes = 512, .group_bytes = 256 << 10, .least_waves = 2},
     .fitted = {.small_points_2d = 1 << 18, .stream_item_bytes = 128},
     .preamble = kTwoWaves},
    {.name = "amd-rdna",
     .vendor = "advanced micro devices|amd",
     .example = {"Advanced Micro Devices, Inc.", "gfx1030", 256, 64 << 10},
     .hardware = {.subgroup_size = 32, .simds = 4, .unit_local_bytes = 128 << 10, .bank_bytes = 128},
     .registers = {.item_bytes = 512, .update_bytes = 448, .group_bytes = 256 << 10, .least_waves = 2},
     .fitted = {.small_points_2d = 1 << 18},
     .preamble = kReloadRoots},
    {.name = "intel-max",
     .vendor = "intel",
     .models = "gpu max",
     .example = {"Intel(R) Corporation", "Intel(R) Data Center GPU Max 1550", 1024, 128 << 10},
     .hardware = {.subgroup_size = 16, .simds = 8, .unit_local_bytes = 128 << 10, .bank_bytes = 64, .most_items = 512},
     .registers = {.item_bytes = 448, .update_bytes = 448, .group_bytes = 256 << 10, .least_waves = 2},
     .fitted = {.small_points_2d = 1 << 18, .wide_update_items = 512},
     .preamble = kLargeRegisterFile},
    {.name = "intel-xe",
     .vendor = "intel",
     .example = {"Intel(R) Corporation", "Intel(R) Arc(TM) A770 Graphics", 1024, 64 << 10, false},
     .hardware = {.subgroup_size = 8, .simds = 16, .unit_local_bytes = 128 << 10, .bank_bytes = 64, .most_items = 512},
     .registers = {.item_bytes = 256, .update_bytes = 192, .group_bytes = 128 << 10, .least_waves = 2},
     .fitted = {.stream_item_bytes = 128}},
    {.name = "intel-cpu",
     .vendor = "intel(r) corporation",  // PoCL calls the same processor's vendor "GenuineIntel"
     .type = DeviceType::kCpu,
     .example = {"Intel(R) Corporation", "Intel(R) Xeon(R)", 8192, 32 << 10},
     .hardware = kH100,
     .registers = kH100Registers,
     .writes_loops_out = false,
     .preamble = kUnoptimized},
    // Mesa's software GPU makes work-items the lanes of its vectors, and crashes on the CPU shape.
    {.name = "llvmpipe",
     .vendor = "mesa",
     .type = DeviceType::kCpu,
     .acts_as_gpu = true,
     .example = {"Mesa", "llvmpipe", 1024, 32 << 10},
     .hardware = kH100,
     .registers = kH100Registers,
     .writes_loops_out = false},
};

/// Whether `text` contains one of `words`, which are separated by '|'.
bool ContainsAny(const std::string& text, std::string_view words) {
  const std::size_t bar = words.find('|');
  return text.find(words.substr(0, bar)) != std::string::npos ||
         (bar != std::string_view::npos && ContainsAny(text, words.substr(bar + 1)));
}

}  // namespace

double DeviceProfile::WavesPerSimd(int items, std::size_t local_bytes) const {
  const std::size_t groups = hardware.unit_local_bytes / std::max<std::size_t>(local_bytes, 1);
  const int waves = (items + hardware.subgroup_size - 1) / hardware.subgroup_size;
  return static_cast<double>(groups) * waves / hardware.simds;
}

DeviceInfo DeviceProfile::ExampleDevice() const {
  constexpr std::size_t kAmpleBytes = std::size_t{1} << 40;  // so that any grid can be planned
  const std::size_t items = example.max_work_group_size;
  return {.name = std::string(example.name),
          .vendor = std::string(example.vendor),
          .type = type,
          .global_memory_bytes = kAmpleBytes,
          .max_allocation_bytes = kAmpleBytes,
          .local_memory_bytes = example.local_memory_bytes,
          .max_work_group_size = items,
          .max_work_item_sizes = {items, items, items},
          .fp64 = example.fp64};
}

std::span<const DeviceProfile> AllProfiles() { return kProfiles; }

const DeviceProfile& ProfileOf(const DeviceInfo& device) {
  const std::string vendor = Lowercase(device.vendor), name = Lowercase(device.name);
  for (const DeviceProfile& profile : kProfiles) {
    if (device.type == profile.type && ContainsAny(vendor, profile.vendor) && ContainsAny(name, profile.models))
      return profile;
  }
  return kProfiles[0];
}

const DeviceProfile& ProfileNamed(std::string_view name) {
  std::vector<std::string> names;
  for (const DeviceProfile& profile : kProfiles) {
    if (profile.name == name) return profile;
    names.emplace_back(profile.name);
  }
  throw InputError(fmt::format("there is no device profile '{}'; {}", name, SuggestName(name, names)));
}

}  // namespace nablacl::codegen
