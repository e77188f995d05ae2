#include "nablacl/io/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <cstdlib>
#include <sstream>

#include <charconv>
#include <ranges>
#include "io/header.hpp"
#include "nablacl/core/error.hpp"

// The checksum stands in HDF5's user block and covers all bytes after it, so HDF5 never parses a damaged file.

namespace nablacl::io {
namespace {

constexpr std::size_t kUserBlockBytes = 512;
constexpr std::string_view kAverage = "average of ";  // no field's name has a blank
constexpr std::string_view kMagic = "nablacl checkpoint\nformat ";

std::string ReadUserBlock(const File& file) {
  std::string block(kUserBlockBytes, '\0');
  block.resize(file.Read(block.data(), block.size()));
  return block;
}

/// The user block that belongs to the rest of `file`.
std::string UserBlockFor(const File& file) {
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  std::vector<char> piece(std::size_t{1} << 18);
  while (const std::size_t bytes = file.Read(piece.data(), piece.size())) {
    XXH3_128bits_update(&state, piece.data(), bytes);
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  std::string block = fmt::format("{}{}\nxxh3-128 {:016x}{:016x}\n", kMagic, kFormatVersion, hash.high64, hash.low64);
  block.resize(kUserBlockBytes);
  return block;
}

Hdf5File OpenVerified(const Path& path) {
  const File file(path, O_RDONLY);
  const std::string block = ReadUserBlock(file);
  if (block.starts_with(kMagic)) CheckFormatVersion(path, std::atoi(&block[kMagic.size()]));
  if (block != UserBlockFor(file)) {
    throw InputError(
        fmt::format("the checkpoint {} is truncated or damaged: its checksum does not match", path.native()));
  }
  return Hdf5File::Open(path);
}

template <class Key, class Value>
std::string ToLines(const std::map<Key, Value>& entries) {
  std::string lines;
  for (const auto& [key, value] : entries) lines += fmt::format("{}={}\n", key, value);
  return lines;
}

std::map<std::string, std::string> FromLines(const std::string& lines) {
  std::map<std::string, std::string> entries;
  std::istringstream in(lines);
  for (std::string key; std::getline(in, key, '=');) std::getline(in, entries[key]);
  return entries;
}

}  // namespace

struct CheckpointWriter::State {
  explicit State(const Path& path) : pending(path), file(Hdf5File::Create(pending.Temporary(), kUserBlockBytes)) {}

  PendingFile pending;
  Hdf5File file;
};

CheckpointWriter::CheckpointWriter(const Path& path, const CheckpointHeader& header)
    : state_(std::make_unique<State>(path)) {
  const Hdf5File& file = state_->file;
  WriteHeader(file, "checkpoint", header.provenance, header.grid, header.clock.time, header.clock.steps);
  file.SetNumber("time_residual", header.clock.time_residual);
  file.SetNumber("last_step", header.clock.last_step);
  file.SetNumber("next_step", header.clock.next_step);
  file.SetNumber("speed", header.clock.speed);
  file.SetInteger("started", header.started ? 1 : 0);
  file.SetText(file.Root(), "identity", ToLines(header.identity));
  file.SetText(file.Root(), "written", ToLines(header.written));
  if (!header.last_row.empty()) file.SetText(file.Root(), "last_row", header.last_row);
  if (!header.changes.empty()) file.SetText(file.Root(), "changes", header.changes);
  if (!header.stopped.empty()) file.SetText(file.Root(), "stopped", ToLines(header.stopped));
  if (!header.averages.empty()) file.SetText(file.Root(), "averages", ToLines(header.averages));
}

CheckpointWriter::~CheckpointWriter() = default;

void CheckpointWriter::Write(const std::string& name, const std::array<int, 3>& modes,
                             std::span<const std::complex<double>> values, std::size_t first, std::size_t members) {
  const Hdf5File& file = state_->file;
  Shape shape(modes.rbegin(), modes.rend());
  if (members > 1) shape.insert(shape.begin(), members);
  const Id dataset = first == 0 ? file.CreateDataset(name, ComplexType(), shape) : file.OpenDataset(name);
  file.WriteSlabs(dataset, ComplexType(), first, values.size(), values.data());
}

void CheckpointWriter::WriteAverage(const std::string& name, std::size_t rows, std::size_t width, std::size_t first,
                                    std::span<const unsigned char> bytes, Precision precision) {
  const Hdf5File& file = state_->file;
  const hid_t type = precision == Precision::kDouble ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT;
  const std::string full = std::string(kAverage) + name;
  file.WriteSlabs(first == 0 ? file.CreateDataset(full, type, {rows, width}) : file.OpenDataset(full), type, first,
                  bytes.size() / BytesOf(precision), bytes.data());
}

void CheckpointWriter::Commit() {
  state_->file.Close();
  const Path path = std::filesystem::absolute(state_->pending.Temporary());
  File file(path, O_RDWR);
  ReadUserBlock(file);
  file.WriteAt(0, UserBlockFor(file));
  file.Sync();
  file.Close();
  state_->pending.Commit();
  Sync(path.parent_path());
}

struct CheckpointReader::State {
  Hdf5File file;
  CheckpointHeader header;
};

CheckpointReader::CheckpointReader(const Path& path, bool verify)
    : state_(new State{verify ? OpenVerified(path) : Hdf5File::Open(path)}) {
  const Hdf5File& file = state_->file;
  CheckpointHeader& header = state_->header;
  header.provenance = {file.Text("settings"), file.Text("device"), file.Text("engine"), ReadFirstDraw(file)};
  header.grid = ReadGrid(file);
  header.clock = {.time = file.Number("time"),
                  .time_residual = file.Number("time_residual"),
                  .steps = static_cast<std::int64_t>(file.Number("step")),
                  .last_step = file.Number("last_step"),
                  .next_step = file.Number("next_step"),
                  .speed = file.Number("speed")};
  header.started = file.Number("started") != 0;
  header.identity = FromLines(file.Text("identity"));
  for (const auto& [series, count] : FromLines(file.Text("written"))) header.written[series] = std::stoll(count);
  if (file.Has("last_row")) header.last_row = file.Text("last_row");
  if (file.Has("changes")) header.changes = file.Text("changes");
  if (file.Has("averages")) header.averages = FromLines(file.Text("averages"));
  for (const auto& [member, time] : FromLines(file.Has("stopped") ? file.Text("stopped") : ""))
    std::from_chars(time.data(), time.data() + time.size(), header.stopped[std::stoull(member)]);
}

CheckpointReader::~CheckpointReader() = default;

bool CheckpointReader::Recognizes(const Path& path) { return ReadUserBlock(File(path, O_RDONLY)).starts_with(kMagic); }

const CheckpointHeader& CheckpointReader::Header() const { return state_->header; }

std::vector<std::string> CheckpointReader::Names() const {
  std::vector<std::string> names = state_->file.Datasets();
  std::erase_if(names, [](const std::string& name) { return name.starts_with(kAverage); });
  return names;
}

std::array<int, 3> CheckpointReader::Modes(const std::string& name) const {
  const Hdf5File& file = state_->file;
  const Shape shape = file.ShapeOf(file.OpenDataset(name));
  if (shape.size() != 3 && shape.size() != 4)
    throw InputError(fmt::format("'{}' in {} holds no modes", name, file.GetPath().native()));
  return {static_cast<int>(shape.end()[-1]), static_cast<int>(shape.end()[-2]), static_cast<int>(shape.end()[-3])};
}

std::size_t CheckpointReader::Members(const std::string& name) const {
  const Shape shape = state_->file.ShapeOf(state_->file.OpenDataset(name));
  return shape.size() == 4 ? shape.front() : 1;
}

Spectrum CheckpointReader::Read(const std::string& name, const ModeShare& share,
                                std::optional<std::size_t> member) const {
  const Hdf5File& file = state_->file;
  const Id dataset = file.OpenDataset(name);
  const std::size_t members = Members(name);
  Spectrum spectrum{.modes = Modes(name), .share = share, .members = member ? 1 : members};
  spectrum.values.resize(spectrum.Count());
  if (members == 1) {
    file.ReadAt(dataset, ComplexType(), 2 - share.axis, spectrum.Indices(share.axis), spectrum.values.data());
  } else if (share.ranks == 1) {
    const auto first = static_cast<int>(member.value_or(0));
    file.ReadAt(dataset, ComplexType(), 0,
                {std::from_range, std::views::iota(first, first + static_cast<int>(spectrum.members))},
                spectrum.values.data());
  } else {
    throw InputError("ranks that share a grid cannot start from an ensemble's checkpoint; use its snapshots");
  }
  return spectrum;
}

std::vector<double> CheckpointReader::ReadAverage(const std::string& name, std::size_t first_row,
                                                  std::size_t rows) const {
  const Hdf5File& file = state_->file;
  const Id dataset = file.OpenDataset(std::string(kAverage) + name);
  std::vector<double> values(rows * file.ShapeOf(dataset).back());
  file.ReadAt(dataset, H5T_NATIVE_DOUBLE, 0,
              {std::from_range, std::views::iota(static_cast<int>(first_row), static_cast<int>(first_row + rows))},
              values.data());
  return values;
}

}  // namespace nablacl::io
