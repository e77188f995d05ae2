#include "io/netcdf3_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/netcdf3.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::io {
namespace {

void Convert(hid_t type, std::vector<double>& values) {
  if (!values.empty()) H5Tconvert(type, H5T_NATIVE_DOUBLE, values.size(), values.data(), nullptr, H5P_DEFAULT);
}

}  // namespace

std::size_t Netcdf3Reader::Variable::Count(std::size_t first_axis) const {
  std::size_t count = 1;
  for (std::size_t axis = first_axis; axis < dimensions.size(); ++axis) count *= dimensions[axis].size;
  return count;
}

Netcdf3Reader::Netcdf3Reader(const Path& path)
    : path_(path), bytes_(std::filesystem::file_size(path)), in_(path, std::ios::binary) {
  in_.ignore(kNetcdf3Magic.size());
  version = Integer(1);
  if (version != 1 && version != 2 && version != 5) Refuse();
  records = Size();
  std::vector<Dimension> dimensions;
  for (std::size_t left = ListSize(); left > 0; --left) {
    std::string name = Text();
    const std::size_t size = Size();
    dimensions.push_back({std::move(name), size == 0 ? records : size, size == 0});
  }
  attributes = ReadAttributes();
  for (std::size_t left = ListSize(); left > 0; --left) variables.push_back(ReadVariable(dimensions));
  const bool pads = std::ranges::count_if(variables, &Variable::IsInRecords) > 1;
  for (const Variable& variable : variables) {
    const std::size_t bytes = variable.Count(1) * H5Tget_size(TypeOf(variable.type));
    if (variable.IsInRecords()) record_bytes += pads ? Padded(bytes) : bytes;
  }
}

void Netcdf3Reader::Refuse() const {
  throw InputError(fmt::format("{} is a truncated or damaged netCDF file", path_.native()));
}

hid_t Netcdf3Reader::TypeOf(std::size_t code) const {
  const std::vector<hid_t> types = {H5T_STD_I8BE,   H5T_STD_U8BE,   H5T_STD_I16BE, H5T_STD_I32BE,
                                    H5T_IEEE_F32BE, H5T_IEEE_F64BE, H5T_STD_U8BE,  H5T_STD_U16BE,
                                    H5T_STD_U32BE,  H5T_STD_I64BE,  H5T_STD_U64BE};
  if (code < 1 || code > types.size()) Refuse();
  return types[code - 1];
}

void Netcdf3Reader::Fill(void* data, std::size_t bytes) const {
  if (!in_.read(static_cast<char*>(data), static_cast<std::streamsize>(bytes))) Refuse();
}

std::size_t Netcdf3Reader::Integer(int bytes) {
  std::size_t value = 0;
  for (unsigned char byte = 0; bytes > 0; --bytes, value = value << 8 | byte) Fill(&byte, 1);
  return value;
}

/// Nothing in a file counts further than its bytes do.
std::size_t Netcdf3Reader::Size() {
  const std::size_t size = Integer(version == 5 ? 8 : 4);
  if (size > bytes_) Refuse();
  return size;
}

std::size_t Netcdf3Reader::ListSize() {
  Integer(4);  // says what the list holds
  return Size();
}

std::string Netcdf3Reader::Text() {
  std::string text(Padded(Size()), '\0');
  Fill(text.data(), text.size());
  return text.substr(0, text.find('\0'));
}

Attributes Netcdf3Reader::ReadAttributes() {
  Attributes found;
  for (std::size_t left = ListSize(); left > 0; --left) {
    Attribute& attribute = found[Text()];
    const std::size_t code = Integer(4);
    if (code == kCharacter) {
      attribute.text = Text();
      continue;
    }
    const hid_t type = TypeOf(code);
    attribute.is_floating = H5Tget_class(type) == H5T_FLOAT;
    attribute.numbers.resize(Size());
    Fill(attribute.numbers.data(), Padded(attribute.numbers.size() * H5Tget_size(type)));
    Convert(type, attribute.numbers);
  }
  return found;
}

Netcdf3Reader::Variable Netcdf3Reader::ReadVariable(const std::vector<Dimension>& dimensions) {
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
  Integer(version == 5 ? 8 : 4);  // its bytes, which overflow for a large one
  variable.begin = Integer(version == 1 ? 4 : 8);
  if (count > static_cast<double>(bytes_)) Refuse();
  return variable;
}

const Netcdf3Reader::Variable* Netcdf3Reader::Named(const std::string& name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

std::vector<double> Netcdf3Reader::Read(const Variable& variable, std::size_t axis, std::size_t first,
                                        std::size_t count) const {
  if (variable.Count(0) == 0) return {};
  const hid_t type = TypeOf(variable.type);
  const std::size_t size = H5Tget_size(type), block = variable.Count(axis), faster = variable.Count(axis + 1);
  const std::size_t per_record = variable.Count(variable.IsInRecords() ? 1 : 0);
  std::vector<double> values(variable.Count(0) / block * count * faster);
  char* target = reinterpret_cast<char*>(values.data());
  for (std::size_t start = 0; start < variable.Count(0); start += block) {
    for (std::size_t at = start + first * faster, end = at + count * faster, run = 0; at < end; at += run) {
      run = std::min(end - at, per_record - at % per_record);
      in_.seekg(static_cast<std::streamoff>(variable.begin + at / per_record * record_bytes + at % per_record * size));
      Fill(target, run * size);
      target += run * size;
    }
  }
  Convert(type, values);
  return values;
}

}  // namespace nablacl::io
