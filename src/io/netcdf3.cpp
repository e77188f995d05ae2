#include "io/netcdf3.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/netcdf3_reader.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::io {
namespace {

using Dimension = Netcdf3Reader::Dimension;
using Stored = Netcdf3Reader::Variable;

class Netcdf3File : public ArrayFile {
 public:
  explicit Netcdf3File(const Path& path) : path_(path), file_(path) {}

  std::vector<std::string> Names() const override {
    std::vector<std::string> names;
    for (const Stored& variable : file_.variables) names.push_back(variable.name);
    return names;
  }

  bool IsCoordinate(const std::string& name) const override {
    const std::vector<Dimension>& dimensions = file_.Named(name)->dimensions;
    return dimensions.empty() || (dimensions.size() == 1 && dimensions.front().name == name);
  }

  StoredArray Find(const std::string& name) const override {
    const std::string label = fmt::format("'{}' in {}", name, path_.native());
    const Stored* const variable = file_.Named(name);
    if (!variable || variable->type == Netcdf3Reader::kCharacter)
      throw InputError(label + " holds no real or complex numbers");
    StoredArray array;
    for (const Dimension& dimension : variable->dimensions) {
      array.shape.push_back(dimension.size);
      array.axes.push_back(AxisOf(dimension));
    }
    array.read = [this, variable, decoder = Decoder(variable->attributes, file_.TypeOf(variable->type), true, label)](
                     std::size_t axis, std::size_t first, std::size_t count) {
      std::vector<double> values = file_.Read(*variable, axis, first, count);
      decoder.Decode(values);
      return values;
    };
    return array;
  }

  std::optional<Grid> SnapshotGrid() const override { return SnapshotGridIn(file_.attributes, path_); }

 private:
  StoredAxis AxisOf(const Dimension& dimension) const {
    const Stored* const variable = file_.Named(dimension.name);
    if (!variable || variable->type == Netcdf3Reader::kCharacter || variable->dimensions.size() != 1)
      return {dimension.name};
    return AxisWithCoordinates(dimension.name, variable->attributes, file_.TypeOf(variable->type),
                               file_.Read(*variable, 0, 0, variable->Count(0)), path_);
  }

  Path path_;
  Netcdf3Reader file_;
};

}  // namespace

std::unique_ptr<ArrayFile> OpenNetcdf3(const Path& path) { return std::make_unique<Netcdf3File>(path); }

}  // namespace nablacl::io
