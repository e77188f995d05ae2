#include "nablacl/io/series.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "io/big_endian.hpp"
#include "io/header.hpp"
#include "io/netcdf3.hpp"
#include "io/netcdf3_reader.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::io {
namespace {

using Array = SeriesLayout::Array;
using Format = Netcdf3Reader;

constexpr std::size_t kStamps = 2;  // each record starts with its time and its step

template <class From, class To>
std::string Encoded(std::span<const unsigned char> bytes) {
  std::string encoded;
  encoded.reserve(bytes.size() / sizeof(From) * sizeof(To));
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(From)) {
    From number = 0;
    std::memcpy(&number, &bytes[at], sizeof(From));
    AppendBigEndian(encoded, static_cast<To>(number));
  }
  return encoded;
}

std::size_t TypeCodeOf(const Array& array) {
  return array.name == "member" && !array.values.empty() ? Format::kInteger
         : array.precision == Precision::kDouble         ? Format::kDouble
                                                         : Format::kFloat;
}

/// The start of a file, in the format with 64-bit offsets or, if an array needs them, with 64-bit sizes too.
class HeaderWriter {
 public:
  HeaderWriter(const SeriesLayout& layout, const Provenance& provenance, const Grid& grid)
      : layout_(layout), provenance_(provenance), grid_(grid) {
    is_wide_ = std::ranges::any_of(layout.arrays, [&](const Array& array) { return BytesOfArray(array) >= 1UZ << 31; });
    Write(Write(0));
    for (const Array& coordinate : layout.coordinates) {
      for (const double value : coordinate.values) {
        TypeCodeOf(coordinate) == Format::kInteger ? AppendBigEndian(bytes, static_cast<std::int32_t>(value))
                                                   : AppendBigEndian(bytes, value);
      }
    }
  }

  std::string bytes;

 private:
  enum Tag : std::uint32_t { kDimensions = 10, kVariables, kAttributes };

  std::size_t BytesOfArray(const Array& array) const {
    return layout_.Count(array) * (TypeCodeOf(array) == Format::kDouble ? 8 : 4);
  }
  void Word(std::size_t value) { AppendBigEndian(bytes, static_cast<std::uint32_t>(value)); }
  void Size(std::size_t value) { is_wide_ ? AppendBigEndian(bytes, std::uint64_t{value}) : Word(value); }
  void List(Tag tag, std::size_t count) {
    Word(count > 0 ? std::size_t{tag} : 0);
    Size(count);
  }
  void Text(std::string_view text) {
    Size(text.size());
    bytes.append(text).append(Format::Padded(text.size()) - text.size(), '\0');
  }

  void WriteAttributes(const Attributes& attributes) {
    List(kAttributes, attributes.size());
    for (const auto& [name, attribute] : attributes) {
      Text(name);
      Word(attribute.numbers.empty() ? Format::kCharacter : Format::kDouble);
      attribute.numbers.empty() ? Text(attribute.text) : Size(attribute.numbers.size());
      for (const double number : attribute.numbers) AppendBigEndian(bytes, number);
    }
  }

  Attributes OfFile() const {
    Attributes all = {{"nablacl_file", {.text = "series"}},          {"format_version", {.numbers = {kFormatVersion}}},
                      {"version", {.text = std::string(Version())}}, {"settings", {.text = provenance_.settings}},
                      {"device", {.text = provenance_.device}},      {"engine", {.text = provenance_.engine}}};
    all["first_draw"].numbers = {static_cast<double>(provenance_.first_draw)};
    for (int axis = 0; axis < grid_.Dimensions(); ++axis) {
      all["points"].numbers.push_back(static_cast<double>(grid_.Points(axis)));
      all["length"].numbers.push_back(grid_.Length(axis));
      all["origin"].numbers.push_back(grid_.Origin(axis));
      all["basis"].text += fmt::format("{}{}", axis > 0 ? " " : "", BasisName(grid_.BasisOf(axis)));
    }
    // That is how xarray learns of the coordinates that have no dimension of their own.
    all["coordinates"].text = "step";
    for (const Array& coordinate : layout_.coordinates) {
      if (!layout_.dimensions.contains(coordinate.name)) all["coordinates"].text += ' ' + coordinate.name;
    }
    return all;
  }

  void WriteVariable(const Array& array, bool is_in_records, std::size_t& begin) {
    Text(array.name);
    Size(array.dimensions.size() + (is_in_records ? 1 : 0));
    if (is_in_records) Size(0);
    for (const std::string& name : array.dimensions)
      Size(1 + std::distance(layout_.dimensions.begin(), layout_.dimensions.find(name)));
    WriteAttributes(array.meaning.empty() ? Attributes() : Attributes{{"expression", {.text = array.meaning}}});
    Word(TypeCodeOf(array));
    Size(BytesOfArray(array));
    AppendBigEndian(bytes, std::uint64_t{begin});
    begin += BytesOfArray(array);
  }

  /// Returns its own size, which is where the numbers `begin`.
  std::size_t Write(std::size_t begin) {
    bytes = std::string(kNetcdf3Magic) + (is_wide_ ? '\5' : '\2');
    Size(0);
    List(kDimensions, 1 + layout_.dimensions.size());
    Text("t");
    Size(0);
    for (const auto& [name, size] : layout_.dimensions) {
      Text(name);
      Size(size);
    }
    WriteAttributes(OfFile());
    List(kVariables, layout_.coordinates.size() + kStamps + layout_.arrays.size());
    for (const Array& coordinate : layout_.coordinates) WriteVariable(coordinate, false, begin);
    for (const char* stamp : {"t", "step"}) WriteVariable({stamp}, true, begin);
    for (const Array& array : layout_.arrays) WriteVariable(array, true, begin);
    return bytes.size();
  }

  const SeriesLayout& layout_;
  const Provenance& provenance_;
  const Grid& grid_;
  bool is_wide_ = false;
};

}  // namespace

void SeriesLayout::AddAxis(const std::string& name, const std::vector<double>& values) {
  dimensions[name] = values.size();
  coordinates.push_back({name, {name}, values});
}

std::size_t SeriesLayout::Count(const Array& array) const {
  std::size_t count = 1;
  for (const std::string& name : array.dimensions) count *= dimensions.at(name);
  return count;
}

struct SeriesFile::State {
  explicit State(const Path& of_file) : path(of_file), reader(of_file) {}

  const File& Out() { return out ? *out : out.emplace(path, O_WRONLY); }
  std::size_t Offset(std::size_t variable, std::size_t record) const {
    return in_records.at(variable)->begin + record * reader.record_bytes;
  }
  void WriteCount() {
    std::string count;
    reader.version == 5 ? AppendBigEndian(count, std::uint64_t{times.size()})
                        : AppendBigEndian(count, static_cast<std::uint32_t>(times.size()));
    Out().WriteAt(kNetcdf3Magic.size() + 1, count);
  }

  Path path;
  Format reader;
  std::optional<File> out;
  SeriesLayout layout;
  std::vector<const Format::Variable*> in_records;
  std::vector<double> times;
  std::vector<std::int64_t> steps;
};

void SeriesFile::Create(const Path& path, const SeriesLayout& layout, const Provenance& provenance, const Grid& grid) {
  WriteFile(path, HeaderWriter(layout, provenance, grid).bytes);
}

bool SeriesFile::Recognizes(const Path& path) {
  std::string start(kNetcdf3Magic.size(), '\0');
  if (std::filesystem::is_regular_file(path)) File(path, O_RDONLY).Read(start.data(), start.size());
  return start == kNetcdf3Magic;
}

SeriesFile::SeriesFile(const Path& path) : state_(std::make_unique<State>(path)) {
  State& self = *state_;
  Format& reader = self.reader;
  if (reader.attributes["nablacl_file"].text != "series" || reader.attributes["format_version"].numbers.empty())
    throw InputError(fmt::format("{} is not a series that a run wrote; move it away", path.native()));
  CheckFormatVersion(path, static_cast<int>(reader.attributes["format_version"].numbers.front()));
  for (Format::Variable& variable : reader.variables) {
    Array array{.name = variable.name,
                .precision = variable.type == Format::kFloat ? Precision::kSingle : Precision::kDouble,
                .meaning = variable.attributes["expression"].text};
    for (const Format::Dimension& dimension : variable.dimensions | std::views::drop(variable.IsInRecords() ? 1 : 0)) {
      array.dimensions.push_back(dimension.name);
      self.layout.dimensions[dimension.name] = dimension.size;
    }
    if (variable.IsInRecords()) {
      if (self.in_records.size() >= kStamps) self.layout.arrays.push_back(array);
      self.in_records.push_back(&variable);
    } else {
      array.values = reader.Read(variable, 0, 0, variable.dimensions.empty() ? 1 : variable.dimensions[0].size);
      self.layout.coordinates.push_back(array);
    }
  }
  // After a power cut, the count may have reached the disk before its records.
  const std::size_t bytes = std::filesystem::file_size(path);
  const std::size_t whole =
      std::min(reader.records, (bytes - std::min(bytes, self.Offset(0, 0))) / reader.record_bytes);
  for (const auto [time, step] : std::views::zip(reader.Read(*self.in_records.at(0), 0, 0, whole),
                                                 reader.Read(*self.in_records.at(1), 0, 0, whole))) {
    if (!self.times.empty() && !(time > self.times.back())) break;
    self.times.push_back(time);
    self.steps.push_back(static_cast<std::int64_t>(step));
  }
}

SeriesFile::~SeriesFile() = default;

const SeriesLayout& SeriesFile::Layout() const { return state_->layout; }
const std::vector<double>& SeriesFile::Times() const { return state_->times; }
const std::vector<std::int64_t>& SeriesFile::Steps() const { return state_->steps; }

SnapshotStamp SeriesFile::LastStamp() const {
  const Attributes& attributes = state_->reader.attributes;
  return {Times().empty() ? 0 : Times().back(), Steps().empty() ? 0 : Steps().back(), TextOf(attributes, "settings"),
          static_cast<std::int64_t>(attributes.at("first_draw").numbers.at(0))};
}

std::size_t SeriesFile::RecordsUpTo(std::int64_t step) const {
  return std::ranges::upper_bound(Steps(), step) - Steps().begin();
}

std::vector<double> SeriesFile::Read(std::size_t array, std::size_t record) const {
  return state_->reader.Read(*state_->in_records.at(kStamps + array), 0, record, 1);
}

void SeriesFile::Keep(std::size_t records) {
  state_->times.resize(records);
  state_->steps.resize(records);
  state_->WriteCount();
  state_->Out().Truncate(state_->Offset(0, records));
}

void SeriesFile::Write(std::size_t array, std::size_t first, std::span<const unsigned char> bytes,
                       Precision precision) {
  const Precision stored = Layout().arrays.at(array).precision;
  const auto encode = precision == Precision::kDouble
                          ? (stored == precision ? Encoded<double, double> : Encoded<double, float>)
                          : (stored == precision ? Encoded<float, float> : Encoded<float, double>);
  state_->Out().WriteAt(state_->Offset(kStamps + array, Times().size()) + first * BytesOf(stored), encode(bytes));
}

void SeriesFile::Write(std::size_t array, std::size_t first, std::span<const double> values) {
  Write(array, first, {reinterpret_cast<const unsigned char*>(values.data()), values.size_bytes()}, Precision::kDouble);
}

void SeriesFile::Commit(double time, std::int64_t step) {
  std::string stamps;
  for (const double stamp : {time, static_cast<double>(step)}) AppendBigEndian(stamps, stamp);
  state_->Out().WriteAt(state_->Offset(0, Times().size()), stamps);
  state_->times.push_back(time);
  state_->steps.push_back(step);
  state_->WriteCount();
}

void SeriesFile::Close() {
  if (state_->out) state_->out->Close();
}

}  // namespace nablacl::io
