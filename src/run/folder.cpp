#include "run/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <ranges>
#include <thread>
#include "nablacl/io/series.hpp"

namespace nablacl::run {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLockFile = ".lock";

/// The first thing in `folder` that the run would write over.
std::optional<std::string> FirstClash(const Settings& settings, const io::Path& folder) {
  std::vector<std::string> names;
  for (const auto name : {kDiagnosticsFile, kCheckpointFile, kPreviousCheckpointFile, kPlotFile, kSettingsFile,
                          kChangesFile, kProfileFile}) {
    names.emplace_back(name);
  }
  if (settings.ensemble)
    names.append_range(std::array{kMembersFile, kMembersPlotFile, kTurnsFolder} |
                       std::views::transform([](auto name) { return std::string(name); }));
  for (const SeriesSettings& series : settings.output) {
    names.insert(names.end(), {series.name, JournalName(series), SeriesFileName(series), series.name + ".well"});
    names.append_range(PlotsIn(folder, series));
  }
  for (const std::string& name : names) {
    if (fs::exists(fs::symlink_status(folder / name))) return name;
  }
  return std::nullopt;
}

std::vector<std::string> Columns(const std::string& first, const std::vector<Formula>& values) {
  std::vector<std::string> names = {first};
  for (const Formula& value : values) names.push_back(value.name.text);
  return names;
}

}  // namespace

std::string JournalName(const SeriesSettings& series) {
  return series.name + (series.kind == SeriesSettings::Kind::kSpectra ? ".csv" : ".xdmf");
}

bool HasSnapshotFiles(const Settings& settings, const SeriesSettings& series, const io::Path& folder) {
  if (series.kind != SeriesSettings::Kind::kSnapshots) return false;
  if (series.layout != SeriesSettings::Layout::kAuto) return series.layout == SeriesSettings::Layout::kFiles;
  if (io::SeriesFile::Recognizes(folder / SeriesFileName(series))) return false;
  // A file costs about as much as 10 KiB of data.
  constexpr std::size_t kSmallBytes = 128 << 10, kFewFiles = 32;
  return fs::exists(folder / series.name) || series.region.Points() * BytesOf(series.precision) >= kSmallBytes ||
         !series.every || settings.End() / *series.every < kFewFiles;
}

std::string FileName(const SeriesSettings& series, std::size_t value, std::int64_t number) {
  if (series.kind == SeriesSettings::Kind::kSnapshots) return fmt::format("{}/{:06}.h5", series.name, number);
  return fmt::format("{}/{}_{:06}.png", series.name, series.values[value].name.text, number);
}

std::vector<std::string> PlotsIn(const io::Path& folder, const SeriesSettings& series) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const auto is_of = [&](const Formula& value) {
      return name.starts_with(series.name + '.' + value.name.text + '.');
    };
    const bool is_plot = series.kind > SeriesSettings::Kind::kPictures
                             ? name == series.name + ".png"
                             : name.ends_with(".png") && std::ranges::any_of(series.values, is_of);
    if (is_plot) names.push_back(name);
  }
  return names;
}

std::vector<std::string> DiagnosticsColumns(const Settings& settings) {
  std::vector<std::string> names = Columns("dt", settings.diagnostics);
  if (settings.ensemble) names.insert(names.begin() + 1, "member");
  return names;
}
std::vector<std::string> SpectraColumns(const SeriesSettings& series) { return Columns("k", series.values); }

Folder::Folder(const Settings& settings, io::Path path, bool restart, const Communicator& communicator)
    : path_(std::move(path)) {
  if (communicator.Rank() == 0) Claim(settings, restart);
  path_ = communicator.Broadcast(path_);
}

void Folder::Claim(const Settings& settings, bool restart) {
  if (!restart) {
    Create(settings);
  } else if (path_.empty()) {
    throw InputError("--restart needs --output DIR, the folder of the run to continue");
  } else if (!fs::exists(path_ / kLockFile) && !fs::exists(path_ / kCheckpointFile) && !HasTurns()) {
    throw InputError(fmt::format("cannot restart: there is no {}", (path_ / kCheckpointFile).native()));
  }
  Lock(restart);
  // A run that was killed before its first checkpoint has written nothing, and simply starts again.
  if (restart && (fs::exists(path_ / kCheckpointFile) || HasTurns())) return;
  const std::optional<std::string> clash = FirstClash(settings, path_);
  if (!clash || (restart && *clash == kTurnsFolder)) return;
  if (restart) {
    throw InputError(fmt::format("cannot restart: {} has output, but no {}{}", path_.native(), kCheckpointFile,
                                 AdviceOnPreviousCheckpoint()));
  }
  throw InputError(fmt::format("{} already holds {}; give another --output, or continue that run with --restart",
                               path_.native(), *clash));
}

std::string Folder::AdviceOnPreviousCheckpoint() const {
  if (!fs::exists(path_ / kPreviousCheckpointFile)) return "";
  return fmt::format("\nTo go back to the checkpoint before it, rename {} to {}.", kPreviousCheckpointFile,
                     kCheckpointFile);
}

void Folder::Create(const Settings& settings) {
  std::error_code error;
  if (path_.empty()) {
    const io::Path first = "runs" / settings.file.stem();
    path_ = first.parent_path();
    fs::create_directory(path_, error);
    for (int number = 1; !created_ && !error; ++number) {
      path_ = number == 1 ? first.native() : fmt::format("{}-{}", first.native(), number);
      created_ = fs::create_directory(path_, error);
      if (error == std::errc::file_exists) error.clear();
    }
  } else {
    created_ = fs::create_directories(path_, error);
  }
  if (!error) return;
  const std::string message = fmt::format("cannot make the folder {}: {}", path_.native(), error.message());
  if (error == std::errc::no_space_on_device) throw Error(message);
  throw InputError(message);
}

void Folder::Lock(bool waits) {
  // The system drops the lock however the process ends. A file system without locks answers with another error.
  lock_.emplace(path_ / kLockFile, O_RDWR | O_CREAT);
  // A process that has been killed can outlive its launcher for a moment, while its GPU driver cleans up.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(waits ? 5 : 0);
  while (flock(lock_->Descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (std::chrono::steady_clock::now() >= deadline)
      throw InputError(fmt::format("{} is in use by another run", path_.native()));
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

Folder::~Folder() {
  std::error_code ignored;
  if (!created_ || std::distance(fs::directory_iterator(path_, ignored), {}) != 1) return;
  fs::remove(path_ / kLockFile, ignored);
  fs::remove(path_, ignored);
}

}  // namespace nablacl::run
