#include "run/field_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "nablacl/core/text.hpp"
#include "nablacl/io/array_file.hpp"

namespace nablacl::run {
namespace {

using Shape = std::vector<std::size_t>;

Shape ShapeOf(const Grid& grid) {
  Shape shape;
  for (int axis = grid.Dimensions() - 1; axis >= 0; --axis) shape.push_back(grid.Points(axis));
  return shape;
}

/// The arrays that hold a field, and what their names say of it.
struct Selection {
  io::Variable kind;
  std::vector<std::string> names;
};

Selection Select(const io::ArrayFile& file, const io::Path& path, const FieldSettings& field) {
  const std::vector<std::string> names = file.Names();
  std::string wanted = field.file->dataset.value_or(field.initial.name.text);
  if (wanted.starts_with('/')) wanted.erase(0, 1);
  std::vector<std::string> complex_stems;
  for (const std::string& name : names) {
    if (name.ends_with(".re")) complex_stems.push_back(name.substr(0, name.size() - 3));
  }
  if (const auto kind = KindAmong(names, wanted)) return {*kind, kind->Datasets()};
  if (auto kind = KindAmong(complex_stems, wanted)) {
    kind->complex = true;
    return {*kind, kind->Datasets()};
  }
  if (names.size() == 1 && !field.file->dataset) return {{}, names};
  if (names == std::vector<std::string>{""}) throw InputError("a .npy file holds one array, so it takes no 'dataset'");
  throw InputError(fmt::format("{} has no array '{}'; name one with 'dataset'; {}", path.native(), wanted,
                               SuggestName(wanted, names)));
}

/// How an array's axes map to a grid and to components.
struct Arrangement {
  Shape points;
  std::size_t components = 0;  ///< 0 without such an axis
  bool interleaved = false;    ///< that axis is the last
};

Arrangement Arrange(const Shape& shape, const Grid& grid, bool any_size) {
  const Shape wanted = ShapeOf(grid);
  std::vector<Arrangement> readings = {{shape}};
  if (shape.size() == wanted.size() + 1) {
    readings = {{{shape.begin() + 1, shape.end()}, shape.front()},
                {{shape.begin(), shape.end() - 1}, shape.back(), true}};
    std::erase_if(readings,
                  [](const Arrangement& reading) { return reading.components < 1 || reading.components > 3; });
  }
  const auto found = std::ranges::find(readings, wanted, &Arrangement::points);
  if (found != readings.end()) return *found;
  const bool has_rank = !readings.empty() && readings.front().points.size() == wanted.size();
  if (any_size && has_rank) return readings.front();
  const bool transposed = has_rank && readings.front().points == Shape(wanted.rbegin(), wanted.rend());
  throw InputError(fmt::format("the array has the shape ({}), but the grid needs ({}), with x last{}",
                               fmt::join(shape, ", "), fmt::join(wanted, ", "),
                               transposed ? "; transpose it"
                               : has_rank ? "; set 'resample: true' if it is the same box at another resolution"
                                          : ", and for a vector one more axis of components"));
}

void AddParts(const io::StoredArray& array, const Arrangement& arrangement, const Communicator& communicator,
              FieldArrays& field) {
  // Resampling needs the old grid on the device; a small compressed file must not exhaust the host first.
  constexpr std::size_t kMostResampledPoints = std::size_t{1} << 30;
  const Grid grid = field.grid.WithPoints({arrangement.points.rbegin(), arrangement.points.rend()});
  if (ShapeOf(grid) != ShapeOf(field.grid)) {
    if (!field.parts.empty()) throw InputError("the components have different shapes");
    if (communicator.ShareOf(grid.TotalPoints()) > kMostResampledPoints)
      throw InputError("an array to resample has at most 2^30 points for each rank");
    field.grid = grid;
  }
  const auto [first_slab, slabs] = communicator.SlabOf(arrangement.points.front());
  const bool components_lead = arrangement.components > 0 && !arrangement.interleaved;
  std::vector<double> values = array.read(components_lead ? 1 : 0, first_slab, slabs);
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    throw InputError("the array holds a NaN or an infinity");
  }
  const std::size_t points = grid.PointsAcross() * slabs, parts = array.complex ? 2 : 1,
                    components = std::max<std::size_t>(arrangement.components, 1);
  if (components * parts == 1) return field.parts.push_back(std::move(values));
  const std::size_t point_stride = parts * (arrangement.interleaved ? components : 1);
  const std::size_t component_stride = parts * (arrangement.interleaved ? 1 : points);
  for (std::size_t index = 0; index < components * parts; ++index) {
    const std::size_t first = index / parts * component_stride + index % parts;
    std::vector<double>& part = field.parts.emplace_back(points);
    for (std::size_t point = 0; point < points; ++point) part[point] = values[first + point * point_stride];
  }
}

/// Adds one file's arrays to `arrays`, and returns what they are.
io::Variable ReadOne(const io::Path& path, const FieldSettings& field, const Grid& grid,
                     const Communicator& communicator, FieldArrays& arrays) {
  const std::unique_ptr<io::ArrayFile> file = io::ArrayFile::Open(path);
  const std::optional<Grid> snapshot = file->SnapshotGrid();
  if (snapshot) CheckSameBox(*snapshot, grid);
  auto [kind, names] = Select(*file, path, field);
  for (const std::string& name : names) {
    const io::StoredArray array = file->Find(name);
    if (snapshot && array.shape != ShapeOf(*snapshot)) throw InputError("the snapshot is a slice, not the whole box");
    const Arrangement arrangement = Arrange(array.shape, grid, snapshot || field.file->resample);
    // An extra axis of one is a time or a column, not a vector.
    if (arrangement.components > 1) kind.components += static_cast<int>(arrangement.components);
    kind.complex = kind.complex || array.complex;
    AddParts(array, arrangement, communicator, arrays);
  }
  return kind;
}

}  // namespace

std::optional<io::Variable> KindAmong(const std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) > 0) return io::Variable{name};
  io::Variable vector{name};
  while (vector.components < 3 && std::ranges::count(names, name + '.' + AxisName(vector.components)) > 0) {
    ++vector.components;
  }
  return vector.components > 0 ? std::optional(vector) : std::nullopt;
}

void CheckSameBox(const Grid& stored, const Grid& grid) {
  if (stored.Dimensions() != grid.Dimensions()) {
    throw InputError(fmt::format("the file's run is {}-D, and this one {}-D", stored.Dimensions(), grid.Dimensions()));
  }
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    const double gap =
        std::abs(stored.Length(axis) - grid.Length(axis)) + std::abs(stored.Origin(axis) - grid.Origin(axis));
    if (gap <= 1e-6 * grid.Length(axis) && stored.BasisOf(axis) == grid.BasisOf(axis)) continue;
    throw InputError(
        fmt::format("the file's run has another box: along {}, the origin {}, the length {} and a {} basis",
                    AxisName(axis), stored.Origin(axis), stored.Length(axis), io::BasisName(stored.BasisOf(axis))));
  }
}

FieldArrays ReadFieldArrays(const FieldSettings& field, const Grid& grid, const Communicator& communicator) {
  const std::vector<io::Path>& paths = field.file->paths;
  FieldArrays arrays{grid};
  for (const io::Path& path : paths) arrays.kind = ReadOne(path, field, grid, communicator, arrays);
  const bool scalar_files = arrays.kind.components == 0;
  if (paths.size() > 1) arrays.kind.components = static_cast<int>(paths.size());
  if (arrays.kind.components > 3 || arrays.kind.Datasets().size() != arrays.parts.size() ||
      (paths.size() > 1 && !scalar_files)) {
    throw InputError("a vector has up to three components, each one scalar array, and all real or all complex");
  }
  return arrays;
}

}  // namespace nablacl::run
