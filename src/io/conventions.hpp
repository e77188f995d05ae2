#pragma once

#include <hdf5.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "nablacl/io/array_file.hpp"

// What attributes say of an array or a file, in netCDF and in HDF5 alike. The netCDF User's Guide defines them, in its
// "Attribute Conventions".
namespace nablacl::io {

struct Attribute {
  std::string text;
  std::vector<double> numbers;
  bool is_floating = false;
};
using Attributes = std::map<std::string, Attribute>;

/// Empty if there is no such attribute.
std::string TextOf(const Attributes& attributes, const std::string& name);

/// Turns stored numbers into the values that they stand for.
class Decoder {
 public:
  /// `type` is that of the stored numbers, and `label` names the array in messages. In netCDF each type has a fill
  /// value by default.
  Decoder(const Attributes& attributes, hid_t type, bool is_netcdf, std::string label);

  /// Throws InputError at a number that marks a missing value.
  void Decode(std::vector<double>& values) const;

 private:
  struct Mark {
    double number;
    std::string name;
  };
  struct Bound {
    double number;
    bool is_upper;
    bool is_unpacked;
    std::string name;
  };

  std::vector<double> Numbers(const Attributes& attributes, const std::string& name) const;
  double Unwrapped(double stored) const;

  std::string label_;
  double scale_ = 1, offset_ = 0;
  double wrap_ = 0;  // 2^bits for integers that are meant as unsigned, and its negative for the reverse
  std::vector<Mark> marks_;
  std::vector<Bound> bounds_;
};

/// The axis of a dimension that has a coordinate variable, with these attributes and stored numbers.
StoredAxis AxisWithCoordinates(const std::string& name, const Attributes& attributes, hid_t type,
                               std::vector<double> numbers, const Path& path);

/// The grid of the run that wrote the file, if its own attributes are those of a snapshot.
std::optional<Grid> SnapshotGridIn(const Attributes& attributes, const Path& path);

}  // namespace nablacl::io
