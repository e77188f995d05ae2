#include "fft/cores.hpp"

#include <algorithm>
#include <bit>

#include "codegen/device_profile.hpp"

namespace nablacl::fft {

bool HasCores(const DeviceInfo& device) {
  return device.type == DeviceType::kCpu && !codegen::ProfileOf(device).acts_as_gpu;
}

int LanesOf(const DeviceInfo& device, Precision precision) {
  const std::size_t native = precision == Precision::kDouble ? device.double_vector_width : device.float_vector_width;
  return static_cast<int>(std::bit_floor(std::clamp<std::size_t>(native, 2, 16)));
}

std::size_t CoresFor(const DeviceInfo& device, std::size_t jobs, std::size_t numbers) {
  constexpr std::size_t kNumbersPerCore = 8192;
  return std::max<std::size_t>(std::min({device.compute_units, jobs, numbers / kNumbersPerCore}), 1);
}

void LaunchOnCores(Chain& chain, std::string_view name, const Kernel& kernel, std::size_t cores,
                   const Location& counter) {
  if (cores > 1) chain.Clear(counter.memory, counter.offset, sizeof(cl_ulong));
  const std::size_t one = 1;
  chain.Launch(name, kernel.Handle()(), 1, &cores, &one);
}

}  // namespace nablacl::fft
