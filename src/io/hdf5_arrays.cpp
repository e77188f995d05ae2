#include "io/hdf5_arrays.hpp"

#include <fmt/core.h>
#include <hdf5_hl.h>

#include <numeric>

#include "io/conventions.hpp"
#include "io/hdf5_storage.hpp"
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

bool IsNumber(hid_t type) { return H5Tget_class(type) == H5T_FLOAT || H5Tget_class(type) == H5T_INTEGER; }

/// The type in memory for a pair of numbers as h5py, MATLAB or others name them, or none.
Id ComplexTypeFor(hid_t stored) {
  if (H5Tget_class(stored) != H5T_COMPOUND || H5Tget_nmembers(stored) != 2) return Id();
  for (const auto& [real, imaginary] : {std::pair("r", "i"), {"real", "imag"}, {"re", "im"}}) {
    if (H5Tget_member_index(stored, real) >= 0 && H5Tget_member_index(stored, imaginary) >= 0) {
      return ComplexType(real, imaginary);
    }
  }
  return Id();
}

class Hdf5Arrays : public ArrayFile {
 public:
  explicit Hdf5Arrays(const Path& path) : file_(Hdf5File::Open(path)) {
    constexpr H5Z_class2_t kLzf = {H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, ExpandLzf};
    if (H5Zfilter_avail(kLzf.id) <= 0) file_.Check(H5Zregister(&kLzf));
  }

  std::vector<std::string> Names() const override {
    std::vector<std::string> names = file_.Datasets();
    // MATLAB keeps the contents of cells and objects in groups of its own.
    std::erase_if(
        names, [](const std::string& name) { return name.starts_with("#refs#/") || name.starts_with("#subsystem#/"); });
    return names;
  }

  bool Holds(const std::string& name) const override { return file_.Holds(name); }

  bool IsCoordinate(const std::string& name) const override {
    const Id dataset(H5Dopen2(file_.Root(), name.c_str(), H5P_DEFAULT));
    return dataset >= 0 && (H5DSis_scale(dataset) > 0 || file_.ShapeOf(dataset).empty());
  }

  StoredArray Find(const std::string& name) const override {
    const std::string label = fmt::format("'{}' in {}", name, file_.GetPath().native());
    const auto dataset = std::make_shared<Id>(OpenWholeDataset(file_, name));
    const Attributes attributes =
        AttributesOf(*dataset, {"scale_factor", "add_offset", "_FillValue", "missing_value", "valid_min", "valid_max",
                                "valid_range", "_Unsigned", "MATLAB_class", "MATLAB_empty"});
    const Id stored = file_.Own(H5Dget_type(*dataset));
    const auto pair = std::make_shared<Id>(ComplexTypeFor(stored));
    const bool complex = *pair >= 0;
    if ((!complex && !IsNumber(stored) && H5Tget_class(stored) != H5T_ENUM) ||
        TextOf(attributes, "MATLAB_class") == "char" || attributes.contains("MATLAB_empty")) {
      throw InputError(label + " holds no real or complex numbers");
    }
    if (complex && attributes.contains("add_offset"))
      throw InputError(label + " is complex, so it can have no add_offset");
    // Old netCDF-4 files lack this mark, but no one means the fill value of floats as a number.
    const Decoder decoder(attributes, stored, file_.Has("_NCProperties") || H5Tget_class(stored) == H5T_FLOAT, label);
    const Shape shape = file_.ShapeOf(*dataset);
    StoredArray array{
        .shape = {shape.begin(), shape.end()}, .complex = complex, .is_matlab = attributes.contains("MATLAB_class")};
    for (unsigned axis = 0; axis < shape.size(); ++axis) array.axes.push_back(AxisOf(*dataset, axis));
    array.read = [=, this](std::size_t axis, std::size_t first, std::size_t count) {
      const hsize_t parts = complex ? 2 : 1;
      std::vector<double> values(std::accumulate(shape.begin(), shape.end(), parts, std::multiplies()) / shape[axis] *
                                 count);
      std::vector<int> indices(count);
      std::iota(indices.begin(), indices.end(), static_cast<int>(first));
      file_.ReadAt(*dataset, complex ? hid_t{*pair} : H5T_NATIVE_DOUBLE, axis, indices, values.data());
      decoder.Decode(values);
      return values;
    };
    return array;
  }

  std::optional<Grid> SnapshotGrid() const override {
    return SnapshotGridIn(
        AttributesOf(file_.Root(), {"nablacl_file", "format_version", "points", "length", "origin", "basis"}),
        file_.GetPath());
  }

 private:
  /// Those of `names` that the object has.
  Attributes AttributesOf(hid_t object, const std::vector<std::string>& names) const {
    Attributes attributes;
    for (const std::string& name : names) {
      if (file_.Check(H5Aexists(object, name.c_str())) == 0) continue;
      const Id type = file_.Own(H5Aget_type(file_.Own(H5Aopen(object, name.c_str(), H5P_DEFAULT))));
      if (H5Tget_class(type) == H5T_STRING) attributes[name].text = file_.Text(object, name);
      if (IsNumber(type)) attributes[name] = {"", file_.Numbers(object, name), H5Tget_class(type) == H5T_FLOAT};
    }
    return attributes;
  }

  /// From the axis's label and its dimension scale. netCDF-4 gives each dimension a scale of its name.
  StoredAxis AxisOf(hid_t dataset, unsigned axis) const {
    char text[256] = {};
    H5DSget_label(dataset, axis, text, sizeof(text));
    std::string name = text;
    Id scale;
    if (H5DSget_num_scales(dataset, axis) > 0) {
      const H5DS_iterate_t keep = [](hid_t /*dataset*/, unsigned /*axis*/, hid_t found, void* out) -> herr_t {
        H5Iinc_ref(found);
        *static_cast<Id*>(out) = Id(found);
        return 1;
      };
      file_.Check(H5DSiterate_scales(dataset, axis, nullptr, keep, &scale));
    }
    if (scale < 0) return {name};
    // netCDF copies labels as any other attribute, so after a transposition they are wrong.
    if (name.empty() || file_.Has("_NCProperties")) {
      file_.Check(H5Iget_name(scale, text, sizeof(text)));
      name = Path(text).filename();
    }
    const Attributes attributes = AttributesOf(scale, {"NAME", "axis", "scale_factor", "add_offset"});
    const Id type = file_.Own(H5Dget_type(scale));
    const hsize_t size = file_.ShapeOf(dataset)[axis];
    const bool only_names =
        TextOf(attributes, "NAME").starts_with("This is a netCDF dimension but not a netCDF variable");
    if (only_names || !IsNumber(type) || file_.ShapeOf(scale) != Shape{size}) return {name};
    std::vector<double> numbers(size);
    file_.Check(H5Dread(scale, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers.data()));
    return AxisWithCoordinates(name, attributes, type, std::move(numbers), file_.GetPath());
  }

  Hdf5File file_;
};

}  // namespace

std::unique_ptr<ArrayFile> OpenHdf5(const Path& path) { return std::make_unique<Hdf5Arrays>(path); }

}  // namespace nablacl::io
