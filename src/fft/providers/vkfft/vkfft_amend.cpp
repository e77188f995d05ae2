#include "fft/providers/vkfft/vkfft_amend.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fft/providers/vkfft/half_length.hpp"
#include "fft/providers/vkfft/kernel_text.hpp"
#include "fft/providers/vkfft/vkfft_generator.hpp"

namespace nablacl::fft {
namespace {

// VkFFT's own offsets are 32 bits wide, and its kernel for long real lines takes the input's for the output too.
void AddOffsets(std::string& source) {
  AddParameter(source, "ulong2 offsets");
  Prepend(source, "inputs += offsets.x / sizeof(*inputs);\noutputs += offsets.y / sizeof(*outputs);\n");
}

// VkFFT transforms two real lines as one complex line, where these imaginary parts would pass into the other line.
std::string DropImaginaryEnds(const Geometry& pass) {
  std::string column = "i";
  for (std::size_t a = pass.axes.size() - 1; a > 0; --a) column += fmt::format(" % {}", pass.axes[a].stride[kSpectrum]);
  const std::size_t length = pass.axes[0].length;
  return fmt::format(
      "#define COLUMN(i) ({1})\n"
      "#define READ(i) Keep(inputs[i], COLUMN(i) != 0 && COLUMN(i) != {2})\n"
      "{0}2 Keep({0}2 z, bool imaginary) {{ return ({0}2)(z.x, imaginary ? z.y : 0); }}\n",
      OpenclTypeOf(pass.precision), column, length % 2 == 0 ? length / 2 : 0);
}

void AmendFirstLoads(std::string& source, const Geometry& pass, Side from) {
  const bool to_real = pass.kind == FftKind::kReal && from == kSpectrum;
  const double scale = pass.scale[from];
  if (!to_real && scale == 1) return;
  ScaleLoads(source, to_real ? DropImaginaryEnds(pass) : "#define READ(i) inputs[i]\n", scale, pass.precision);
}

// Without the reordering, VkFFT runs the steps of the inverse in the wrong order, and on arrays that suit only a
// transform in place.
void RepairPermutedSteps(Recipe& recipe) {
  std::ranges::reverse(recipe.launches[kSpectrum]);
  for (std::vector<Recipe::Launch>& launches : recipe.launches) {
    for (Recipe::Launch& launch : launches) launch.input = launch.output = kOutput;
    launches.front().input = kInput;
  }
}

Recipe GenerateScaled(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& settings) {
  if (settings.half_length > 0) {
    if (std::optional<Recipe> recipe = GenerateAtHalfLength(backend, pass, settings)) return std::move(*recipe);
  }
  Recipe recipe = GenerateWithVkfft(backend, pass, settings);
  if (!settings.reorder_four_step && recipe.scratch_bytes == 0) RepairPermutedSteps(recipe);
  for (const Side from : {kSignal, kSpectrum}) AmendFirstLoads(recipe.launches[from].front().source, pass, from);
  return recipe;
}

}  // namespace

Recipe GenerateAmended(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& settings) {
  Recipe recipe = GenerateScaled(backend, pass, settings);
  for (const Side from : {kSignal, kSpectrum}) {
    bool moved_to_spare = false;
    for (Recipe::Launch& launch : recipe.launches[from]) {
      AddOffsets(launch.source);
      if (launch.input == kInput && moved_to_spare) launch.input = kSpare;
      if (launch.output == kInput) {
        launch.output = kSpare;
        moved_to_spare = true;
      }
    }
  }
  return recipe;
}

}  // namespace nablacl::fft
