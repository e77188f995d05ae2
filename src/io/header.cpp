#include "io/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "nablacl/core/error.hpp"
#include "nablacl/io/series.hpp"

namespace nablacl::io {

std::string_view Version() { return NABLACL_VERSION; }

Basis BasisNamed(std::string_view name) {
  for (const Basis basis : {Basis::kFourier, Basis::kSine, Basis::kCosine, Basis::kChebyshev}) {
    if (name == BasisName(basis)) return basis;
  }
  throw InputError(fmt::format("unknown basis '{}'", name));
}

void WriteHeader(const Hdf5File& file, std::string_view kind, const Provenance& provenance, const Grid& grid,
                 double time, std::int64_t step) {
  file.SetText(file.Root(), "nablacl_file", std::string(kind));
  file.SetInteger("format_version", kFormatVersion);
  file.SetText(file.Root(), "version", std::string(Version()));
  file.SetText(file.Root(), "settings", provenance.settings);
  file.SetText(file.Root(), "device", provenance.device);
  file.SetText(file.Root(), "engine", provenance.engine);
  file.SetNumber("time", time);
  file.SetInteger("step", step);
  if (provenance.first_draw != 0) file.SetInteger("first_draw", provenance.first_draw);

  std::vector<std::int64_t> points;
  std::vector<double> length, origin;
  std::vector<std::string_view> basis;
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    points.push_back(static_cast<std::int64_t>(grid.Points(axis)));
    length.push_back(grid.Length(axis));
    origin.push_back(grid.Origin(axis));
    basis.push_back(BasisName(grid.BasisOf(axis)));
  }
  file.Set(file.Root(), "points", H5T_NATIVE_INT64, {points.size()}, points.data());
  file.Set(file.Root(), "length", H5T_NATIVE_DOUBLE, {points.size()}, length.data());
  file.Set(file.Root(), "origin", H5T_NATIVE_DOUBLE, {points.size()}, origin.data());
  file.SetText(file.Root(), "basis", fmt::to_string(fmt::join(basis, " ")));
}

void CheckFormatVersion(const Path& path, int version) {
  if (version <= kFormatVersion) return;
  throw InputError(fmt::format("{} has format version {}, and nablacl {} reads up to {}; use a later release",
                               path.native(), version, Version(), kFormatVersion));
}

bool IsOfKind(const Hdf5File& file, std::string_view kind) {
  if (!file.Has("nablacl_file") || file.Text("nablacl_file") != kind) return false;
  CheckFormatVersion(file.GetPath(), static_cast<int>(file.Number("format_version")));
  return true;
}

std::int64_t ReadFirstDraw(const Hdf5File& file) {
  return file.Has("first_draw") ? static_cast<std::int64_t>(file.Number("first_draw")) : 0;
}

std::optional<SnapshotStamp> ReadSnapshotStamp(const Path& path) {
  try {
    if (SeriesFile::Recognizes(path)) return SeriesFile(path).LastStamp();
    const Hdf5File file = Hdf5File::Open(path);
    if (!IsOfKind(file, "snapshot") && !IsOfKind(file, "series")) return std::nullopt;
    return SnapshotStamp{file.Number("time"), static_cast<std::int64_t>(file.Number("step")), file.Text("settings"),
                         ReadFirstDraw(file)};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Grid ReadGrid(const Hdf5File& file) {
  std::vector<std::size_t> points;
  for (const double count : file.Numbers("points")) points.push_back(static_cast<std::size_t>(std::max(count, 0.0)));
  std::vector<Basis> basis;
  std::istringstream names(file.Text("basis"));
  for (std::string name; names >> name;) basis.push_back(BasisNamed(name));
  return {points, file.Numbers("length"), file.Numbers("origin"), basis};
}

}  // namespace nablacl::io
