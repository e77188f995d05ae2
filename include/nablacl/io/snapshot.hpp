#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "nablacl/core/precision.hpp"
#include "nablacl/io/journal.hpp"
#include "nablacl/io/provenance.hpp"
#include "nablacl/io/region.hpp"

namespace nablacl::io {

/// A scalar, vector or tensor in a snapshot. Each real part is one dataset: "p", "u.x", "psi.re", "a.xy.im".
struct Variable {
  std::string name;
  int components = 0;  ///< 0 for a scalar
  bool complex = false;
  int rows = 0;            ///< of a tensor, each with so many `components`
  bool symmetric = false;  ///< whether the tensor has no datasets below its diagonal

  std::vector<int> Shape() const;
  /// For each component of the shape, which of the stored ones it is.
  std::vector<int> StoredIndices() const;
  /// Component by component, the real part first.
  std::vector<std::string> Datasets() const;
};

/// What all snapshots of a series share.
struct SnapshotLayout {
  Region region;
  std::vector<Variable> variables;
  Precision precision = Precision::kDouble;  ///< in the file
};

/// Writes one HDF5 snapshot, piece by piece. The file appears under its name with Commit().
class SnapshotWriter {
 public:
  SnapshotWriter(const Path& path, const SnapshotLayout& layout, const Provenance& provenance, double time,
                 std::int64_t step);
  ~SnapshotWriter();

  /// Writes numbers of `precision` from point `first` of a dataset on. Both ends lie between slabs of the slowest axis.
  void Write(const std::string& dataset, std::size_t first, std::span<const unsigned char> bytes, Precision precision);
  void Commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The layout of an XDMF index, which shows a series of snapshots to ParaView and VisIt.
Journal::Layout XdmfLayout();

/// One snapshot's line in it. `file` is relative to the index.
std::string XdmfEntry(const std::string& file, const SnapshotLayout& layout, double time, std::int64_t step);

}  // namespace nablacl::io
