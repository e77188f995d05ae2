#include "nablacl/io/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::io {

File::File(const Path& path, int flags) : path_(path), descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) Fail("open");
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::Close() {
  if (close(std::exchange(descriptor_, -1)) != 0) Fail("close");
}

void File::Fail(std::string_view verb) const {
  throw Error(fmt::format("cannot {} {}: {}", verb, path_.native(), std::strerror(errno)));
}

std::size_t File::Read(void* data, std::size_t bytes) const {
  std::size_t done = 0;
  while (done < bytes) {
    const ssize_t count = read(descriptor_, static_cast<char*>(data) + done, bytes - done);
    if (count < 0) Fail("read");
    if (count == 0) break;
    done += count;
  }
  return done;
}

void File::WriteAt(std::size_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) Fail("write");
    offset += count;
    bytes.remove_prefix(count);
  }
}

void File::Truncate(std::size_t bytes) const {
  if (ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) Fail("shorten");
}

void File::Sync() const {
  // Some network file systems answer EINVAL for a folder: they have nothing to flush.
  if (fsync(descriptor_) != 0 && errno != EINVAL) Fail("write");
}

void File::SyncFileSystem() const {
  if (syncfs(descriptor_) != 0) Fail("write");
}

PendingFile::~PendingFile() { unlink(temporary_.c_str()); }

void PendingFile::Commit() {
  std::filesystem::rename(temporary_, path_);
  temporary_.clear();
}

void WriteFile(const Path& path, std::string_view bytes) {
  PendingFile pending(path);
  File file(pending.Temporary(), O_WRONLY | O_CREAT | O_TRUNC);
  file.WriteAt(0, bytes);
  file.Close();
  pending.Commit();
}

std::string ReadFile(const Path& path, std::size_t most_bytes) {
  std::string bytes(most_bytes + 1, '\0');
  try {
    bytes.resize(File(path, O_RDONLY).Read(bytes.data(), bytes.size()));
  } catch (const Error& error) {
    throw InputError(error.what());
  }
  if (bytes.size() > most_bytes) {
    throw InputError(fmt::format("{} is over the limit of {}", path.native(), FormatBytes(most_bytes)));
  }
  return bytes;
}

void MoveFile(const Path& from, const Path& to) {
  std::error_code error;
  std::filesystem::rename(from, to, error);
  if (!error) return;
  if (error != std::errc::cross_device_link)
    throw Error(fmt::format("cannot move {} to {}: {}", from.native(), to.native(), error.message()));
  PendingFile pending(to);
  std::filesystem::copy_file(from, pending.Temporary());
  Sync(pending.Temporary());
  pending.Commit();
  std::filesystem::remove(from);
}

void Sync(const Path& path) {
  if (std::filesystem::exists(path)) File(path, O_RDONLY).Sync();
}

}  // namespace nablacl::io
