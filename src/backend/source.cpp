#include "backend/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>
#include <vector>

#include "nablacl/core/error.hpp"

namespace nablacl::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostSourceBytes = std::size_t{64} << 20;
constexpr int kDeepestInclude = 64;

/// A line as the preprocessor sees it: block comments and backslashes join physical lines.
struct Line {
  std::string_view raw;
  std::string code;  // without comments
  int next_number;

  std::string_view Directive() const { return LeadingIdentifier(AfterHash()); }
  std::string_view Operand() const { return Trimmed(AfterHash().substr(Directive().size())); }
  bool Opens() const { return Directive().starts_with("if"); }
  bool Closes() const { return Directive() == "endif"; }
  bool IsPragmaOnce() const { return Directive() == "pragma" && Operand() == "once"; }

  static std::string_view Trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
  }
  std::string_view AfterHash() const {
    const std::string_view text = Trimmed(code);
    return text.starts_with('#') ? Trimmed(text.substr(1)) : std::string_view();
  }
};

/// Drops a byte-order mark, and ends every line with one '\n'.
std::string Normalized(std::string_view text, const std::string& name) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(
        fmt::format("'{}' holds zero bytes, so it is not UTF-8 text; if it is UTF-16, save it as UTF-8", name));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string clean;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) clean += text[i] == '\r' ? '\n' : text[i];
  }
  if (!clean.ends_with('\n')) clean += '\n';
  return clean;
}

/// Reads the line at the start of `text`, which ends with a newline.
Line ReadLine(std::string_view text, int number) {
  std::string code;
  char quote = 0;
  bool line_comment = false;
  std::size_t i = 0;
  for (; i < text.size() && text[i] != '\n'; ++i) {
    const std::string_view pair = text.substr(i, 2);
    if (pair == "\\\n") {
      ++i;
    } else if (line_comment || (quote == 0 && pair == "//")) {
      line_comment = true;
    } else if (quote == 0 && pair == "/*") {
      i = std::min(text.find("*/", i + 2), text.size()) + 1;
      code += ' ';
    } else if (quote != 0 && text[i] == '\\') {
      code += pair;
      ++i;
    } else {
      if (text[i] == quote) {
        quote = 0;
      } else if (quote == 0 && (text[i] == '"' || text[i] == '\'')) {
        quote = text[i];
      }
      code += text[i];
    }
  }
  const std::string_view raw = text.substr(0, i + 1);
  return {raw, std::move(code), number + static_cast<int>(std::ranges::count(raw, '\n'))};
}

std::vector<Line> SplitLines(std::string_view text) {
  std::vector<Line> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().raw.size())) {
    lines.push_back(ReadLine(text, lines.empty() ? 1 : lines.back().next_number));
  }
  return lines;
}

/// Whether all of the file stands within `#ifndef X`, `#define X` and the matching `#endif`.
bool HasGuard(const std::vector<Line>& all_lines) {
  std::vector<const Line*> lines;
  for (const Line& line : all_lines) {
    if (!Line::Trimmed(line.code).empty()) lines.push_back(&line);
  }
  if (lines.size() < 3 || lines[1]->Directive() != "define") return false;
  std::string condition = fmt::format("{}{}", lines[0]->Directive(), lines[0]->Operand());
  std::erase_if(condition, [](char c) { return c == ' ' || c == '(' || c == ')'; });
  const std::string macro(LeadingIdentifier(lines[1]->Operand()));
  if (condition != "ifndef" + macro && condition != "if!defined" + macro) return false;
  int depth = 0;
  for (const Line* line : lines) {
    depth += line->Opens() - line->Closes();
    if (depth == 0 || (depth == 1 && line->Directive().starts_with("el"))) return line == lines.back();
  }
  return false;
}

/// Awkward characters are in octal, since Intel's CPU compiler knows no escapes in a #line, and ends the name at a \".
std::string Escaped(std::string_view file) {
  std::string name;
  for (const unsigned char c : file) {
    name += c < ' ' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  }
  return name;
}

/// The file that a #line names, with its escapes undone. Nothing, if it gives only a number.
std::optional<std::string> FileOfLineDirective(std::string_view row) {
  if (row.find('"') == std::string_view::npos) return std::nullopt;
  std::string file;
  for (std::size_t at = row.find('"') + 1; at < row.size() && row[at] != '"'; ++at) {
    unsigned code = static_cast<unsigned char>(row[at]);
    if (code == '\\' && at + 1 < row.size()) {
      const std::string_view digits = row.substr(++at, 3);
      code = static_cast<unsigned char>(row[at]);
      const char* const end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 8).ptr;
      at += std::max<std::size_t>(end - digits.data(), 1) - 1;
    }
    file += static_cast<char>(code);
  }
  return file;
}

class Expander {
 public:
  explicit Expander(const CompileOption& options) : options_(options) {}

  ExpandedSource Run(std::string_view source, const std::string& name) {
    Write(Add(name, name, source), /*conditional=*/false, 0);
    return std::move(result_);
  }

 private:
  struct File {
    std::string name;
    std::string text;
    std::vector<Line> lines;
    bool guarded = false;
    bool once = false;
    std::size_t number = 0;
    bool surely_seen = false;  // the compiler has been through it, whatever the macros say
  };

  File& Add(const std::string& identity, const std::string& name, std::string_view text) {
    File& file = files_[identity];
    file.name = name;
    file.text = Normalized(text, name);
    file.lines = SplitLines(file.text);
    file.guarded = HasGuard(file.lines);
    file.once = std::ranges::any_of(file.lines, &Line::IsPragmaOnce);
    file.number = files_.size();
    return file;
  }

  File* Open(const fs::path& path, bool in_memory) {
    const std::string name = path.lexically_normal();
    const auto header = options_.Headers().find(name);
    std::error_code error;
    if (in_memory ? header == options_.Headers().end() : !fs::is_regular_file(path, error)) return nullptr;
    const std::string identity = in_memory ? "memory:" + name : "file:" + fs::canonical(path, error).string();
    if (const auto known = files_.find(identity); known != files_.end()) return &known->second;
    return in_memory ? &Add(identity, name, header->second) : &Add(identity, path, ReadSourceFile(path));
  }

  File* Find(const fs::path& name, const File& includer, bool quoted) {
    const fs::path beside = fs::path(includer.name).parent_path() / name;
    File* file = quoted ? Open(beside, /*in_memory=*/true) : nullptr;
    if (!file) file = Open(name, /*in_memory=*/true);
    if (!file && quoted) file = Open(beside, /*in_memory=*/false);
    for (const std::string& folder : options_.IncludePaths()) {
      if (!file) file = Open(folder / name, /*in_memory=*/false);
    }
    return file ? file : Open(name, /*in_memory=*/false);
  }

  /// Faults are left for the compiler to report, since only it knows whether it reaches this line.
  void Include(const Line& line, const File& includer, bool conditional, int depth) {
    const std::string_view operand = line.Operand();
    if (!operand.starts_with('"') && !operand.starts_with('<')) {
      result_.self_contained = false;
      result_.text += line.raw;
      return;
    }
    const std::string_view name = operand.substr(1, operand.find_first_of("\">", 1) - 1);
    File* file = Find(name, includer, operand.starts_with('"'));
    if (!file) {
      result_.text += line.raw;
    } else if (depth >= kDeepestInclude) {
      result_.text += fmt::format("#error includes nest more than {} deep\n", kDeepestInclude);
    } else if (!file->surely_seen || !(file->guarded || file->once)) {
      Write(*file, conditional, depth + 1);
    }
  }

  void Write(File& file, bool conditional, int depth) {
    std::string& text = result_.text;
    const bool seen_before = std::exchange(file.surely_seen, true);
    if (file.once) text += fmt::format("#ifndef NABLACL_ONCE_{0}\n#define NABLACL_ONCE_{0}\n", file.number);
    const auto renumber = [&](int number) { text += fmt::format("#line {} \"{}\"\n", number, Escaped(file.name)); };
    renumber(1);
    int open_conditions = file.guarded ? -1 : 0;
    bool shifted = false;
    for (const Line& line : file.lines) {
      const std::string_view directive = line.Directive();
      open_conditions += line.Opens() - line.Closes();
      if (directive == "include_next" || line.code.find("__has_include") != std::string::npos)
        result_.self_contained = false;
      if (directive == "include") {
        Include(line, file, conditional || open_conditions > 0, depth);
        shifted = true;
      } else {
        text += line.IsPragmaOnce() ? "\n" : line.raw;
      }
      // The compiler ignores a #line in a branch that it skips, so each branch's end needs another.
      if (shifted && (directive == "include" || line.Closes() || directive.starts_with("el")))
        renumber(line.next_number);
      if (text.size() > kMostSourceBytes) {
        throw InputError(
            fmt::format("with its includes, the program grows past {} MiB in '{}'", kMostSourceBytes >> 20, file.name));
      }
    }
    if (file.once) text += "#endif\n";
    file.surely_seen = seen_before || !conditional;
  }

  const CompileOption& options_;
  std::map<std::string, File> files_;
  ExpandedSource result_;
};

}  // namespace

ExpandedSource ExpandIncludes(std::string_view source, const std::string& name, const CompileOption& options) {
  return Expander(options).Run(source, name);
}

std::string WithSourcePositions(std::string log, std::string_view expanded_text) {
  constexpr std::string_view kMark = "<kernel>:", kDirective = "#line ";
  std::istringstream rows{std::string(expanded_text)};
  for (std::string row; std::getline(rows, row);) {
    const std::string file = row.starts_with(kDirective) ? FileOfLineDirective(row).value_or("") : "";
    const std::string escaped = Escaped(file);
    for (std::size_t at = 0; escaped != file && (at = log.find(escaped, at)) != std::string::npos; at += file.size())
      log.replace(at, escaped.size(), file);
  }
  for (std::size_t at = 0; (at = log.find(kMark, at)) != std::string::npos; ++at) {
    char* end = nullptr;
    const long reported = std::strtol(&log[at + kMark.size()], &end, 10);
    std::istringstream text{std::string(expanded_text)};
    std::string file, row;
    long line = 1;
    for (long passed = 1; passed < reported && std::getline(text, row); ++passed, ++line) {
      if (!row.starts_with(kDirective)) continue;
      std::istringstream(row.substr(kDirective.size())) >> line;
      file = FileOfLineDirective(row).value_or(file);
      --line;
    }
    if (file.empty()) continue;
    log.replace(at, end - &log[at], fmt::format("{}:{}", file, line));
    at += file.size();
  }
  return log;
}

std::string ReadSourceFile(const std::string& path) {
  std::error_code error;
  const std::size_t size = fs::file_size(path, error);
  if (!error && size > kMostSourceBytes) error = std::make_error_code(std::errc::file_too_large);
  std::string text(error ? 0 : size, '\0');
  if (!error && !std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
    error.assign(errno, std::generic_category());
  }
  if (!error) return text;
  std::error_code ignored;
  throw InputError(
      fmt::format("cannot read the kernel file '{}': {}{}", path, error.message(),
                  path.starts_with('/') ? "" : " (working directory: " + fs::current_path(ignored).string() + ")"));
}

std::string_view LeadingIdentifier(std::string_view text) {
  constexpr std::string_view kCharacters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const bool digit_first = !text.empty() && text[0] >= '0' && text[0] <= '9';
  return text.substr(0, digit_first ? 0 : text.find_first_not_of(kCharacters));
}

std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\{:03o}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

}  // namespace nablacl::detail
