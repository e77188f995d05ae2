#include "nablacl/backend/disk_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <thread>
#include <vector>

// An entry is a file named by the hash of scope and key. It holds the hash of that name and the bytes, then the bytes.

namespace nablacl {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHashDigits = 32;
constexpr std::string_view kEntrySuffix = ".nablacl";

std::string HashOf(std::string_view seed, std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), XXH3_64bits(seed.data(), seed.size()));
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OwnedFile = std::unique_ptr<std::FILE, FileCloser>;

/// Removes the least recently used entries, and what killed writers have left. Other files in the folder are not ours.
void Trim(const fs::path& directory, std::size_t limit_bytes) {
  struct Entry {
    fs::file_time_type used;
    std::size_t bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code error, gone;
  for (fs::directory_iterator file(directory, error); !error && file != fs::directory_iterator();
       file.increment(error)) {
    if (file->path().filename().string().find(kEntrySuffix) != kHashDigits) continue;
    const std::size_t bytes = file->file_size(gone);
    if (!gone) entries.push_back({file->last_write_time(gone), bytes, file->path()});
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::size_t total = 0;
  for (const Entry& entry : entries) {
    if ((total += entry.bytes) > limit_bytes) fs::remove(entry.path, gone);
  }
}

void MakeDirectory(const std::string& directory) {
  std::error_code ignored;
  fs::create_directories(fs::path(directory).parent_path(), ignored);
  mkdir(directory.c_str(), S_IRWXU);
}

/// The kernel stamps files with a coarse clock, which cannot order entries that are used in quick succession.
void MarkUsed(const std::string& path) {
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
}

}  // namespace

DiskCache::DiskCache(const std::string& directory, std::size_t limit_bytes, std::string scope)
    : limit_bytes_(limit_bytes), scope_(std::move(scope)) {
  std::error_code ignored;
  if (!directory.empty() && directory != "off") directory_ = fs::absolute(directory, ignored);
  while (directory_.size() > 1 && directory_.ends_with('/')) directory_.pop_back();
}

std::string DiskCache::DefaultDirectory() {
  for (const auto& [variable, below] :
       {std::pair{"NABLACL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/nablacl"}, {"HOME", "/.cache/nablacl"}}) {
    if (const char* value = std::getenv(variable); value && *value) return std::string(value) + below;
  }
  return {};
}

std::optional<std::string> DiskCache::Load(std::string_view key) const {
  if (!Enabled()) return std::nullopt;
  const std::string name = HashOf(scope_, key), path = fmt::format("{}/{}{}", directory_, name, kEntrySuffix);
  const OwnedFile file(fdopen(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), "rb"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) return std::nullopt;
  // Entries are code that will run, so trust none that another user could have written.
  if (!S_ISREG(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)))
    return std::nullopt;
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size < kHashDigits || size > limit_bytes_) return std::nullopt;
  std::string entry(size, '\0');
  if (std::fread(entry.data(), 1, size, file.get()) != size) return std::nullopt;
  if (!entry.starts_with(HashOf(name, std::string_view(entry).substr(kHashDigits)))) return std::nullopt;
  MarkUsed(path);
  entry.erase(0, kHashDigits);
  return entry;
}

bool DiskCache::Store(std::string_view key, std::string_view bytes) const {
  if (!Enabled() || kHashDigits + bytes.size() > limit_bytes_) return false;
  MakeDirectory(directory_);
  const std::string name = HashOf(scope_, key), path = fmt::format("{}/{}{}", directory_, name, kEntrySuffix);
  std::string temporary = path + ".XXXXXX";
  OwnedFile file(fdopen(mkostemp(temporary.data(), O_CLOEXEC), "wb"));
  if (!file) return false;
  const auto write = [&](std::string_view part) {
    return part.empty() || std::fwrite(part.data(), part.size(), 1, file.get()) == 1;
  };
  if (!write(HashOf(name, bytes)) || !write(bytes) || std::fclose(file.release()) != 0 ||
      std::rename(temporary.c_str(), path.c_str()) != 0) {
    unlink(temporary.c_str());
    return false;
  }
  MarkUsed(path);
  Trim(directory_, limit_bytes_);
  return true;
}

// Each key locks its own byte of one empty file. The system drops the lock however the process ends.
std::shared_ptr<void> DiskCache::Hold(std::string_view key) const {
  if (!Enabled()) return nullptr;
  MakeDirectory(directory_);
  OwnedFile file(
      fdopen(open((directory_ + "/lock").c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR), "r+"));
  const auto byte = static_cast<off_t>(XXH3_64bits(key.data(), key.size()) >> 33);
  const struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(5);
  while (file && fcntl(fileno(file.get()), F_OFD_SETLK, &lock) != 0 && errno == EAGAIN &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return file;
}

}  // namespace nablacl
