#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nablacl/core/grid.hpp"
#include "nablacl/io/files.hpp"

namespace nablacl::io {

/// An array in a file. Its shape is known before anything is read or decompressed.
struct StoredArray {
  std::vector<std::size_t> shape;  ///< slowest axis first
  bool complex = false;
  /// The values at `count` indices from `first` on along one axis, in row-major order, each imaginary part after its
  /// real part. It may be called once.
  std::function<std::vector<double>(std::size_t axis, std::size_t first, std::size_t count)> read;
};

/// Arrays of numbers in a NumPy .npy or .npz file or an HDF5 file. Failures throw InputError.
class ArrayFile {
 public:
  /// Tells the format from the file's first bytes.
  static std::unique_ptr<ArrayFile> Open(const Path& path);
  virtual ~ArrayFile() = default;

  /// The one array of a .npy file has the empty name.
  virtual std::vector<std::string> Names() const = 0;
  /// The result must not outlive this file.
  virtual StoredArray Find(const std::string& name) const = 0;
  /// The grid of the run that wrote the file, if it is a snapshot.
  virtual std::optional<Grid> SnapshotGrid() const { return std::nullopt; }
};

}  // namespace nablacl::io
