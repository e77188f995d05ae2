#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "nablacl/io/files.hpp"

namespace nablacl::io {

/// A text file that grows by whole lines as a run goes on, and that a restart takes back to its checkpoint.
class Journal {
 public:
  struct Layout {
    std::string header;
    std::string footer;
    /// In each line, the step number follows the first occurrence of this.
    std::string before_step;
  };

  /// A file's lines, divided after a step.
  struct Division {
    std::size_t kept_bytes = 0;  ///< of the header and the lines up to the step; 0 without a whole header
    std::string last_kept;       ///< without its line break
    std::string later;           ///< all whole lines after that, but for the footer
  };

  /// Only reads. Throws InputError if the header or a line up to `last_step` does not fit `layout`.
  static Division Divide(const Path& path, const Layout& layout, std::int64_t last_step);

  /// Keeps the lines up to and including `last_step`, if the file exists, and drops the rest.
  Journal(const Path& path, Layout layout, std::int64_t last_step);

  /// Adds whole lines. If they do not fit the disk, the file stays as it was.
  void Append(const std::string& lines);
  /// As File::Close().
  void Close() { file_.Close(); }

 private:
  /// Ends the file after its last entry.
  void WriteEnd() const;

  Layout layout_;
  File file_;
  std::size_t end_ = 0;  // of the last entry
};

}  // namespace nablacl::io
