#include "nablacl/backend/compile_option.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "backend/source.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

template <class Real>
std::string LiteralOf(Real value, std::string_view cast, std::string_view suffix) {
  if (std::isnan(value)) return fmt::format("({}NAN)", cast);
  if (std::isinf(value)) return fmt::format("({}{}INFINITY)", value < 0 ? "-" : "", cast);
  const std::string shortest = fmt::format("{}", value);
  return fmt::format("{}{}{}", shortest, shortest.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

void SkipBlanks(std::string_view& text) { text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size())); }

std::string_view Take(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

/// Takes a word, in which blanks may stand between double quotes.
std::string_view TakeWord(std::string_view& text) {
  SkipBlanks(text);
  std::size_t end = 0;
  for (bool quoted = false; end < text.size() && (quoted || kBlanks.find(text[end]) == std::string_view::npos); ++end) {
    quoted ^= text[end] == '"';
  }
  return Take(text, end);
}

/// Takes a path in quotes, or else all up to the next flag, since people do not quote paths with spaces.
std::string TakePath(std::string_view& text) {
  SkipBlanks(text);
  std::string path;
  if (text.starts_with('"')) {
    for (Take(text, 1); !text.empty() && text[0] != '"'; path += Take(text, 1)) {
      if (text.starts_with("\\\"") || text.starts_with("\\\\")) Take(text, 1);
    }
    Take(text, 1);
    return path;
  }
  std::size_t end = text.find(" -");
  while (end != std::string_view::npos && text.substr(end).starts_with(" - ")) end = text.find(" -", end + 1);
  path = Take(text, end);
  return path.erase(path.find_last_not_of(kBlanks) + 1);
}

}  // namespace

std::string OpenclLiteral(double value) { return LiteralOf(value, "(double)", ""); }
std::string OpenclLiteral(float value) { return LiteralOf(value, "", "f"); }

CompileOption::CompileOption(bool use_single_precision, bool optimize)
    : precision_(use_single_precision ? Precision::kSingle : Precision::kDouble) {
  if (use_single_precision) Define("USE_SINGLE_PRECISION");
  if (!optimize) AddFlags("-cl-opt-disable");
}

CompileOption& CompileOption::Define(std::string_view name, std::string_view value) {
  if (name.empty() || detail::LeadingIdentifier(name) != name) {
    throw InputError(fmt::format("'{}' cannot name a macro: use letters, digits and '_', and no digit first", name));
  }
  if (std::ranges::any_of(value, [](unsigned char c) { return c <= ' ' || c == '"' || c == '\'' || c == '\\'; })) {
    throw InputError(
        fmt::format("the value '{}' of {} holds a space, a quote or a backslash, which drivers split "
                    "differently; define it in a header instead",
                    value, name));
  }
  SetMacro(fmt::format("{}{}{}", name, value.empty() ? "" : "=", value));
  return *this;
}

void CompileOption::SetMacro(std::string_view definition) {
  const std::string_view name = detail::LeadingIdentifier(definition);
  std::erase_if(macros_, [&](const auto& macro) { return macro.first == name; });
  macros_.emplace_back(name, definition);
}

CompileOption& CompileOption::SetIntConst(std::string_view name, std::int64_t value) {
  // The most negative value has no literal: its digits alone overflow.
  const bool lowest = value == std::numeric_limits<std::int64_t>::min();
  return Define(name, lowest ? fmt::format("({}-1)", value + 1) : fmt::format("{}", value));
}

CompileOption& CompileOption::SetFloatConst(std::string_view name, float value) {
  return Define(name, OpenclLiteral(value));
}

CompileOption& CompileOption::SetDoubleConst(std::string_view name, double value) {
  return Define(name, OpenclLiteral(value));
}

CompileOption& CompileOption::SetRealConst(std::string_view name, double value) {
  return precision_ == Precision::kSingle ? SetFloatConst(name, static_cast<float>(value))
                                          : SetDoubleConst(name, value);
}

CompileOption& CompileOption::KernelIncludePath(std::string path) {
  include_paths_.push_back(std::move(path));
  return *this;
}

CompileOption& CompileOption::AddHeader(std::string name, std::string text) {
  headers_.insert_or_assign(std::move(name), std::move(text));
  return *this;
}

CompileOption& CompileOption::AddFlags(std::string_view flags) {
  for (SkipBlanks(flags); !flags.empty(); SkipBlanks(flags)) {
    if (flags.starts_with("-I")) {
      Take(flags, 2);
      KernelIncludePath(TakePath(flags));
    } else if (flags.starts_with("-D")) {
      Take(flags, 2);
      SetMacro(TakeWord(flags));
    } else {
      other_flags_.append(TakeWord(flags)).push_back(' ');
    }
  }
  return *this;
}

std::string CompileOption::Flags() const {
  std::string flags;
  for (const auto& [name, definition] : macros_) flags += fmt::format("-D {} ", definition);
  return flags + other_flags_;
}

std::string CompileOption::str() const {
  std::string text = Flags();
  for (const std::string& path : include_paths_) {
    text += fmt::format("-I {} ", path.find_first_of(" \t\"") == std::string::npos ? path : detail::Quoted(path));
  }
  return text;
}

bool CompileOption::Defines(std::string_view name) const {
  return std::ranges::any_of(macros_, [&](const auto& macro) { return macro.first == name; });
}

}  // namespace nablacl
