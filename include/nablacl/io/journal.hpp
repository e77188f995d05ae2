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

  /// Keeps the lines up to and including `last_step`, if the file exists, and drops the rest.
  Journal(const Path& path, Layout layout, std::int64_t last_step);

  /// Adds whole lines. If they do not fit the disk, the file stays as it was.
  void Append(const std::string& lines);

 private:
  /// Ends the file after its last entry.
  void Close() const;

  Layout layout_;
  File file_;
  std::size_t end_ = 0;  // of the last entry
};

}  // namespace nablacl::io
