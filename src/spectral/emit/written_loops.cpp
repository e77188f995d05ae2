#include "spectral/emit/written_loops.hpp"

#include <fmt/core.h>

#include <optional>
#include <regex>

namespace nablacl::spectral {
namespace {

struct Loop {
  std::string indent;
  std::string team;  ///< "AS_TEAM(g) ", if the loop is in that macro of spectral/gpu/rows.cl
  std::string hint, counter, bound, step;

  std::string End() const { return "\n" + indent + "}\n"; }
  /// As many as a lean shape needs. A team's loops run over the slots of all its fields, and others over one of the
  /// two.
  int Copies() const { return team.empty() ? 16 : 56; }
};

/// From the line that opens it, a loop that is to be unrolled, and is a team's or lies directly in a function.
std::optional<Loop> LoopOpenedBy(const std::string& line, bool stashes_all) {
  static const std::regex head(
      R"(( +)(AS_TEAM\(g\) )?((?:STASH_)?UNROLL) for \(int (\w+) = 0; \4 < ([^;&|]+); (?:\+\+\4|\4 \+= (\w+))\) \{)");
  std::smatch match;
  if (!line.ends_with('{') || !std::regex_match(line, match, head)) return std::nullopt;
  const Loop loop{match[1], match[2], match[3], match[4], match[5], match[6].matched ? match.str(6) : "1"};
  if ((loop.team.empty() && loop.indent.size() > 2) || (stashes_all && loop.hint != "UNROLL")) return std::nullopt;
  return loop;
}

/// The large loops are those that pass ARGUMENTS on, to the generated expressions. A copy could not `break` from the
/// rest.
bool IsWorthCopying(std::string_view body) {
  const auto has = [&](std::string_view word) { return body.find(word) != std::string_view::npos; };
  return has("ARGUMENTS") && !has("break") && !has("#");
}

/// The bound is a constant, so the compiler drops the copies beyond it at once. In `do ... while (0)`, `continue` still
/// ends one iteration. A loop takes any iterations that are left.
std::string WrittenOut(const Loop& loop, std::string_view body) {
  std::string text = loop.indent + loop.team + "{\n";
  for (int copy = 0; copy <= loop.Copies(); ++copy) {
    constexpr std::string_view kCopy = "{0}if ({1} < {2}) do {{\n{0}  const int {3} = {1};{4}{0}}} while (0);\n",
                               kRest = "{0}if ({1} < {2}) {5} for (int {3} = {1}; {3} < {2}; {3} += {6}) {{{4}{0}}}\n";
    text += fmt::format(fmt::runtime(copy < loop.Copies() ? kCopy : kRest), loop.indent,
                        fmt::format("{} * {}", copy, loop.step), loop.bound, loop.counter, body, loop.hint, loop.step);
  }
  return text + loop.indent + "}\n";
}

std::string WriteLoopsOut(const std::string& code, bool stashes_all) {
  std::string text;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = code.find('\n', start)) != std::string::npos;) {
    const std::string line = code.substr(start, end - start);
    const std::optional<Loop> loop = LoopOpenedBy(line, stashes_all);
    const std::size_t body_end = loop ? code.find(loop->End(), end) : std::string::npos;
    const std::string body = body_end == std::string::npos ? "" : code.substr(end, body_end + 1 - end);
    const bool copies = loop && IsWorthCopying(body);
    text += copies ? WrittenOut(*loop, WriteLoopsOut(body, stashes_all)) : line + '\n';
    start = copies ? body_end + loop->End().size() : end + 1;
  }
  return text + code.substr(start);
}

}  // namespace

std::string WithLoopsWrittenOut(const std::string& program) {
  // A pass along x that stashes all its fields means to keep them in memory; see kernels/spectral/gpu/rows.cl.
  return WriteLoopsOut(program, program.find("#define STASHES 2\n") != std::string::npos);
}

}  // namespace nablacl::spectral
