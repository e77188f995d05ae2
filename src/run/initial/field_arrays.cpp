#include "run/initial/field_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "expr/language/spelling.hpp"
#include "nablacl/core/text.hpp"
#include "run/initial/array_axes.hpp"

namespace nablacl::run {
namespace {

using Shape = std::vector<std::size_t>;

/// The arrays that hold a field, and what their names say of it.
struct Selection {
  io::Variable kind;
  std::vector<std::string> names;
};

Selection Select(const io::ArrayFile& file, const io::Path& path, const FieldSettings& field) {
  const std::vector<std::string> names = file.Names();
  std::string wanted = field.file->dataset.value_or(field.initial.name.text);
  if (wanted.starts_with('/')) wanted.erase(0, 1);
  // The file may spell the name as the user first did, with µ for μ.
  for (const std::string& name : names) {
    const std::string stem = name.substr(0, name.find('.'));
    if (!KindAmong(names, wanted) && expr::PlainSpelling(stem) == wanted) wanted = stem;
  }
  if (!wanted.empty() && file.Holds(wanted)) return {{}, {wanted}};
  std::vector<std::string> complex_stems;
  for (const std::string& name : names) {
    if (name.ends_with(".re")) complex_stems.push_back(name.substr(0, name.size() - 3));
  }
  if (const auto kind = KindAmong(names, wanted)) return {*kind, kind->Datasets()};
  if (auto kind = KindAmong(complex_stems, wanted)) {
    kind->complex = true;
    return {*kind, kind->Datasets()};
  }
  // A snapshot's arrays have the names of fields, so one of another name is not meant.
  if (!field.file->dataset && !file.SnapshotGrid()) {
    std::vector<std::string> data = names;
    if (data.size() > 1) std::erase_if(data, [&](const std::string& name) { return file.IsCoordinate(name); });
    if (data.size() == 1) return {{}, data};
  }
  if (names == std::vector<std::string>{""}) throw InputError("a .npy file holds one array, so it takes no 'dataset'");
  throw InputError(fmt::format("{} has no array '{}'; name one with 'dataset'; {}", path.native(), wanted,
                               SuggestName(wanted, names)));
}

/// Refuses an array without coordinates that seems to hold both ends of a periodic axis, as from linspace(0, L, 65).
/// Resampling would squeeze it. Only an odd number of points is suspect, since even data at the centres of cells has
/// equal ends too.
void RefuseRepeatedEnd(const io::ArrayFile& file, const std::string& name, const Arrangement::Axis& along, int axis) {
  if (along.points % 2 == 0 || along.points < 5) return;
  const auto plane = [&](std::size_t index) { return file.Find(name).read(along.stored, index, 1); };
  const auto distance = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                                 [](double p, double q) { return std::abs(p - q); });
  };
  const std::vector<double> first = plane(0), last = plane(along.points - 1);
  if (distance(first, last) < 1e-4 * std::min(distance(first, plane(1)), distance(last, plane(along.points - 2)))) {
    throw InputError(fmt::format("along {}, the array's last point repeats its first; leave it out", AxisName(axis)));
  }
}

/// Splits this rank's slab of an array into real scalars, each indexed [z][y][x].
void AddParts(const io::StoredArray& array, const Arrangement& arrangement, const Communicator& communicator,
              FieldArrays& field) {
  const Arrangement::Axis& across = arrangement.axes.back();
  const auto [first_slab, slabs] = communicator.SlabOf(across.points);
  Shape shape = array.shape;
  const std::size_t first = across.descends && slabs > 0 ? shape[across.stored] - first_slab - slabs : first_slab;
  std::vector<double> values = array.read(across.stored, first, slabs);
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    throw InputError("the array holds a NaN or an infinity");
  }
  shape[across.stored] = slabs;
  const std::size_t parts = array.complex ? 2 : 1;
  Shape strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), parts, std::multiplies());

  std::array<Shape, 3> offsets = {Shape{0}, Shape{0}, Shape{0}};  // into `values`, for each index along x, y and z
  bool is_in_order = true;
  std::size_t points = 1;
  for (std::size_t axis = 0; axis < arrangement.axes.size(); ++axis) {
    const Arrangement::Axis& along = arrangement.axes[axis];
    offsets.at(axis).resize(&along == &across ? slabs : along.points);
    for (std::size_t index = 0; index < offsets[axis].size(); ++index) {
      offsets[axis][index] = strides[along.stored] * (along.descends ? shape[along.stored] - 1 - index : index);
    }
    is_in_order = is_in_order && !along.descends && strides[along.stored] == points;
    points *= offsets[axis].size();
  }
  const std::size_t components = arrangement.components ? shape[*arrangement.components] : 1;
  if (is_in_order && components * parts == 1 && points == values.size())
    return field.parts.push_back(std::move(values));
  for (std::size_t index = 0; index < components * parts; ++index) {
    const std::size_t start = index / parts * strides[arrangement.components.value_or(0)] + index % parts;
    auto next = field.parts.emplace_back(points).begin();
    for (const std::size_t z : offsets[2]) {
      for (const std::size_t y : offsets[1]) {
        for (const std::size_t x : offsets[0]) *next++ = values[start + z + y + x];
      }
    }
  }
}

/// Gives `field` the array's numbers of points.
void TakeResolution(const Arrangement& arrangement, const Communicator& communicator, FieldArrays& field) {
  // Resampling needs the old grid on the device; a small compressed file must not exhaust the host first.
  constexpr std::size_t kMostResampledPoints = std::size_t{1} << 30;
  Shape points;
  bool differs = false;
  for (const Arrangement::Axis& along : arrangement.axes) {
    differs = differs || along.points != field.grid.Points(static_cast<int>(points.size()));
    points.push_back(along.points);
  }
  if (!differs) return;
  if (!field.parts.empty()) throw InputError("the components have different shapes");
  field.grid = field.grid.WithPoints(points);
  if (communicator.ShareOf(field.grid.TotalPoints()) > kMostResampledPoints) {
    throw InputError("an array to resample has at most 2^30 points for each rank");
  }
}

/// Adds one file's arrays to `arrays`, and returns what they are.
io::Variable ReadOne(const io::Path& path, const FieldSettings& field, const Grid& grid,
                     const Communicator& communicator, MemberPick& pick, FieldArrays& arrays) {
  const std::unique_ptr<io::ArrayFile> file = io::ArrayFile::Open(path);
  const std::optional<Grid> snapshot = file->SnapshotGrid();
  if (snapshot) CheckSameBox(*snapshot, grid);
  auto [kind, names] = Select(*file, path, field);
  for (const std::string& name : names) {
    const io::StoredArray whole = file->Find(name);
    const bool is_series = snapshot && !whole.axes.empty() && whole.axes.front().name == "t";
    std::vector<std::string> axes = field.file->axes;
    const io::StoredArray array = pick.From(whole, path.native() + ':' + name, axes, is_series);
    if (snapshot && std::ssize(array.shape) < grid.Dimensions()) {
      throw InputError("the snapshot is a slice, not the whole box");
    }
    const Arrangement arrangement = Arrange(array, axes, grid, snapshot || field.file->resample);
    TakeResolution(arrangement, communicator, arrays);
    for (int axis = 0; axis < grid.Dimensions(); ++axis) {
      const Arrangement::Axis& along = arrangement.axes[axis];
      const bool is_located = !array.axes.empty() && !array.axes[along.stored].coordinates.empty();
      if (!is_located && array.shape == whole.shape && !grid.HasWalls(axis) && along.points != grid.Points(axis))
        RefuseRepeatedEnd(*file, name, along, axis);
    }
    if (arrangement.components) kind.components += static_cast<int>(array.shape[*arrangement.components]);
    kind.complex = kind.complex || array.complex;
    AddParts(array, arrangement, communicator, arrays);
  }
  return kind;
}

}  // namespace

std::optional<io::Variable> KindAmong(const std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) > 0) return io::Variable{name};
  // The largest shape whose components are all there.
  constexpr int kLongest = 8;
  std::optional<io::Variable> found;
  for (int shape = 0; shape < 2 * (kLongest + 1) * kLongest; ++shape) {
    const io::Variable kind{name, shape / 2 % kLongest + 1, false, shape / 2 / kLongest, shape % 2 == 0};
    if (kind.symmetric && kind.rows != kind.components) continue;
    const std::vector<std::string> datasets = kind.Datasets();
    const bool is_there =
        std::ranges::all_of(datasets, [&](const std::string& each) { return std::ranges::contains(names, each); });
    if (is_there && (!found || datasets.size() > found->Datasets().size())) found = kind;
  }
  return found;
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

FieldArrays ReadFieldArrays(const FieldSettings& field, const Grid& grid, const Communicator& communicator,
                            MemberPick& pick) {
  const std::vector<io::Path> paths = pick.Paths();
  FieldArrays arrays{grid};
  for (const io::Path& path : paths) arrays.kind = ReadOne(path, field, grid, communicator, pick, arrays);
  const bool scalar_files = arrays.kind.components == 0;
  if (paths.size() > 1) arrays.kind.components = static_cast<int>(paths.size());
  if (arrays.kind.components > 8 || arrays.kind.Datasets().size() != arrays.parts.size() ||
      (paths.size() > 1 && !scalar_files)) {
    throw InputError("a vector has up to eight components, each one scalar array, and all real or all complex");
  }
  return arrays;
}

}  // namespace nablacl::run
