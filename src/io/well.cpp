#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "io/hdf5.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/io/series.hpp"

// The layout is that of docs/data_format.md in The Well's repository. Arrays are [trajectory][time][x][y][z], and then
// a tensor's indices.
namespace nablacl::io {
namespace {

class WellWriter {
 public:
  WellWriter(const SeriesFile& series, const SnapshotLayout& layout, const Hdf5File& file)
      : series_(series),
        region_(layout.region),
        file_(file),
        axes_(std::from_range, region_.FreeAxes() | std::views::reverse) {
    const std::vector<double> last = series.Read(0, series.Times().size() - 1);
    for (std::size_t member = 0; member < last.size() / region_.Points(); ++member) {
      if (std::isfinite(last[member * region_.Points()])) members_.push_back(member);
    }
  }

  void WriteDescription(const std::string& name) const {
    file_.SetText(file_.Root(), "dataset_name", name);
    file_.SetText(file_.Root(), "grid_type", "cartesian");
    file_.SetInteger("n_spatial_dims", std::ssize(axes_));
    file_.SetInteger("n_trajectories", std::ssize(members_));
    const Id dimensions = Group("dimensions"), boundaries = Group("boundary_conditions");
    Vary(Numbers("dimensions/time", series_.Times()), false, true);
    std::vector<std::string> names;
    for (const int axis : axes_) {
      names.push_back({AxisName(axis)});
      Vary(Numbers("dimensions/" + names.back(), region_.Coordinates(axis)), false, false);
      WriteBoundary(axis);
    }
    SetTexts(dimensions, "spatial_dims", names);
  }

  /// The members' parameters.
  void WriteScalars() const {
    const Id group = Group("scalars");
    std::vector<std::string> names;
    for (const SeriesLayout::Array& coordinate : series_.Layout().coordinates) {
      if (coordinate.name == "member" || coordinate.dimensions != std::vector<std::string>{"member"}) continue;
      std::vector<double> values;
      for (const std::size_t member : members_) values.push_back(coordinate.values[member]);
      Vary(Numbers("scalars/" + coordinate.name, values), true, false);
      names.push_back(coordinate.name);
    }
    SetTexts(group, "field_names", names);
    SetTexts(file_.Root(), "simulation_parameters", names);
  }

  /// What has not one component for each axis is stored as scalars.
  void WriteFields(const std::vector<Variable>& variables) const {
    const std::array groups = {Group("t0_fields"), Group("t1_fields"), Group("t2_fields")};
    std::array<std::vector<std::string>, 3> names;
    std::size_t first = 0;
    for (const Variable& variable : variables) {
      const std::vector<int> shape = variable.Shape();
      const std::vector<std::string> datasets = variable.Datasets();
      if (!variable.complex && std::ranges::count(shape, std::ssize(axes_)) == std::ssize(shape)) {
        WriteField(names[shape.size()].emplace_back(variable.name), shape.size(), first, variable.StoredIndices());
      } else {
        for (std::size_t part = 0; part < datasets.size(); ++part)
          WriteField(names[0].emplace_back(datasets[part]), 0, first + part, {0});
      }
      first += datasets.size();
    }
    for (const auto& [group, own] : std::views::zip(groups, names)) SetTexts(group, "field_names", own);
  }

 private:
  Id Group(const std::string& name) const {
    return file_.Own(H5Gcreate2(file_.Root(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  }
  Id Numbers(const std::string& name, const std::vector<double>& values) const {
    return file_.WriteDataset(name, H5T_NATIVE_FLOAT, {values.size()},
                              std::vector<float>(values.begin(), values.end()).data());
  }
  /// As h5py stores a bool.
  static Id FlagType() {
    Id type(H5Tenum_create(H5T_NATIVE_INT8));
    for (const std::int8_t value : {0, 1}) H5Tenum_insert(type, value == 0 ? "FALSE" : "TRUE", &value);
    return type;
  }
  void SetFlag(hid_t object, const std::string& name, bool flag) const {
    file_.Set(object, name, FlagType(), {}, &flag);
  }
  void Vary(hid_t object, bool with_member, bool with_time) const {
    SetFlag(object, "sample_varying", with_member);
    SetFlag(object, "time_varying", with_time);
  }
  void SetTexts(hid_t object, const std::string& name, const std::vector<std::string>& texts) const {
    std::vector pointers(std::from_range, texts | std::views::transform(&std::string::c_str));
    pointers.push_back(nullptr);  // so that even an empty list has an address
    file_.Set(object, name, TextType(), {texts.size()}, static_cast<const void*>(pointers.data()));
  }

  void WriteBoundary(int axis) const {
    const bool has_walls = region_.grid.HasWalls(axis);
    const std::string name = fmt::format("boundary_conditions/{}_{}", AxisName(axis), has_walls ? "wall" : "periodic");
    const Id group = Group(name);
    file_.SetText(group, "bc_type", has_walls ? "WALL" : "PERIODIC");
    SetTexts(group, "associated_dims", {{AxisName(axis)}});
    SetTexts(group, "associated_fields", {});
    Vary(group, false, false);
    std::vector<std::int8_t> mask(region_.Extent(axis));
    mask.front() = mask.back() = 1;
    file_.WriteDataset(name + "/mask", FlagType(), {mask.size()}, mask.data());
  }

  /// Component c is the series' array `first` + `parts[c]`.
  void WriteField(const std::string& name, std::size_t order, std::size_t first, const std::vector<int>& parts) const {
    Shape shape = {members_.size(), series_.Times().size()};
    for (const int axis : axes_) shape.push_back(region_.Extent(axis));
    shape.insert(shape.end(), order, axes_.size());
    const Id dataset = file_.CreateDataset(fmt::format("t{}_fields/{}", order, name), H5T_NATIVE_FLOAT, shape);
    Vary(dataset, true, true);
    file_.Set(dataset, "dim_varying", FlagType(), {axes_.size()}, std::vector<std::int8_t>(axes_.size(), 1).data());
    for (const char* symmetry : {"symmetric", "antisymmetric"}) {
      if (order == 2) SetFlag(dataset, symmetry, false);
    }
    const std::size_t nx = region_.Extent(0), ny = region_.Extent(1), nz = region_.Extent(2), points = region_.Points();
    std::vector<float> values(members_.size() * points * parts.size());
    Shape start(shape.size());
    for (shape[1] = 1; start[1] < series_.Times().size() && !values.empty(); ++start[1]) {
      for (std::size_t component = 0; component < parts.size(); ++component) {
        const std::vector<double> stored = series_.Read(first + parts[component], start[1]);
        for (std::size_t i = 0; i < members_.size() * points; ++i) {
          const std::size_t z = i % nz, y = i / nz % ny, x = i / (nz * ny) % nx;
          values[i * parts.size() + component] =
              static_cast<float>(stored[members_[i / points] * points + (z * ny + y) * nx + x]);
        }
      }
      file_.WriteBox(dataset, H5T_NATIVE_FLOAT, start, shape, values.data());
    }
  }

  const SeriesFile& series_;
  const Region& region_;
  const Hdf5File& file_;
  std::vector<int> axes_;
  std::vector<std::size_t> members_;
};

}  // namespace

void ExportToWell(const SeriesFile& series, const SnapshotLayout& layout, const Path& path) {
  if (series.Times().empty()) return;
  PendingFile pending(path);
  Hdf5File file = Hdf5File::Create(pending.Temporary());
  const WellWriter writer(series, layout, file);
  writer.WriteDescription(path.stem());
  writer.WriteScalars();
  writer.WriteFields(layout.variables);
  file.Close();
  pending.Commit();
}

}  // namespace nablacl::io
