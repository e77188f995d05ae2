#pragma once

#include <string_view>

#include "nablacl/backend/device_info.hpp"
#include "nablacl/backend/opencl.hpp"

namespace nablacl::detail {

/// Applies NABLACL_DEVICE to "auto".
cl_device_id FindDevice(std::string_view selector, int turn, std::optional<Precision> precision);

DeviceInfo InfoOf(cl_device_id device);

}  // namespace nablacl::detail
