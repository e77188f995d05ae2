#include "nablacl/io/array_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <numeric>

#include "io/header.hpp"
#include "io/numpy.hpp"
#include "nablacl/core/error.hpp"

extern "C" {
#include <liblzf/lzf.h>
}

namespace nablacl::io {
namespace {

/// Decodes h5py's compression="lzf", which HDF5 lacks. The filter's third parameter is the size of a chunk.
std::size_t ExpandLzf(unsigned /*flags*/, std::size_t count, const unsigned* parameters, std::size_t bytes,
                      std::size_t* capacity, void** buffer) {
  void* expanded = count < 3 ? nullptr : H5allocate_memory(parameters[2], false);
  if (!expanded) return 0;
  const unsigned size = lzf_decompress(*buffer, static_cast<unsigned>(bytes), expanded, parameters[2]);
  if (size != 0) {
    std::swap(*buffer, expanded);
    *capacity = parameters[2];
  }
  H5free_memory(expanded);
  return size;
}

class Hdf5Arrays : public ArrayFile {
 public:
  explicit Hdf5Arrays(const Path& path) : file_(Hdf5File::Open(path)) {
    constexpr H5Z_class2_t kLzf = {H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, ExpandLzf};
    if (H5Zfilter_avail(kLzf.id) <= 0) file_.Check(H5Zregister(&kLzf));
  }

  std::vector<std::string> Names() const override { return file_.Datasets(); }

  StoredArray Find(const std::string& name) const override {
    const auto dataset = std::make_shared<Id>(file_.OpenDataset(name));
    const Id stored = file_.Own(H5Dget_type(*dataset));
    const H5T_class_t kind = H5Tget_class(stored);
    const bool complex = kind == H5T_COMPOUND && H5Tget_member_index(stored, "r") >= 0 &&
                         H5Tget_member_index(stored, "i") >= 0 && H5Tget_nmembers(stored) == 2;
    if (!complex && kind != H5T_FLOAT && kind != H5T_INTEGER && kind != H5T_ENUM) {
      throw InputError(fmt::format("'{}' in {} holds no real or complex numbers", name, file_.GetPath().native()));
    }
    const Shape shape = file_.ShapeOf(*dataset);
    return {{shape.begin(), shape.end()}, complex, [=, this](std::size_t axis, std::size_t first, std::size_t count) {
              const hsize_t parts = complex ? 2 : 1;
              std::vector<double> values(std::accumulate(shape.begin(), shape.end(), parts, std::multiplies()) /
                                         shape[axis] * count);
              std::vector<int> indices(count);
              std::iota(indices.begin(), indices.end(), static_cast<int>(first));
              file_.ReadAt(*dataset, complex ? ComplexType() : Id(H5Tcopy(H5T_NATIVE_DOUBLE)), axis, indices,
                           values.data());
              return values;
            }};
  }

  std::optional<Grid> SnapshotGrid() const override {
    return IsOfKind(file_, "snapshot") ? std::optional(ReadGrid(file_)) : std::nullopt;
  }

 private:
  Hdf5File file_;
};

}  // namespace

std::unique_ptr<ArrayFile> ArrayFile::Open(const Path& path) {
  std::string start(kNpyMagic.size(), '\0');
  File(path, O_RDONLY).Read(start.data(), start.size());
  if (start == kNpyMagic) return OpenNpy(path);
  if (start.starts_with("PK")) return OpenNpz(path);
  return std::make_unique<Hdf5Arrays>(path);
}

}  // namespace nablacl::io
