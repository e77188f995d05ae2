#include "backend/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <tuple>

#include "backend/query.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl {
namespace {

using detail::Query;
using detail::QueryText;

constexpr std::array<std::string_view, 4> kTypeNames = {"gpu", "accelerator", "cpu", "other"};

DeviceInfo Describe(cl_device_id device) {
  const auto text = [&](cl_device_info key) { return QueryText(clGetDeviceInfo, device, key); };
  const auto number = [&](cl_device_info key) { return Query<cl_uint>(clGetDeviceInfo, device, key); };
  const auto bits = [&](cl_device_info key) { return Query<cl_ulong>(clGetDeviceInfo, device, key); };
  const auto size = [&](cl_device_info key) { return Query<std::size_t>(clGetDeviceInfo, device, key); };
  const auto platform = Query<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  const cl_device_type type = bits(CL_DEVICE_TYPE);
  const std::string extensions = text(CL_DEVICE_EXTENSIONS);
  return {
      .name = text(CL_DEVICE_NAME),
      .vendor = text(CL_DEVICE_VENDOR),
      .platform = QueryText(clGetPlatformInfo, platform, CL_PLATFORM_NAME),
      .platform_version = QueryText(clGetPlatformInfo, platform, CL_PLATFORM_VERSION),
      .driver_version = text(CL_DRIVER_VERSION),
      .type = type & CL_DEVICE_TYPE_GPU           ? DeviceType::kGpu
              : type & CL_DEVICE_TYPE_ACCELERATOR ? DeviceType::kAccelerator
              : type & CL_DEVICE_TYPE_CPU         ? DeviceType::kCpu
                                                  : DeviceType::kOther,
      .shares_host_memory = number(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
      .compute_units = number(CL_DEVICE_MAX_COMPUTE_UNITS),
      .clock_megahertz = number(CL_DEVICE_MAX_CLOCK_FREQUENCY),
      .global_memory_bytes = bits(CL_DEVICE_GLOBAL_MEM_SIZE),
      .max_allocation_bytes = bits(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .local_memory_bytes = bits(CL_DEVICE_LOCAL_MEM_SIZE),
      .cache_bytes = bits(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
      .max_work_group_size = size(CL_DEVICE_MAX_WORK_GROUP_SIZE),
      .max_work_item_sizes = Query<std::array<std::size_t, 3>>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES),
      .max_image_size = {size(CL_DEVICE_IMAGE2D_MAX_WIDTH), size(CL_DEVICE_IMAGE2D_MAX_HEIGHT)},
      .float_vector_width = number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
      .double_vector_width = number(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE),
      .fp64 = extensions.find("cl_khr_fp64") != std::string::npos,
      .fp16 = extensions.find("cl_khr_fp16") != std::string::npos,
      .images = number(CL_DEVICE_IMAGE_SUPPORT) != 0,
      .max_parameter_bytes = size(CL_DEVICE_MAX_PARAMETER_SIZE),
      .cuda_generation =
          extensions.contains("cl_nv_device_attribute_query") ? number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) : 0,
  };
}

struct FoundDevice {
  cl_device_id id;
  DeviceInfo info;
};

/// Calls clGetPlatformIDs or clGetDeviceIDs. Having none is reported as an error, which here is an empty list.
template <class Id, class Lister, class... Keys>
std::vector<Id> ListIds(Lister lister, Keys... keys) {
  cl_uint count = 0;
  if (lister(keys..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  CheckOpencl(lister(keys..., count, ids.data(), nullptr), "listing the OpenCL devices");
  return ids;
}

std::vector<FoundDevice> Discover() {
  std::vector<FoundDevice> found;
  for (cl_platform_id platform : ListIds<cl_platform_id>(clGetPlatformIDs)) {
    for (cl_device_id id : ListIds<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
      if (Query<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_AVAILABLE) &&
          Query<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_COMPILER_AVAILABLE)) {
        found.push_back({id, Describe(id)});
      }
    }
  }
  // Within a type, a card with its own memory beats an integrated one. Equal cards keep the driver's order.
  const auto rank = [](const DeviceInfo& info) {
    return std::tuple(info.type, info.shares_host_memory, !info.fp64, -static_cast<double>(info.compute_units));
  };
  std::ranges::stable_sort(found, {}, [&](const FoundDevice& device) { return rank(device.info); });
  std::array<int, kTypeNames.size()> counts{};
  for (auto& [id, info] : found) {
    info.selector = fmt::format("{}:{}", NameOf(info.type), counts[static_cast<int>(info.type)]++);
  }
  return found;
}

/// Found once, since drivers' first calls are not safe to race, and the loader never looks for new ones.
const std::vector<FoundDevice>& AllDevices() {
  static const std::vector<FoundDevice> devices = Discover();
  return devices;
}

std::optional<long> ParseIndex(std::string_view text) {
  long index = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(index) : std::nullopt;
}

bool Matches(const DeviceInfo& device, std::string_view word) {
  if (word == "auto") return true;
  if (std::ranges::count(kTypeNames, word) > 0) return NameOf(device.type) == word;
  return Lowercase(device.name + '\n' + device.platform + '\n' + device.platform_version).find(word) !=
         std::string::npos;
}

std::size_t InTurn(const std::vector<DeviceInfo>& devices, std::size_t first, std::size_t turn) {
  std::vector<std::size_t> alike;
  for (std::size_t i = first; i < devices.size(); ++i) {
    if (devices[i].name == devices[first].name && devices[i].platform == devices[first].platform) alike.push_back(i);
  }
  return alike[turn % alike.size()];
}

}  // namespace

std::string_view NameOf(DeviceType type) { return kTypeNames[static_cast<int>(type)]; }

bool DeviceInfo::Supports(Precision precision) const {
  return precision == Precision::kDouble ? fp64 : precision == Precision::kHalf ? fp16 : true;
}

void DeviceInfo::Require(Precision precision) const {
  if (Supports(precision)) return;
  throw DeviceError(
      fmt::format("the device '{}' has no {} precision (cl_khr_fp{}); use single precision or another device", name,
                  NameOf(precision), 8 * BytesOf(precision)));
}

void DeviceInfo::RequireImages() const {
  if (!images) throw DeviceError(fmt::format("the device '{}' has no images; use a buffer or another device", name));
}

std::string DeviceInfo::Summary() const {
  return fmt::format("{}  {} ({}), {} compute units, {}{}{}{}", selector, name, platform, compute_units,
                     FormatBytes(static_cast<double>(global_memory_bytes)), fp64 ? ", fp64" : "", fp16 ? ", fp16" : "",
                     images ? ", images" : "");
}

std::vector<DeviceInfo> ListDevices() {
  std::vector<DeviceInfo> devices;
  for (const FoundDevice& device : AllDevices()) devices.push_back(device.info);
  return devices;
}

std::size_t SelectDevice(std::string_view selector, const std::vector<DeviceInfo>& devices, int turn,
                         std::optional<Precision> precision) {
  if (devices.empty()) {
    throw DeviceError("no OpenCL device was found; install your GPU's OpenCL driver, or pocl-opencl-icd for the CPU");
  }
  std::string word = Lowercase(selector);
  word.erase(0, word.find_first_not_of(" \t\r\n"));
  word.erase(word.find_last_not_of(" \t\r\n") + 1);
  std::optional<long> index;
  if (const auto position = ParseIndex(word); position && *position < std::ssize(devices)) {
    // A larger number may be part of a name, such as 4090.
    index = position;
    word = "auto";
  } else if (const std::size_t colon = word.rfind(':'); colon != std::string::npos) {
    index = ParseIndex(std::string_view(word).substr(colon + 1));
    if (index) word.resize(colon);
  }
  const bool too_short_for_a_name = word.size() < 3 && ParseIndex(word);
  std::vector<std::size_t> matches;
  std::string listing;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (!too_short_for_a_name && Matches(devices[i], word)) matches.push_back(i);
    listing += "\n  " + devices[i].Summary();
  }
  if (index && *index >= 0 && *index < std::ssize(matches)) return matches[*index];
  if (!index && !matches.empty()) {
    const auto able =
        std::ranges::find_if(matches, [&](std::size_t i) { return !precision || devices[i].Supports(*precision); });
    return InTurn(devices, able != matches.end() ? *able : matches.front(), turn);
  }
  throw DeviceError(fmt::format("no OpenCL device matches '{}'. The devices are:{}", selector, listing));
}

cl_device_id detail::FindDevice(std::string_view selector, int turn, std::optional<Precision> precision) {
  const char* steered = Lowercase(selector) == "auto" ? std::getenv("NABLACL_DEVICE") : nullptr;
  try {
    return AllDevices()[SelectDevice(steered ? steered : selector, ListDevices(), turn, precision)].id;
  } catch (const DeviceError& error) {
    if (!steered) throw;
    throw DeviceError(fmt::format("NABLACL_DEVICE: {}", error.what()));
  }
}

DeviceInfo detail::InfoOf(cl_device_id device) {
  const auto known = std::ranges::find(AllDevices(), device, &FoundDevice::id);
  return known != AllDevices().end() ? known->info : Describe(device);
}

}  // namespace nablacl
