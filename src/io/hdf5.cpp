#include "io/hdf5.hpp"

#include <fmt/core.h>
#include <hdf5_hl.h>

#include <algorithm>

#include <limits>
#include "nablacl/core/error.hpp"

namespace nablacl::io {
namespace {

/// The innermost entry of HDF5's error stack, cut down to the system's reason if it quotes one.
std::string LastCause() {
  std::string cause;
  H5Ewalk2(
      H5E_DEFAULT, H5E_WALK_UPWARD,
      [](unsigned /*depth*/, const H5E_error2_t* error, void* out) -> herr_t {
        // A missing filter is reported as a failed search for plugins first, and by its name after that.
        if (error->maj_num == H5E_PLUGIN || error->desc == nullptr) return 0;
        *static_cast<std::string*>(out) = error->desc;
        return 1;
      },
      &cause);
  constexpr std::string_view kQuote = "error message = '";
  const std::size_t quote = cause.find(kQuote);
  if (quote == std::string::npos) return cause;
  const std::size_t start = quote + kQuote.size();
  return cause.substr(start, cause.find('\'', start) - start);
}

bool MayBeDataset(hid_t group, const char* name) {
  const Id object(H5Oopen(group, name, H5P_DEFAULT));
  return object < 0 || H5Iget_type(object) == H5I_DATASET;
}

}  // namespace

Hdf5File::Hdf5File(Path path, bool writing) : path_(std::move(path)), writing_(writing) {
  // HDF5 prints its errors unless told not to, thread by thread.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void Hdf5File::Fail() const {
  if (writing_) throw Error(fmt::format("cannot write {}: {}", path_.native(), LastCause()));
  throw InputError(fmt::format("cannot read {} as HDF5: {}", path_.native(), LastCause()));
}

Id Hdf5File::AccessList() const {
  // Files get their names only once they are complete, and many cluster file systems have no locks.
  Id list = Own(H5Pcreate(H5P_FILE_ACCESS));
  Check(H5Pset_file_locking(list, false, true));
  // Without the sieve buffer, a write that fails does so at once, and not when the dataset is closed.
  if (writing_) Check(H5Pset_sieve_buf_size(list, 0));
  // By default, a file with an open dataset would be closed later, when no one hears of a failure.
  if (writing_) Check(H5Pset_fclose_degree(list, H5F_CLOSE_SEMI));
  return list;
}

Hdf5File Hdf5File::Open(const Path& path) {
  Hdf5File file(path, false);
  file.file_ = file.Own(H5Fopen(path.c_str(), H5F_ACC_RDONLY, file.AccessList()));
  return file;
}

Hdf5File Hdf5File::Create(const Path& path, std::size_t user_block) {
  Hdf5File file(path, true);
  const Id creation = file.Own(H5Pcreate(H5P_FILE_CREATE));
  file.Check(H5Pset_userblock(creation, user_block));
  file.Check(H5Pset_obj_track_times(creation, false));
  file.file_ = file.Own(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, file.AccessList()));
  return file;
}

Id Hdf5File::Space(const Shape& shape) const {
  return Own(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

Id Hdf5File::CreateDataset(const std::string& name, hid_t type, const Shape& shape) const {
  const Id creation = Own(H5Pcreate(H5P_DATASET_CREATE));
  Check(H5Pset_obj_track_times(creation, false));
  return Own(H5Dcreate2(file_, name.c_str(), type, Space(shape), H5P_DEFAULT, creation, H5P_DEFAULT));
}

Id Hdf5File::CreateStack(const std::string& name, hid_t type, const Shape& shape,
                         const std::vector<std::string>& files) const {
  const Id creation = Own(H5Pcreate(H5P_DATASET_CREATE)), whole = Space(shape),
           slab = Space({shape.begin() + 1, shape.end()});
  const double missing = std::numeric_limits<double>::quiet_NaN();
  Check(H5Pset_obj_track_times(creation, false));
  Check(H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &missing));
  Shape start(shape.size()), extent = shape;
  for (extent[0] = 1; start[0] < files.size(); ++start[0]) {
    Check(H5Sselect_hyperslab(whole, H5S_SELECT_SET, start.data(), nullptr, extent.data(), nullptr));
    Check(H5Pset_virtual(creation, whole, files[start[0]].c_str(), name.c_str(), slab));
  }
  return Own(H5Dcreate2(file_, name.c_str(), type, Space(shape), H5P_DEFAULT, creation, H5P_DEFAULT));
}

Id Hdf5File::OpenDataset(const std::string& name, hid_t access) const {
  Id dataset(H5Dopen2(file_, name.c_str(), access));
  if (dataset >= 0) return dataset;
  if (writing_) Fail();
  const std::string cause = LastCause(), label = fmt::format("'{}' in {}", name, path_.native());
  H5L_info_t link{};
  if (H5Lget_info(file_, name.c_str(), &link, H5P_DEFAULT) < 0 || link.type == H5L_TYPE_SOFT) {
    throw InputError(fmt::format("cannot open {}: {}", label, cause));
  }
  if (link.type == H5L_TYPE_EXTERNAL) {
    std::vector<char> value(link.u.val_size);
    const char *file = nullptr, *target = nullptr;
    Check(H5Lget_val(file_, name.c_str(), value.data(), value.size(), H5P_DEFAULT));
    Check(H5Lunpack_elink_val(value.data(), value.size(), nullptr, &file, &target));
    throw InputError(fmt::format("{} is a link to '{}' in {}, which is missing or cannot be opened: {}", label, target,
                                 file, cause));
  }
  throw InputError(
      fmt::format("HDF5 {}.{}.{} cannot open {}: {}; it is damaged, or in the format of a later HDF5, such as h5py's "
                  "libver='latest' writes",
                  H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE, label, cause));
}

Id Hdf5File::WriteDataset(const std::string& name, hid_t type, const Shape& shape, const void* values) const {
  Id dataset = CreateDataset(name, type, shape);
  Check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  return dataset;
}

void Hdf5File::WriteSlabs(hid_t dataset, hid_t type, hsize_t first, hsize_t count, const void* values) const {
  const Id space = Own(H5Dget_space(dataset));
  Shape extent = ShapeOf(dataset), start(extent.size());
  const auto axis =
      std::find_if(extent.begin(), extent.end() - 1, [](hsize_t size) { return size > 1; }) - extent.begin();
  const hsize_t slab = H5Sget_simple_extent_npoints(space) / extent[axis];
  start[axis] = first / slab;
  extent[axis] = count / slab;
  WriteBox(dataset, type, start, extent, values);
}

void Hdf5File::WriteBox(hid_t dataset, hid_t type, const Shape& start, const Shape& extent, const void* values) const {
  const Id space = Own(H5Dget_space(dataset));
  Check(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, extent.data(), nullptr));
  Check(H5Dwrite(dataset, type, Space(extent), space, H5P_DEFAULT, values));
}

void Hdf5File::ReadAt(hid_t dataset, hid_t type, std::size_t axis, const std::vector<int>& indices,
                      void* values) const {
  if (indices.empty()) return;
  const Id space = Own(H5Dget_space(dataset));
  Shape extent = ShapeOf(dataset), start(extent.size());
  for (auto run = indices.begin(); run != indices.end(); run += static_cast<std::ptrdiff_t>(extent[axis])) {
    const auto gap = std::adjacent_find(run, indices.end(), [](int a, int b) { return b != a + 1; });
    start[axis] = *run;
    extent[axis] = gap - run + (gap == indices.end() ? 0 : 1);
    const H5S_seloper_t how = run == indices.begin() ? H5S_SELECT_SET : H5S_SELECT_OR;
    Check(H5Sselect_hyperslab(space, how, start.data(), nullptr, extent.data(), nullptr));
  }
  extent[axis] = indices.size();
  Check(H5Dread(dataset, type, Space(extent), space, H5P_DEFAULT, values));
}

Shape Hdf5File::ShapeOf(hid_t dataset) const {
  const Id space = Own(H5Dget_space(dataset));
  Shape shape(Check(H5Sget_simple_extent_ndims(space)));
  Check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  return shape;
}

std::vector<std::string> Hdf5File::Datasets() const {
  std::vector<std::string> names;
  Check(H5Lvisit(
      file_, H5_INDEX_NAME, H5_ITER_INC,
      [](hid_t group, const char* name, const H5L_info_t* /*link*/, void* out) -> herr_t {
        if (MayBeDataset(group, name)) static_cast<std::vector<std::string>*>(out)->emplace_back(name);
        return 0;
      },
      &names));
  return names;
}

bool Hdf5File::Holds(const std::string& name) const {
  return H5LTpath_valid(file_, name.c_str(), false) > 0 && MayBeDataset(file_, name.c_str());
}

void Hdf5File::Set(hid_t object, const std::string& name, hid_t type, const Shape& shape, const void* values) const {
  const Id attribute = Own(H5Acreate2(object, name.c_str(), type, Space(shape), H5P_DEFAULT, H5P_DEFAULT));
  Check(H5Awrite(attribute, type, values));
}

void Hdf5File::SetText(hid_t object, const std::string& name, const std::string& text) const {
  const char* const pointer = text.c_str();
  Set(object, name, TextType(), {}, &pointer);
}

std::string Hdf5File::Text(hid_t object, const std::string& name) const {
  const Id attribute = Own(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Own(H5Aget_space(attribute))) != 1) return {};
  const Id type = Own(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING) return {};
  if (H5Tis_variable_str(type) == 0) {
    std::string text(H5Tget_size(type), '\0');
    Check(H5Aread(attribute, type, text.data()));
    return text.substr(0, text.find('\0'));
  }
  char* pointer = nullptr;
  Check(H5Aread(attribute, type, &pointer));
  std::string text = pointer ? pointer : "";
  H5free_memory(pointer);
  return text;
}

std::vector<double> Hdf5File::Numbers(hid_t object, const std::string& name) const {
  const Id attribute = Own(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  std::vector<double> values(Check(H5Sget_simple_extent_npoints(Own(H5Aget_space(attribute)))));
  Check(H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()));
  if (values.empty()) throw InputError(fmt::format("the attribute '{}' of {} is empty", name, path_.native()));
  return values;
}

Id TextType() {
  Id type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

Id ComplexType(const char* real, const char* imaginary) {
  Id type(H5Tcreate(H5T_COMPOUND, 2 * sizeof(double)));
  H5Tinsert(type, real, 0, H5T_NATIVE_DOUBLE);
  H5Tinsert(type, imaginary, sizeof(double), H5T_NATIVE_DOUBLE);
  return type;
}

}  // namespace nablacl::io
