#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nablacl/core/grid.hpp"
#include "nablacl/io/files.hpp"

namespace nablacl::io {

/// What a file says of one axis of an array. Each member is empty if it says nothing.
struct StoredAxis {
  std::string name;
  std::string meaning;  ///< "x", "y", "z" or "t", from the attribute `axis`
  std::vector<double> coordinates;
};

/// An array in a file. Its shape is known before anything is read or decompressed.
struct StoredArray {
  std::vector<std::size_t> shape;  ///< slowest axis first
  bool complex = false;
  /// The values at `count` indices from `first` on along one axis, in row-major order, each imaginary part after its
  /// real part. They are unpacked as the file says, and a missing one is an error. It may be called once.
  std::function<std::vector<double>(std::size_t axis, std::size_t first, std::size_t count)> read;
  std::vector<StoredAxis> axes;  ///< as in `shape`, or none
  bool is_matlab = false;        ///< MATLAB shows it with its axes in the reverse order
};

/// Arrays of numbers in a NumPy, HDF5, netCDF or MATLAB v7.3 file. Failures throw InputError.
class ArrayFile {
 public:
  /// Tells the format from the file's first bytes.
  static std::unique_ptr<ArrayFile> Open(const Path& path);
  virtual ~ArrayFile() = default;

  /// The one array of a .npy file has the empty name.
  virtual std::vector<std::string> Names() const = 0;
  /// Whether Find knows the name. Links may lead to arrays that Names() does not list.
  virtual bool Holds(const std::string& name) const;
  /// Whether one of Names() only describes other arrays, as coordinates and a time do.
  virtual bool IsCoordinate(const std::string& /*name*/) const { return false; }
  /// The result must not outlive this file.
  virtual StoredArray Find(const std::string& name) const = 0;
  /// The grid of the run that wrote the file, if it is a snapshot.
  virtual std::optional<Grid> SnapshotGrid() const { return std::nullopt; }
};

}  // namespace nablacl::io
