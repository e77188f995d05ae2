#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "nablacl/io/snapshot.hpp"

namespace nablacl::io {

/// What a series holds at each time, and the coordinates that go with it.
struct SeriesLayout {
  struct Array {
    std::string name;
    std::vector<std::string> dimensions;  ///< slowest first, without the time
    std::vector<double> values;           ///< only of a coordinate
    Precision precision = Precision::kDouble;
    std::string meaning;  ///< the expression that it comes from

    bool operator==(const Array&) const = default;
  };

  /// Adds a dimension, with a coordinate of the same name.
  void AddAxis(const std::string& name, const std::vector<double>& values);
  /// Of one array at one time.
  std::size_t Count(const Array& array) const;

  std::map<std::string, std::size_t> dimensions;
  std::vector<Array> coordinates;
  std::vector<Array> arrays;

  bool operator==(const SeriesLayout&) const = default;
};

/// A whole series in one netCDF file, with a record for each time. A record counts only once it is whole, and nothing
/// before it is written again, so a kill spoils none. Failures throw InputError for a damaged file, and else Error.
class SeriesFile {
 public:
  /// Makes or replaces the file, with no records.
  static void Create(const Path& path, const SeriesLayout& layout, const Provenance& provenance, const Grid& grid);
  /// Whether the file is there, and starts as such a file does.
  static bool Recognizes(const Path& path);

  explicit SeriesFile(const Path& path);
  ~SeriesFile();

  const SeriesLayout& Layout() const;
  const std::vector<double>& Times() const;
  const std::vector<std::int64_t>& Steps() const;
  /// With the settings that the file was made under.
  SnapshotStamp LastStamp() const;
  /// How many records there are up to and including a step.
  std::size_t RecordsUpTo(std::int64_t step) const;
  /// One of the layout's arrays, in a record that was there when the file was opened.
  std::vector<double> Read(std::size_t array, std::size_t record) const;

  /// Drops all later records.
  void Keep(std::size_t records);
  /// Writes numbers of `precision` into the next record, from number `first` of an array on.
  void Write(std::size_t array, std::size_t first, std::span<const unsigned char> bytes, Precision precision);
  void Write(std::size_t array, std::size_t first, std::span<const double> values);
  /// Makes that record count.
  void Commit(double time, std::int64_t step);
  /// As File::Close().
  void Close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// One snapshot in a file of its own.
struct IndexedSnapshot {
  std::string file;  ///< relative to the index
  double time = 0;
  std::int64_t step = 0;
};

/// Writes a small netCDF-4 file that shows such snapshots as one series. It holds no copy of them.
void WriteSnapshotIndex(const Path& path, const SnapshotLayout& layout, const Provenance& provenance,
                        const std::vector<IndexedSnapshot>& snapshots);
/// Whether a file is such an index, and so can be made anew without loss.
bool IsSnapshotIndex(const Path& path);
/// Whether a file is a snapshot with the datasets of this layout.
bool SnapshotFits(const Path& path, const SnapshotLayout& layout);

/// Copies a series of snapshots into the layout of The Well (Ohana and others, 2024), with a trajectory for each member
/// that has stayed finite.
void ExportToWell(const SeriesFile& series, const SnapshotLayout& layout, const Path& path);

}  // namespace nablacl::io
