#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace nablacl::io {

using Path = std::filesystem::path;

/// An open POSIX file. Failures throw an Error with the path and the system's reason.
class File {
 public:
  /// `flags` are those of open(2).
  File(const Path& path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int Descriptor() const { return descriptor_; }
  /// Returns fewer than `bytes` only at the end of the file.
  std::size_t Read(void* data, std::size_t bytes) const;
  void WriteAt(std::size_t offset, std::string_view bytes) const;
  void Truncate(std::size_t bytes) const;
  /// Returns once the file, or a folder's list of names, is on the disk.
  void Sync() const;
  /// The same for all files of its file system.
  void SyncFileSystem() const;
  /// Call it last on a file that was written. A network file system may report a full disk or quota only now, and the
  /// destructor cannot pass that on.
  void Close();

 private:
  [[noreturn]] void Fail(std::string_view verb) const;

  Path path_;
  int descriptor_;
};

/// A file that appears whole or not at all. Write to Temporary(); it is removed unless Commit() is reached.
class PendingFile {
 public:
  static constexpr std::string_view kSuffix = ".partial";

  explicit PendingFile(const Path& path) : path_(path), temporary_(path.string() + std::string(kSuffix)) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const Path& Temporary() const { return temporary_; }
  void Commit();

 private:
  Path path_;
  Path temporary_;
};

/// Makes or replaces a file in one step.
void WriteFile(const Path& path, std::string_view bytes);

/// Throws InputError if the file cannot be read or holds over `most_bytes`.
std::string ReadFile(const Path& path, std::size_t most_bytes);

/// Renames a file, to another file system too.
void MoveFile(const Path& from, const Path& to);

/// File::Sync() by name. A file that has been removed needs none.
void Sync(const Path& path);

}  // namespace nablacl::io
