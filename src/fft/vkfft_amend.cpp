#include "fft/vkfft_amend.hpp"

#include <fmt/format.h>

namespace nablacl::fft {
namespace {

std::size_t Find(const std::string& source, std::string_view text, std::size_t start = 0) {
  const std::size_t position = source.find(text, start);
  if (position == std::string::npos) throw Refusal(fmt::format("VkFFT's kernel has an unknown form: no '{}'", text));
  return position;
}

// VkFFT's own offsets are 32 bits wide, and its kernel for long real lines takes the input's for the output too.
void AddOffsets(std::string& source) {
  constexpr std::string_view kBodyStart = ") {\n";
  source.replace(Find(source, kBodyStart, Find(source, "* outputs")), kBodyStart.size(),
                 ", ulong2 offsets) {\n"
                 "inputs += offsets.x / sizeof(*inputs);\n"
                 "outputs += offsets.y / sizeof(*outputs);\n");
}

// Turns each `inputs[i]` into `LOAD(i)`.
void HookLoads(std::string& source, const std::string& definitions) {
  constexpr std::string_view kLoad = "inputs[";
  for (std::size_t at = Find(source, kLoad); at != std::string::npos; at = source.find(kLoad, at)) {
    source[Find(source, "]", at)] = ')';
    source.replace(at, kLoad.size(), "LOAD(");
  }
  source.insert(Find(source, "__kernel"), definitions);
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
  const std::string factor =
      pass.precision == Precision::kDouble ? OpenclLiteral(scale) : OpenclLiteral(static_cast<float>(scale));
  HookLoads(source, fmt::format("{}#define LOAD(i) (READ(i) * {})\n",
                                to_real ? DropImaginaryEnds(pass) : "#define READ(i) inputs[i]\n", factor));
}

}  // namespace

Recipe Amend(Recipe recipe, const Geometry& pass) {
  for (const Side from : {kSignal, kSpectrum}) {
    AmendFirstLoads(recipe.launches[from].front().source, pass, from);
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
