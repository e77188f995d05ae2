#include "spectral/emit/piece_code.hpp"

#include <fmt/format.h>

#include <cctype>

namespace nablacl::spectral {
namespace {

bool StartsName(const std::string& code, std::size_t at) {
  const unsigned char before = at == 0 ? ' ' : code[at - 1];
  return std::isalnum(before) == 0 && before != '_' && before != '.';
}

std::size_t ClosingBracket(const std::string& code, std::size_t at) {
  for (int depth = 0;; ++at) {
    if (code.at(at) == '[') ++depth;
    if (code[at] == ']' && --depth == 0) return at;
  }
}

}  // namespace

std::string LocatorCode(const CutArray& array) {
  std::string parameters, choices;
  for (std::size_t piece = 0; piece < array.parameters.size(); ++piece) {
    const std::string& name = array.parameters[piece];
    parameters += fmt::format("global {}* {}, ", array.type, name);
    if (piece == 0) continue;
    choices += fmt::format("  if (i >= (index_t){0}) piece = {1}, first = {0};\n", piece * array.piece_elements, name);
  }
  return fmt::format(
      "\nINLINE global {0}* {1}_at({2}index_t i) {{\n  global {0}* piece = {3};\n  index_t first = 0;\n"
      "{4}  return piece + (i - first);\n}}\n",
      array.type, array.name, parameters, array.parameters.front(), choices);
}

std::string ThroughLocator(std::string code, const CutArray& array) {
  const std::string call = fmt::format("{}_at({}, ", array.name, fmt::join(array.parameters, ", "));
  const std::string subscript = array.name + "[", sum = array.name + " + (";
  for (std::size_t at = 0; (at = code.find(array.name, at)) != std::string::npos; ++at) {
    if (!StartsName(code, at)) continue;
    if (code.compare(at, sum.size(), sum) == 0) {
      code.replace(at, sum.size(), call);
    } else if (code.compare(at, subscript.size(), subscript) == 0) {
      code.replace(ClosingBracket(code, at), 1, "))");
      code.replace(at, subscript.size(), "(*" + call);
    }
  }
  return code;
}

}  // namespace nablacl::spectral
