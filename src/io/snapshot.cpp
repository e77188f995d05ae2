#include "nablacl/io/snapshot.hpp"

#include <fmt/core.h>
#include <hdf5_hl.h>

#include <algorithm>
#include <ranges>
#include "io/header.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/io/series.hpp"

namespace nablacl::io {
namespace {

hid_t TypeOf(Precision precision) { return precision == Precision::kDouble ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT; }

/// Follows the netCDF-4 conventions, which xarray reads: free axes are dimension scales, and the time and the held
/// axes are scalar coordinates.
/// In an index, the time is the first axis, and each of its `snapshots` lends a slab to each dataset.
void CreateDatasets(const Hdf5File& file, const SnapshotLayout& layout, double time,
                    const std::vector<IndexedSnapshot>& snapshots = {}) {
  const Region& region = layout.region;
  std::string scalar_coordinates = snapshots.empty() ? "t" : "step";
  std::vector<Id> scales;
  std::vector<std::string> labels;
  Shape shape;
  const auto add_axis = [&](const std::string& name, const std::vector<double>& coordinates) {
    shape.push_back(coordinates.size());
    labels.push_back(name);
    scales.push_back(file.WriteDataset(name, H5T_NATIVE_DOUBLE, {coordinates.size()}, coordinates.data()));
    file.Check(H5DSset_scale(scales.back(), name.c_str()));
  };
  if (snapshots.empty()) {
    file.WriteDataset("t", H5T_NATIVE_DOUBLE, {}, &time);
  } else {
    add_axis("t", {std::from_range, snapshots | std::views::transform(&IndexedSnapshot::time)});
    const std::vector steps(std::from_range, snapshots | std::views::transform(&IndexedSnapshot::step));
    file.Check(H5DSattach_scale(file.WriteDataset("step", H5T_NATIVE_INT64, shape, steps.data()), scales[0], 0));
  }
  for (int axis = region.grid.Dimensions() - 1; axis >= 0; --axis) {
    const std::string name{AxisName(axis)};
    const std::vector<double> coordinates = region.Coordinates(axis);
    if (region.held.at(axis)) {
      file.WriteDataset(name, H5T_NATIVE_DOUBLE, {}, coordinates.data());
      scalar_coordinates += ' ' + name;
    } else {
      add_axis(name, coordinates);
    }
  }
  for (const Variable& variable : layout.variables) {
    for (const std::string& name : variable.Datasets()) {
      const Id dataset =
          snapshots.empty()
              ? file.CreateDataset(name, TypeOf(layout.precision), shape)
              : file.CreateStack(name, TypeOf(layout.precision), shape,
                                 {std::from_range, snapshots | std::views::transform(&IndexedSnapshot::file)});
      file.SetText(dataset, "coordinates", scalar_coordinates);
      for (unsigned dimension = 0; dimension < scales.size(); ++dimension) {
        file.Check(H5DSattach_scale(dataset, scales[dimension], dimension));
        file.Check(H5DSset_label(dataset, dimension, labels[dimension].c_str()));
      }
    }
  }
}

}  // namespace

std::vector<int> Variable::Shape() const {
  std::vector shape = {rows, components};
  std::erase(shape, 0);
  return shape;
}

std::vector<int> Variable::StoredIndices() const {
  const int columns = std::max(components, 1);
  std::vector<int> indices;
  for (int i = 0, stored = 0; i < std::max(rows, 1) * columns; ++i) {
    const int mirrored = i % columns * columns + i / columns;
    indices.push_back(symmetric && mirrored < i ? indices[mirrored] : stored++);
  }
  return indices;
}

std::vector<std::string> Variable::Datasets() const {
  const std::vector<std::string> suffixes = ComponentSuffixes(Shape());
  std::vector<std::string> names;
  for (int stored = 0; const auto& [suffix, index] : std::views::zip(suffixes, StoredIndices())) {
    if (index != stored) continue;
    ++stored;
    const std::string stem = name + suffix;
    names.push_back(complex ? stem + ".re" : stem);
    if (complex) names.push_back(stem + ".im");
  }
  return names;
}

void WriteSnapshotIndex(const Path& path, const SnapshotLayout& layout, const Provenance& provenance,
                        const std::vector<IndexedSnapshot>& snapshots) {
  if (snapshots.empty()) return;
  PendingFile pending(path);
  Hdf5File file = Hdf5File::Create(pending.Temporary());
  WriteHeader(file, "series", provenance, layout.region.grid, snapshots.back().time, snapshots.back().step);
  CreateDatasets(file, layout, 0, snapshots);
  file.Close();
  pending.Commit();
}

bool IsSnapshotIndex(const Path& path) try {
  const Hdf5File file = Hdf5File::Open(path);
  // A copy that was saved by xarray has the attribute too, but holds data.
  return file.Has("nablacl_file") && file.Text("nablacl_file") == "series" &&
         std::ranges::any_of(file.Datasets(), [&](const std::string& name) {
           return H5Pget_layout(file.Own(H5Dget_create_plist(file.OpenDataset(name)))) == H5D_VIRTUAL;
         });
} catch (const InputError&) {
  return false;
}

bool SnapshotFits(const Path& path, const SnapshotLayout& layout) {
  const Hdf5File file = Hdf5File::Open(path);
  Shape shape;
  for (const int axis : layout.region.FreeAxes()) shape.push_back(layout.region.Extent(axis));
  return std::ranges::all_of(layout.variables, [&](const Variable& variable) {
    return std::ranges::all_of(variable.Datasets(), [&](const std::string& name) {
      return file.Holds(name) && file.ShapeOf(file.OpenDataset(name)) == shape;
    });
  });
}

struct SnapshotWriter::State {
  explicit State(const Path& path) : pending(path), file(Hdf5File::Create(pending.Temporary())) {}

  PendingFile pending;
  Hdf5File file;
};

SnapshotWriter::SnapshotWriter(const Path& path, const SnapshotLayout& layout, const Provenance& provenance,
                               double time, std::int64_t step)
    : state_(std::make_unique<State>(path)) {
  WriteHeader(state_->file, "snapshot", provenance, layout.region.grid, time, step);
  CreateDatasets(state_->file, layout, time);
}

SnapshotWriter::~SnapshotWriter() = default;

void SnapshotWriter::Write(const std::string& dataset, std::size_t first, std::span<const unsigned char> bytes,
                           Precision precision) {
  const Hdf5File& file = state_->file;
  file.WriteSlabs(file.OpenDataset(dataset), TypeOf(precision), first, bytes.size() / BytesOf(precision), bytes.data());
}

void SnapshotWriter::Commit() {
  state_->file.Close();
  state_->pending.Commit();
}

}  // namespace nablacl::io
