#include "nablacl/io/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "nablacl/core/error.hpp"

namespace nablacl::io {

Journal::Division Journal::Divide(const Path& path, const Layout& layout, std::int64_t last_step) {
  std::ifstream in(path, std::ios::binary);
  if (!in && std::filesystem::exists(path)) throw InputError(fmt::format("cannot read {}", path.native()));
  std::string line(layout.header.size(), '\0');
  line.resize(in.read(line.data(), std::ssize(line)).gcount());
  const auto refuse = [&](std::string_view fault) {
    throw InputError(fmt::format("{} {}; move it away to keep it, and the run starts a new one", path.native(), fault));
  };
  if (!layout.header.starts_with(line)) refuse("has another header than this run writes");
  if (line != layout.header) return {};
  Division division{.kept_bytes = line.size()};
  // A last line without its line break was cut short.
  for (bool is_later = false; std::getline(in, line) && !in.eof();) {
    // After a power cut, what was written since the checkpoint may read as zeros.
    if (layout.footer.starts_with(line + '\n') || line.find('\0') != std::string::npos) {
      is_later = true;
      continue;
    }
    if (!is_later) {
      const std::size_t start = std::min(line.find(layout.before_step), line.size()) + layout.before_step.size();
      std::int64_t step = 0;
      if (start >= line.size() || std::from_chars(&line[start], line.data() + line.size(), step).ec != std::errc())
        refuse("has a line that this run did not write");
      is_later = step > last_step;
    }
    if (is_later) {
      division.later.append(line) += '\n';
    } else {
      division.kept_bytes += line.size() + 1;
      division.last_kept = line;
    }
  }
  if (in.bad()) throw Error(fmt::format("cannot read {}", path.native()));
  return division;
}

Journal::Journal(const Path& path, Layout layout, std::int64_t last_step)
    : layout_(std::move(layout)), file_(path, O_WRONLY | O_CREAT), end_(Divide(path, layout_, last_step).kept_bytes) {
  if (end_ == 0) Append(layout_.header);
  WriteEnd();
}

void Journal::WriteEnd() const {
  file_.Truncate(end_);
  file_.WriteAt(end_, layout_.footer);
}

void Journal::Append(const std::string& lines) {
  try {
    file_.WriteAt(end_, lines + layout_.footer);
  } catch (const Error&) {
    WriteEnd();
    throw;
  }
  end_ += lines.size();
}

}  // namespace nablacl::io
