#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "io/conventions.hpp"
#include "nablacl/io/files.hpp"

// The format is described in the netCDF User's Guide, under "File Format Specifications". netCDF's own library is not
// used, since it reads zeros from a file that is cut short, and cannot take records back.

namespace nablacl::io {

/// The header of a file in netCDF's classic formats, and the way to its numbers. Failures throw InputError.
class Netcdf3Reader {
 public:
  static constexpr std::size_t kCharacter = 2, kInteger = 4, kFloat = 5, kDouble = 6;  // the codes of types
  static std::size_t Padded(std::size_t bytes) { return (bytes + 3) / 4 * 4; }

  struct Dimension {
    std::string name;
    std::size_t size;
    bool counts_records;
  };
  struct Variable {
    /// Such a variable lies in pieces, one in each record, between those of the others.
    bool IsInRecords() const { return !dimensions.empty() && dimensions.front().counts_records; }
    /// The number of values at one index of the axes before `first_axis`.
    std::size_t Count(std::size_t first_axis) const;

    std::string name;
    std::vector<Dimension> dimensions;
    Attributes attributes;
    std::size_t type = 0;
    std::size_t begin = 0;
  };

  explicit Netcdf3Reader(const Path& path);

  /// Null if there is none.
  const Variable* Named(const std::string& name) const;
  /// HDF5's description of a type, so that HDF5 can convert it.
  hid_t TypeOf(std::size_t code) const;
  /// The values at `count` indices from `first` on along one axis.
  std::vector<double> Read(const Variable& variable, std::size_t axis, std::size_t first, std::size_t count) const;

  std::size_t version = 0, records = 0, record_bytes = 0;
  Attributes attributes;
  std::vector<Variable> variables;

 private:
  [[noreturn]] void Refuse() const;
  void Fill(void* data, std::size_t bytes) const;
  std::size_t Integer(int bytes);
  std::size_t Size();
  std::size_t ListSize();
  std::string Text();
  Attributes ReadAttributes();
  Variable ReadVariable(const std::vector<Dimension>& dimensions);

  Path path_;
  std::size_t bytes_;
  mutable std::ifstream in_;
};

}  // namespace nablacl::io
