#include "io/hdf5_storage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <sstream>

#include "nablacl/core/error.hpp"

namespace nablacl::io {
namespace {

namespace fs = std::filesystem;

class StorageCheck {
 public:
  /// `depth` counts the virtual datasets that lead to this one.
  StorageCheck(const Hdf5File& file, const std::string& name, int depth)
      : file_(file),
        name_(name),
        depth_(depth),
        dataset_(file.OpenDataset(name)),
        creation_(file.Own(H5Dget_create_plist(dataset_))),
        holder_(Text([&](char* text, std::size_t size) { return H5Fget_name(dataset_, text, size); })) {}

  Id Checked() && {
    CheckFilters();
    if (H5Pget_layout(creation_) == H5D_VIRTUAL) {
      CheckSources();
    } else if (H5Pget_external_count(creation_) > 0) {
      CheckExternalFiles();
    } else {
      CheckWritten();
    }
    return std::move(dataset_);
  }

 private:
  [[noreturn]] void Refuse(std::string_view fault) const {
    throw InputError(fmt::format("'{}' in {} {}", name_, file_.GetPath().native(), fault));
  }

  template <class Get>
  std::string Text(const Get& get) const {
    char text[PATH_MAX] = {};
    file_.Check(get(text, sizeof(text) - 1));
    return text;
  }

  hssize_t Points() const { return H5Sget_simple_extent_npoints(file_.Own(H5Dget_space(dataset_))); }

  void CheckFilters() const {
    for (int index = 0; index < H5Pget_nfilters(creation_); ++index) {
      char name[64] = {};
      const H5Z_filter_t filter =
          H5Pget_filter2(creation_, index, nullptr, nullptr, nullptr, sizeof(name), name, nullptr);
      if (H5Zfilter_avail(filter) > 0) continue;
      Refuse(
          fmt::format("needs HDF5's filter {}{}{}, which is not installed; save it with gzip, or point "
                      "HDF5_PLUGIN_PATH at the plugin",
                      filter, *name ? ", " : "", name));
    }
  }

  /// A fill value that the writer chose stands for what it left out.
  void CheckWritten() const {
    H5D_fill_value_t fill{};
    H5D_fill_time_t time{};
    file_.Check(H5Pfill_value_defined(creation_, &fill));
    file_.Check(H5Pget_fill_time(creation_, &time));
    if (Points() == 0 || (fill == H5D_FILL_VALUE_USER_DEFINED && time != H5D_FILL_TIME_NEVER)) return;
    if (H5Dget_storage_size(dataset_) == 0) Refuse("was created, but never written");
    if (H5Pget_layout(creation_) != H5D_CHUNKED) return;
    const Shape shape = file_.ShapeOf(dataset_);
    Shape chunk(shape.size());
    file_.Check(H5Pget_chunk(creation_, static_cast<int>(chunk.size()), chunk.data()));
    hsize_t chunks = 1, written = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) chunks *= (shape[axis] + chunk[axis] - 1) / chunk[axis];
    file_.Check(H5Dget_num_chunks(dataset_, file_.Own(H5Dget_space(dataset_)), &written));
    if (written < chunks) {
      Refuse(fmt::format("has gaps: {} of its {} chunks were never written", chunks - written, chunks));
    }
  }

  /// Looks where HDF5 does, and in its order.
  Path SourcePath(const Path& name) const {
    if (name == ".") return holder_;
    if (name.is_absolute() && fs::exists(name)) return name;
    const Path relative = name.is_absolute() ? name.filename() : name;
    const char* const prefixes = std::getenv("HDF5_VDS_PREFIX");
    std::istringstream listed(prefixes ? prefixes : "");
    std::vector<Path> folders;
    for (std::string folder; std::getline(listed, folder, ':');) folders.emplace_back(folder);
    folders.insert(folders.end(), {holder_.parent_path(), ".", fs::canonical(holder_).parent_path()});
    for (const Path& folder : folders) {
      if (fs::exists(folder / relative)) return folder / relative;
    }
    Refuse(fmt::format("is a virtual dataset, and its source file {} is missing", name.native()));
  }

  void CheckSources() const {
    constexpr int kDeepest = 8;
    if (depth_ == kDeepest) Refuse("is a virtual dataset that leads back to itself");
    std::size_t sources = 0;
    file_.Check(H5Pget_virtual_count(creation_, &sources));
    hssize_t covered = 0;
    for (std::size_t index = 0; index < sources; ++index) {
      const Hdf5File source = Hdf5File::Open(SourcePath(
          Text([&](char* text, std::size_t size) { return H5Pget_virtual_filename(creation_, index, text, size); })));
      const std::string name =
          Text([&](char* text, std::size_t size) { return H5Pget_virtual_dsetname(creation_, index, text, size); });
      if (!source.Holds(name)) {
        Refuse(fmt::format("is a virtual dataset, and its source '{}' is not in {}", name, source.GetPath().native()));
      }
      const Id dataset = StorageCheck(source, name, depth_ + 1).Checked();
      const hssize_t held = H5Sget_simple_extent_npoints(source.Own(H5Dget_space(dataset)));
      const hssize_t mapped = H5Sget_select_npoints(file_.Own(H5Pget_virtual_vspace(creation_, index)));
      // The count is negative for a mapping that grows with its source.
      covered += mapped < 0 ? held : std::min(mapped, held);
    }
    if (covered < Points()) {
      Refuse(fmt::format("is a virtual dataset with gaps: its sources give {} of its {} values", covered, Points()));
    }
  }

  /// HDF5 looks for them in the current folder. Those beside the file come first here.
  void CheckExternalFiles() {
    hsize_t left = Points() * H5Tget_size(file_.Own(H5Dget_type(dataset_)));
    Path folder;
    for (int index = 0; index < H5Pget_external_count(creation_) && left > 0; ++index) {
      off_t offset = 0;
      hsize_t bytes = 0;
      const Path name = Text(
          [&](char* text, std::size_t size) { return H5Pget_external(creation_, index, size, text, &offset, &bytes); });
      if (index == 0) folder = fs::exists(holder_.parent_path() / name) ? fs::absolute(holder_).parent_path() : ".";
      bytes = std::min(bytes, left);
      left -= bytes;
      const bool exists = fs::is_regular_file(folder / name);
      if (exists && fs::file_size(folder / name) >= offset + bytes) continue;
      Refuse(fmt::format("keeps its values in {}, which is {}", name.native(), exists ? "truncated" : "missing"));
    }
    const Id access = file_.Own(H5Pcreate(H5P_DATASET_ACCESS));
    file_.Check(H5Pset_efile_prefix(access, folder.c_str()));
    dataset_ = Id();  // it cannot be open with two prefixes
    dataset_ = file_.OpenDataset(name_, access);
  }

  const Hdf5File& file_;
  std::string name_;
  int depth_;
  Id dataset_;
  Id creation_;
  Path holder_;  // the file that the dataset is in, which an external link may lead to
};

}  // namespace

Id OpenWholeDataset(const Hdf5File& file, const std::string& name) { return StorageCheck(file, name, 0).Checked(); }

}  // namespace nablacl::io
