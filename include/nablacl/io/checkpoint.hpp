#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <optional>
#include "nablacl/core/precision.hpp"
#include "nablacl/io/files.hpp"
#include "nablacl/io/provenance.hpp"
#include "nablacl/solve/stepping.hpp"
#include "nablacl/spectral/spectrum.hpp"

namespace nablacl::io {

/// All of a checkpoint but its arrays. Keys hold no '=', and neither keys nor values a line break.
struct CheckpointHeader {
  Provenance provenance;
  Grid grid;
  Clock clock;
  /// False if the run has written nothing yet. Then there are no arrays, and it starts from its initial values.
  bool started = true;
  /// The settings that a restart must share, by their run-file keys.
  std::map<std::string, std::string> identity;
  /// How many files each series of output had written.
  std::map<std::string, std::int64_t> written;
  /// The latest row of the run's diagnostics, if known. A restart tells by it whether a table is this run's.
  std::string last_row;
  /// A line for each entry of `identity` that a restart has changed, oldest first.
  std::string changes;
  /// For each member of an ensemble that has been stopped, the time at which that was.
  std::map<std::size_t, double> stopped;
  /// For each series that averages over time: the times of its first and last samples, and then its settings.
  std::map<std::string, std::string> averages;
};

/// Writes a checkpoint, array by array. Commit() puts it on the disk, and then in the place of any earlier one.
class CheckpointWriter {
 public:
  CheckpointWriter(const Path& path, const CheckpointHeader& header);
  ~CheckpointWriter();

  /// Writes an array of `modes` along x, y and z from number `first` on, in order and in whole slabs.
  void Write(const std::string& name, const std::array<int, 3>& modes, std::span<const std::complex<double>> values,
             std::size_t first = 0, std::size_t members = 1);
  /// The same for one of the arrays of reals behind a running average, which has `rows` of `width`.
  void WriteAverage(const std::string& name, std::size_t rows, std::size_t width, std::size_t first,
                    std::span<const unsigned char> bytes, Precision precision);
  void Commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

class CheckpointReader {
 public:
  /// Checks every byte against the checksum. Throws InputError if the file is damaged or of a later format.
  /// A file that another reader has just checked needs no `verify`.
  explicit CheckpointReader(const Path& path, bool verify = true);
  ~CheckpointReader();

  /// Whether the file starts as a checkpoint does.
  static bool Recognizes(const Path& path);

  const CheckpointHeader& Header() const;
  /// Those of the arrays of modes.
  std::vector<std::string> Names() const;
  /// How many modes an array holds along x, y and z.
  std::array<int, 3> Modes(const std::string& name) const;
  /// How many members it holds.
  std::size_t Members(const std::string& name) const;
  /// Of an ensemble, all members or else the one with this index.
  Spectrum Read(const std::string& name, const ModeShare& share = {}, std::optional<std::size_t> member = {}) const;
  std::vector<double> ReadAverage(const std::string& name, std::size_t first_row, std::size_t rows) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace nablacl::io
