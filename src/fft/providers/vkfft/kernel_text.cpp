#include "fft/providers/vkfft/kernel_text.hpp"

#include <fmt/format.h>

#include "fft/providers/transform.hpp"

namespace nablacl::fft {
namespace {

std::size_t Find(const std::string& source, std::string_view text, std::size_t start = 0) {
  const std::size_t position = source.find(text, start);
  if (position == std::string::npos) throw Refusal(fmt::format("VkFFT's kernel has an unknown form: no '{}'", text));
  return position;
}

constexpr std::string_view kBodyStart = ") {\n";

std::size_t EndOfParameters(const std::string& source) {
  return Find(source, kBodyStart, Find(source, "void VkFFT_main"));
}

}  // namespace

void Declare(std::string& source, std::string_view text) { source.insert(Find(source, "__kernel"), text); }

void Prepend(std::string& source, std::string_view text) {
  source.insert(EndOfParameters(source) + kBodyStart.size(), text);
}

void Append(std::string& source, std::string_view text) { source.insert(source.rfind('}'), text); }

void HideLocalIds(std::string& source) {
  Prepend(source,
          "volatile size_t local_ids[] = {get_local_id(0), get_local_id(1), get_local_id(2)};\n"
          "#undef get_local_id\n#define get_local_id(axis) local_ids[axis]\n");
}

void AddParameter(std::string& source, std::string_view declaration) {
  source.insert(EndOfParameters(source), fmt::format(", {}", declaration));
}

void Redirect(std::string& source, std::string_view array, std::string_view macro) {
  const std::string access = fmt::format("{}[", array);
  for (std::size_t at = Find(source, access); at != std::string::npos; at = source.find(access, at)) {
    source[Find(source, "]", at)] = ')';
    source.replace(at, access.size(), fmt::format("{}(", macro));
  }
}

void ScaleLoads(std::string& source, std::string_view definitions, double scale, Precision precision) {
  Redirect(source, "inputs", "LOAD");
  Declare(source, fmt::format("{}#define LOAD(i) (READ(i) * {})\n", definitions,
                              precision == Precision::kDouble ? OpenclLiteral(scale)
                                                              : OpenclLiteral(static_cast<float>(scale))));
}

void FenceGlobalMemory(std::string& source) {
  constexpr std::string_view kBarrier = "barrier(";
  for (std::size_t at = source.find(kBarrier); at != std::string::npos; at = source.find(kBarrier, at + 1)) {
    source.insert(at + kBarrier.size(), "CLK_GLOBAL_MEM_FENCE | ");
  }
}

std::size_t LocalElements(const std::string& source) {
  const std::size_t declaration = source.find("__local");
  return declaration == std::string::npos ? 0 : std::stoul(source.substr(Find(source, "[", declaration) + 1, 20));
}

std::string RepairSincos(std::string source) {
  // `w.y = sincos(angle, &w.x);` becomes `w = Root(angle);`.
  constexpr std::string_view kCall = ".y = sincos(";
  const std::size_t first = source.find(kCall);
  if (first == std::string::npos) return source;
  for (std::size_t at = first; at != std::string::npos; at = source.find(kCall, at)) {
    const std::size_t comma = Find(source, ", &", at);
    source.erase(comma, Find(source, ")", comma) - comma);
    source.replace(at, kCall.size(), " = Root(");
  }
  Declare(source,
          "double2 Root(double angle) { double c; const double s = sincos(angle, &c); return (double2)(c, s); }\n");
  return source;
}

}  // namespace nablacl::fft
