#include "fft/providers/vkfft/half_length.hpp"

#include <fmt/format.h>

#include <complex>
#include <numbers>

#include "fft/providers/vkfft/kernel_text.hpp"
#include "fft/providers/vkfft/vkfft_generator.hpp"
#include "fft/templates.hpp"

namespace nablacl::fft {
namespace {

template <class Real>
std::string Roots(std::size_t half) {
  std::vector<std::complex<Real>> roots;
  for (std::size_t k = 0; k < half; ++k)
    roots.emplace_back(std::polar(1.0L, -std::numbers::pi_v<long double> * k / half));
  return {reinterpret_cast<const char*>(roots.data()), roots.size() * sizeof(roots[0])};
}

}  // namespace

std::optional<Recipe> GenerateAtHalfLength(const OpenclBackend& backend, const Geometry& pass,
                                           const VkfftSettings& settings) {
  const std::size_t half = pass.axes[0].length / 2;
  const Axis lines = pass.axes.size() > 1 ? pass.axes[1] : Axis();
  const std::size_t local_elements = backend.Info().local_memory_bytes / pass.ElementBytes(kSpectrum);
  if (pass.kind != FftKind::kReal || pass.axes.size() > 2 || pass.axes[0].length % 2 != 0 || half < 2 ||
      half >= local_elements || lines.stride[kSignal] % 2 != 0 || half * lines.length > UINT32_MAX) {
    return std::nullopt;
  }
  // The complex spectra never reach memory, so their layout is the one that is easiest to index.
  Geometry complex = {FftKind::kComplex, pass.precision, {{half, Role::kTransformed, {1, 1}}}};
  if (lines.length > 1) complex.axes.push_back({lines.length, Role::kIndependent, {lines.stride[kSignal] / 2, half}});
  Recipe recipe = GenerateWithVkfft(backend, complex, settings);
  Recipe::Launch& forward = recipe.launches[kSignal].front();
  Recipe::Launch& inverse = recipe.launches[kSpectrum].front();
  if (recipe.launches[kSignal].size() > 1 ||
      LocalElements(forward.source) + half * forward.group_lines >= local_elements) {
    return std::nullopt;
  }

  const std::string functions =
      FillTemplate("fft/half_length.cl", {{"COMPLEX", fmt::format("{}2", OpenclTypeOf(pass.precision))},
                                          {"HALF", half},
                                          {"PITCH", lines.stride[kSpectrum]},
                                          {"LINES", lines.length},
                                          {"GROUP_LINES", forward.group_lines},
                                          {"GROUP_SIZE", forward.local[0] * forward.local[1]}});
  ScaleLoads(inverse.source, functions + "#define READ(i) Entangle(inputs, roots, i)\n", pass.scale[kSpectrum],
             pass.precision);
  ScaleLoads(forward.source, functions + "#define READ(i) inputs[i]\n", pass.scale[kSignal] / 2, pass.precision);
  FenceGlobalMemory(inverse.source);
  Redirect(forward.source, "outputs", "HELD");
  Declare(forward.source, "#define HELD(i) held[(i) - (uint)get_group_id(1) * (GROUP_LINES * HALF)]\n");
  Prepend(forward.source, "local COMPLEX held[GROUP_LINES * HALF];\n");
  Append(forward.source, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\nDisentangle(held, roots, outputs);\n");
  for (Recipe::Launch* launch : {&forward, &inverse}) {
    AddParameter(launch->source, "global const COMPLEX* roots");
    launch->tables.push_back(recipe.tables.size());
  }
  recipe.tables.push_back(pass.precision == Precision::kDouble ? Roots<double>(half) : Roots<float>(half));
  recipe.reads_reals_in_pairs = true;
  return recipe;
}

}  // namespace nablacl::fft
