#include "nablacl/io/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "nablacl/core/error.hpp"

namespace nablacl::io {
namespace {

/// The length of the header and the entries up to `last_step`; 0 if not even the header was completed.
std::size_t KeptBytes(const Path& path, const Journal::Layout& layout, std::int64_t last_step) {
  std::ifstream in(path, std::ios::binary);
  std::string line(layout.header.size(), '\0');
  line.resize(in.read(line.data(), std::ssize(line)).gcount());
  const auto refuse = [&](std::string_view fault) {
    throw InputError(fmt::format("{} {}; move it away to keep it, and the run starts a new one", path.native(), fault));
  };
  if (!layout.header.starts_with(line)) refuse("has another header than this run writes");
  if (line != layout.header) return 0;
  std::size_t kept = line.size();
  // A last line without its line break was cut short.
  while (std::getline(in, line) && !in.eof() && !layout.footer.starts_with(line + '\n')) {
    const std::size_t start = std::min(line.find(layout.before_step), line.size()) + layout.before_step.size();
    std::int64_t step = 0;
    if (start >= line.size() || std::from_chars(&line[start], line.data() + line.size(), step).ec != std::errc()) {
      // After a power cut, what was written since the checkpoint may read as zeros.
      if (line.find('\0') != std::string::npos) break;
      refuse("has a line that this run did not write");
    }
    if (step > last_step) break;
    kept += line.size() + 1;
  }
  return kept;
}

}  // namespace

Journal::Journal(const Path& path, Layout layout, std::int64_t last_step)
    : layout_(std::move(layout)), file_(path, O_WRONLY | O_CREAT), end_(KeptBytes(path, layout_, last_step)) {
  if (end_ == 0) Append(layout_.header);
  Close();
}

void Journal::Close() const {
  file_.Truncate(end_);
  file_.WriteAt(end_, layout_.footer);
}

void Journal::Append(const std::string& lines) {
  try {
    file_.WriteAt(end_, lines + layout_.footer);
  } catch (const Error&) {
    Close();
    throw;
  }
  end_ += lines.size();
}

}  // namespace nablacl::io
