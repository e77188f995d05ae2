#include "fft/providers/vkfft/vkfft_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "nablacl/core/error.hpp"

namespace nablacl::fft {
namespace {

struct Setting {
  std::string_view name;
  int VkfftSettings::* member;
  int least;
  int most;
  bool power_of_two;
};

constexpr Setting kSettings[] = {
    {"coalesced_memory", &VkfftSettings::coalesced_memory, 16, 128, true},
    {"shared_banks", &VkfftSettings::shared_banks, 4, 128, true},
    {"aim_threads", &VkfftSettings::aim_threads, 1, 4096, false},
    {"warp_size", &VkfftSettings::warp_size, 1, 256, true},
    {"use_lut", &VkfftSettings::use_lut, -1, 1, false},
    {"use_lut_four_step", &VkfftSettings::use_lut_four_step, -1, 1, false},
    {"register_boost", &VkfftSettings::register_boost, 1, 4, true},
    {"bandwidth_boost", &VkfftSettings::bandwidth_boost, 1, 8, true},
    {"grouped_batch", &VkfftSettings::grouped_batch, 1, 1024, false},
    {"max_rader_prime", &VkfftSettings::max_rader_prime, 17, 16384, false},
    {"local_memory", &VkfftSettings::local_memory, 1 << 14, 1 << 20, true},
    {"max_registers", &VkfftSettings::max_registers, 16, 255, false},
    {"half_length", &VkfftSettings::half_length, -1, 1, false},
    {"volatile_ids", &VkfftSettings::volatile_ids, -1, 1, false},
};

// A pass along a strided axis moves short rows, and VkFFT's 32 bytes reach little more than half of a GPU's bandwidth.
void WidenRows(VkfftSettings& settings, const DeviceInfo& device, const Geometry& pass, const Axis& axis) {
  const auto fits = [&](std::size_t row_bytes) { return axis.length * row_bytes < device.local_memory_bytes; };
  // A small array needs narrow strips to reach all compute units.
  if (fits(128) && pass.Bytes(kSpectrum) < axis.length * 128 * device.compute_units) return;
  const int number_bytes = static_cast<int>(2 * BytesOf(pass.precision));
  const bool single = pass.precision == Precision::kSingle;
  const bool aligned = axis.stride[kSpectrum] * number_bytes % 128 == 0;
  // VkFFT can keep most of such a strip in registers, but widens the rows for it only when told to.
  const bool boosts = pass.kind == FftKind::kComplex && std::has_single_bit(axis.length) && !fits(128) && fits(16);
  if (boosts && (!fits(64) || single || aligned)) {
    settings.coalesced_memory = fits(64) ? 128 : fits(32) || !single ? 64 : 32;
    settings.grouped_batch = settings.coalesced_memory / number_bytes;
    settings.register_boost = 4;
  } else if (fits(128) && NextFastSize(axis.length) == axis.length) {
    settings.coalesced_memory = 128;
  } else if (fits(64) || !fits(32)) {
    settings.coalesced_memory = 64;
  }
}

}  // namespace

void CheckSettings(const FftSpec& spec) {
  for (const Setting& setting : kSettings) {
    const int value = spec.vkfft.*setting.member;
    if (value == 0) continue;
    if (value < setting.least || value > setting.most ||
        (setting.power_of_two && !std::has_single_bit(static_cast<unsigned>(value)))) {
      throw InputError(fmt::format("vkfft.{} must be {}from {} to {}, not {}", setting.name,
                                   setting.power_of_two ? "a power of two " : "", setting.least, setting.most, value));
    }
  }
  const auto is_dense = [](const FftLayout& layout) { return layout.strides.empty() && layout.batch_distance == 0; };
  if (!spec.vkfft.reorder_four_step &&
      !(spec.kind == FftKind::kComplex && is_dense(spec.signal) && is_dense(spec.spectrum))) {
    throw InputError("vkfft.reorder_four_step can be off only for complex transforms of dense arrays");
  }
}

VkfftSettings FillIn(VkfftSettings settings, const VkfftSettings& fallback) {
  for (const Setting& setting : kSettings) {
    if (settings.*setting.member == 0) settings.*setting.member = fallback.*setting.member;
  }
  return settings;
}

std::string Describe(const VkfftSettings& settings) {
  std::vector<std::string> words;
  for (const Setting& setting : kSettings) {
    if (settings.*setting.member != 0) words.push_back(fmt::format("{}={}", setting.name, settings.*setting.member));
  }
  if (!settings.reorder_four_step) words.emplace_back("reorder_four_step=false");
  if (settings.keep_source) words.emplace_back("keep_source=true");
  return fmt::format("{}", fmt::join(words, " "));
}

VkfftSettings DefaultSettings(const DeviceInfo& device, const Geometry& pass) {
  VkfftSettings settings;
  const Axis& axis = *std::ranges::find_if(pass.axes, &Axis::IsTransformed);
  const std::size_t line_bytes = axis.length * 2 * BytesOf(pass.precision);
  if (axis.role == Role::kHalved && (!pass.MayPairLines() || 2 * line_bytes > device.local_memory_bytes)) {
    settings.half_length = 1;
  }
  if (!device.IsGpu()) {
    settings.use_lut = 1;
    if (axis.role == Role::kHalved && std::has_single_bit(axis.length)) settings.half_length = 1;
    // A strip as wide as a CPU's local memory allows would leave too few work-groups for its cores.
    if (!pass.axes[0].IsTransformed() && pass.axes[0].length > 128) settings.grouped_batch = 32;
  } else if (!pass.axes[0].IsTransformed()) {
    WidenRows(settings, device, pass, axis);
  }
  return settings;
}

std::vector<VkfftSettings> SettingsInTurn(const DeviceInfo& device, const Geometry& pass, const VkfftSettings& given) {
  const VkfftSettings ours = FillIn(given, DefaultSettings(device, pass));
  // VkFFT's own defaults are slower than ours, and more widely tested. The others are for PoCL 7, which miscompiles
  // some kernels of Rader's algorithm and fewer of Bluestein's; both serve prime factors from 17 up.
  std::vector<VkfftSettings> list;
  for (const VkfftSettings& settings :
       {ours, given, FillIn(ours, {.max_rader_prime = 17}), FillIn(ours, {.volatile_ids = 1}),
        FillIn(given, {.max_rader_prime = 17, .volatile_ids = 1})}) {
    if (std::ranges::count(list, settings) == 0) list.push_back(settings);
  }
  return list;
}

std::vector<VkfftSettings> ShapesToTry(const DeviceInfo& device, const Geometry& pass) {
  const int number_bytes = 2 * static_cast<int>(BytesOf(pass.precision));
  std::vector<VkfftSettings> shapes = {{}, {.aim_threads = 64}, {.aim_threads = 512}, {.max_rader_prime = 17}};
  for (const int row_bytes : {64, 128}) shapes.push_back({.coalesced_memory = row_bytes});
  if (pass.axes[0].IsTransformed()) {
    shapes.insert(shapes.end(),
                  {{.register_boost = 1}, {.grouped_batch = 2}, {.grouped_batch = 8}, {.local_memory = 1 << 14}});
  } else {
    for (const int row_bytes : {32, 64, 128}) {
      shapes.push_back({.coalesced_memory = row_bytes, .grouped_batch = row_bytes / number_bytes});
    }
    shapes.push_back({.coalesced_memory = 32, .grouped_batch = 128 / number_bytes});
  }
  if (pass.kind == FftKind::kReal) {
    for (const int lines : {0, 1, 2, 4}) shapes.push_back({.grouped_batch = lines, .half_length = 1});
  }
  for (VkfftSettings& shape : shapes) shape.use_lut = DefaultSettings(device, pass).use_lut;
  return shapes;
}

std::vector<VkfftSettings> RefinementsToTry(const DeviceInfo& device) {
  std::vector<VkfftSettings> refinements = {{.use_lut = 1},       {.use_lut = -1},   {.use_lut_four_step = -1},
                                            {.shared_banks = 16}, {.warp_size = 64}, {.bandwidth_boost = 2}};
  if (device.platform == "NVIDIA CUDA")
    refinements.insert(refinements.end(), {{.max_registers = 40}, {.max_registers = 64}});
  return refinements;
}

}  // namespace nablacl::fft
