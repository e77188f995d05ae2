#include "io/netcdf3.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <numeric>

#include "io/conventions.hpp"
#include "nablacl/core/error.hpp"

// The format is described in the netCDF User's Guide, under "File Format Specifications". netCDF's own library is not
// used, since it reads zeros from a file that is cut short.

namespace nablacl::io {
namespace {

constexpr std::size_t kCharacterType = 2;

std::size_t Padded(std::size_t bytes) { return (bytes + 3) / 4 * 4; }

struct Dimension {
  std::string name;
  std::size_t size;
  bool counts_records;
};

struct Variable {
  std::string name;
  std::vector<Dimension> dimensions;
  Attributes attributes;
  std::size_t type = 0;
  std::size_t begin = 0;

  /// Such a variable lies in pieces, one in each record, between those of the others.
  bool IsInRecords() const { return !dimensions.empty() && dimensions.front().counts_records; }
  /// The number of values at one index of the axes before `first_axis`.
  std::size_t Count(std::size_t first_axis) const {
    std::size_t count = 1;
    for (std::size_t axis = first_axis; axis < dimensions.size(); ++axis) count *= dimensions[axis].size;
    return count;
  }
};

class Netcdf3File : public ArrayFile {
 public:
  explicit Netcdf3File(const Path& path)
      : path_(path), bytes_(std::filesystem::file_size(path)), in_(path, std::ios::binary) {
    in_.ignore(kNetcdf3Magic.size());
    version_ = Integer(1);
    if (version_ != 1 && version_ != 2 && version_ != 5) Refuse();
    const std::size_t records = Size();
    std::vector<Dimension> dimensions;
    for (std::size_t left = ListSize(); left > 0; --left) {
      std::string name = Text();
      const std::size_t size = Size();
      dimensions.push_back({std::move(name), size == 0 ? records : size, size == 0});
    }
    attributes_ = ReadAttributes();
    for (std::size_t left = ListSize(); left > 0; --left) variables_.push_back(ReadVariable(dimensions));
    const bool pads = std::ranges::count_if(variables_, &Variable::IsInRecords) > 1;
    for (const Variable& variable : variables_) {
      const std::size_t bytes = variable.Count(1) * H5Tget_size(TypeOf(variable.type));
      if (variable.IsInRecords()) record_bytes_ += pads ? Padded(bytes) : bytes;
    }
  }

  std::vector<std::string> Names() const override {
    std::vector<std::string> names;
    for (const Variable& variable : variables_) names.push_back(variable.name);
    return names;
  }

  bool IsCoordinate(const std::string& name) const override {
    const std::vector<Dimension>& dimensions = Named(name)->dimensions;
    return dimensions.empty() || (dimensions.size() == 1 && dimensions.front().name == name);
  }

  StoredArray Find(const std::string& name) const override {
    const std::string label = fmt::format("'{}' in {}", name, path_.native());
    const Variable* const variable = Named(name);
    if (!variable || variable->type == kCharacterType) throw InputError(label + " holds no real or complex numbers");
    StoredArray array;
    for (const Dimension& dimension : variable->dimensions) {
      array.shape.push_back(dimension.size);
      array.axes.push_back(AxisOf(dimension));
    }
    array.read = [this, variable, decoder = Decoder(variable->attributes, TypeOf(variable->type), true, label)](
                     std::size_t axis, std::size_t first, std::size_t count) {
      std::vector<double> values = Read(*variable, axis, first, count);
      decoder.Decode(values);
      return values;
    };
    return array;
  }

  std::optional<Grid> SnapshotGrid() const override { return SnapshotGridIn(attributes_, path_); }

 private:
  [[noreturn]] void Refuse() const {
    throw InputError(fmt::format("{} is a truncated or damaged netCDF file", path_.native()));
  }

  /// HDF5's description of a type, so that HDF5 can convert it.
  hid_t TypeOf(std::size_t code) const {
    const std::vector<hid_t> types = {H5T_STD_I8BE,   H5T_STD_U8BE,   H5T_STD_I16BE, H5T_STD_I32BE,
                                      H5T_IEEE_F32BE, H5T_IEEE_F64BE, H5T_STD_U8BE,  H5T_STD_U16BE,
                                      H5T_STD_U32BE,  H5T_STD_I64BE,  H5T_STD_U64BE};
    if (code < 1 || code > types.size()) Refuse();
    return types[code - 1];
  }

  void Fill(void* data, std::size_t bytes) const {
    if (!in_.read(static_cast<char*>(data), static_cast<std::streamsize>(bytes))) Refuse();
  }

  std::size_t Integer(int bytes) {
    std::size_t value = 0;
    for (unsigned char byte = 0; bytes > 0; --bytes, value = value << 8 | byte) Fill(&byte, 1);
    return value;
  }

  /// Nothing in a file counts further than its bytes do.
  std::size_t Size() {
    const std::size_t size = Integer(version_ == 5 ? 8 : 4);
    if (size > bytes_) Refuse();
    return size;
  }

  std::size_t ListSize() {
    Integer(4);  // says what the list holds
    return Size();
  }

  std::string Text() {
    std::string text(Padded(Size()), '\0');
    Fill(text.data(), text.size());
    return text.substr(0, text.find('\0'));
  }

  Attributes ReadAttributes() {
    Attributes attributes;
    for (std::size_t left = ListSize(); left > 0; --left) {
      Attribute& attribute = attributes[Text()];
      const std::size_t code = Integer(4);
      if (code == kCharacterType) {
        attribute.text = Text();
        continue;
      }
      const hid_t type = TypeOf(code);
      attribute.is_floating = H5Tget_class(type) == H5T_FLOAT;
      attribute.numbers.resize(Size());
      Fill(attribute.numbers.data(), Padded(attribute.numbers.size() * H5Tget_size(type)));
      Convert(type, attribute.numbers);
    }
    return attributes;
  }

  Variable ReadVariable(const std::vector<Dimension>& dimensions) {
    Variable variable{Text()};
    double count = 1;
    for (std::size_t left = Size(); left > 0; --left) {
      const std::size_t index = Size();
      if (index >= dimensions.size()) Refuse();
      variable.dimensions.push_back(dimensions[index]);
      count *= static_cast<double>(dimensions[index].size);
    }
    variable.attributes = ReadAttributes();
    variable.type = Integer(4);
    Integer(version_ == 5 ? 8 : 4);  // its bytes, which overflow for a large one
    variable.begin = Integer(version_ == 1 ? 4 : 8);
    if (count > static_cast<double>(bytes_)) Refuse();
    return variable;
  }

  static void Convert(hid_t type, std::vector<double>& values) {
    if (!values.empty()) H5Tconvert(type, H5T_NATIVE_DOUBLE, values.size(), values.data(), nullptr, H5P_DEFAULT);
  }

  const Variable* Named(const std::string& name) const {
    const auto found = std::ranges::find(variables_, name, &Variable::name);
    return found == variables_.end() ? nullptr : &*found;
  }

  StoredAxis AxisOf(const Dimension& dimension) const {
    const Variable* const variable = Named(dimension.name);
    if (!variable || variable->type == kCharacterType || variable->dimensions.size() != 1) return {dimension.name};
    return AxisWithCoordinates(dimension.name, variable->attributes, TypeOf(variable->type),
                               Read(*variable, 0, 0, variable->Count(0)), path_);
  }

  std::vector<double> Read(const Variable& variable, std::size_t axis, std::size_t first, std::size_t count) const {
    if (variable.Count(0) == 0) return {};
    const hid_t type = TypeOf(variable.type);
    const std::size_t size = H5Tget_size(type), block = variable.Count(axis), faster = variable.Count(axis + 1);
    const std::size_t per_record = variable.Count(variable.IsInRecords() ? 1 : 0);
    std::vector<double> values(variable.Count(0) / block * count * faster);
    char* target = reinterpret_cast<char*>(values.data());
    for (std::size_t start = 0; start < variable.Count(0); start += block) {
      for (std::size_t at = start + first * faster, end = at + count * faster, run = 0; at < end; at += run) {
        run = std::min(end - at, per_record - at % per_record);
        in_.seekg(
            static_cast<std::streamoff>(variable.begin + at / per_record * record_bytes_ + at % per_record * size));
        Fill(target, run * size);
        target += run * size;
      }
    }
    Convert(type, values);
    return values;
  }

  Path path_;
  std::size_t bytes_;
  mutable std::ifstream in_;
  std::size_t version_ = 0;
  std::size_t record_bytes_ = 0;
  Attributes attributes_;
  std::vector<Variable> variables_;
};

}  // namespace

std::unique_ptr<ArrayFile> OpenNetcdf3(const Path& path) { return std::make_unique<Netcdf3File>(path); }

}  // namespace nablacl::io
