#include "fft/vkfft_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "nablacl/core/error.hpp"

namespace nablacl::fft {
namespace {

struct Setting {
  std::string_view name;
  int VkfftSettings::*member;
  int least;
  int most;
  bool power_of_two;
};

constexpr Setting kSettings[] = {
    {"coalesced_memory", &VkfftSettings::coalesced_memory, 16, 1024, true},
    {"shared_banks", &VkfftSettings::shared_banks, 4, 128, true},
    {"aim_threads", &VkfftSettings::aim_threads, 1, 4096, false},
    {"warp_size", &VkfftSettings::warp_size, 1, 256, true},
    {"use_lut", &VkfftSettings::use_lut, -1, 1, false},
    {"use_lut_four_step", &VkfftSettings::use_lut_four_step, -1, 1, false},
    {"register_boost", &VkfftSettings::register_boost, 1, 4, true},
    {"bandwidth_boost", &VkfftSettings::bandwidth_boost, -1, 16, false},
    {"grouped_batch", &VkfftSettings::grouped_batch, 1, 1024, false},
    {"max_rader_prime", &VkfftSettings::max_rader_prime, 17, 16384, false},
    {"three_steps_from", &VkfftSettings::three_steps_from, 1 << 16, 1 << 30, false},
};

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
  if (settings.pair_lines) words.emplace_back("pair_lines=true");
  if (settings.keep_source) words.emplace_back("keep_source=true");
  return fmt::format("{}", fmt::join(words, " "));
}

VkfftSettings DefaultSettings(const DeviceInfo& device, const Geometry&) {
  if (!device.IsGpu()) return {.use_lut = 1};
  return {};
}

std::vector<std::vector<VkfftSettings>> SearchSpace(const Geometry&) {
  return {{{.coalesced_memory = 32}, {.coalesced_memory = 64}, {.coalesced_memory = 128}}};
}

}  // namespace nablacl::fft
