#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace nablacl {

/// Bytes by key, kept between runs. Entries are atomic, checksummed and private to the user; the least recently used go
/// first. Safe between threads and processes. A damaged or unwritable cache only misses: it never throws.
class DiskCache {
 public:
  /// An empty `directory` or "off" stores nothing. Caches with different `scope` share the folder but no entries.
  DiskCache(const std::string& directory, std::size_t limit_bytes, std::string scope);

  /// $NABLACL_CACHE_DIR, else $XDG_CACHE_HOME/nablacl, else ~/.cache/nablacl.
  static std::string DefaultDirectory();

  /// A key is any bytes, of any length.
  std::optional<std::string> Load(std::string_view key) const;
  /// Returns whether the entry was written.
  bool Store(std::string_view key, std::string_view bytes) const;
  /// Waits until no other thread or process holds `key`, and holds it for as long as the result lives. It gives up on a
  /// holder after five minutes, and at once where the folder cannot be locked.
  [[nodiscard]] std::shared_ptr<void> Hold(std::string_view key) const;

  bool Enabled() const { return !directory_.empty(); }
  const std::string& Directory() const { return directory_; }

 private:
  std::string directory_;
  std::size_t limit_bytes_;
  std::string scope_;
};

}  // namespace nablacl
