#include <fmt/format.h>

#include "nablacl/io/snapshot.hpp"

namespace nablacl::io {
namespace {

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = std::string_view("&<>\"\n").find(c) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string{c};
  }
  return escaped;
}

std::string UnevenMesh(const Region& region, std::string_view extents) {
  std::string axes;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector coordinates = axis < region.grid.Dimensions() ? region.Coordinates(axis) : std::vector{0.0};
    axes += fmt::format(R"(<DataItem Dimensions="{}" NumberType="Float" Precision="8" Format="XML">{}</DataItem>)",
                        coordinates.size(), fmt::join(coordinates, " "));
  }
  return fmt::format(
      R"(<Topology TopologyType="3DRectMesh" Dimensions="{}"/><Geometry GeometryType="VXVYVZ">{}</Geometry>)", extents,
      axes);
}

/// Always three-dimensional, so that a slice lies where it was cut. XDMF lists z, y, x.
std::string Mesh(const Region& region, std::string_view extents) {
  if (region.grid.HasChebyshevAxis()) return UnevenMesh(region, extents);
  std::vector<double> origin, spacing;
  for (int axis = 2; axis >= 0; --axis) {
    const bool exists = axis < region.grid.Dimensions();
    origin.push_back(exists ? region.grid.Coordinate(axis, region.Start(axis)) : 0);
    spacing.push_back(region.grid.Spacing(exists ? axis : 0));
  }
  constexpr std::string_view kTriple = R"(<DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">)";
  return fmt::format(R"(<Topology TopologyType="3DCoRectMesh" Dimensions="{0}"/>)"
                     R"(<Geometry GeometryType="ORIGIN_DXDYDZ">{1}{2}</DataItem>{1}{3}</DataItem></Geometry>)",
                     extents, kTriple, fmt::join(origin, " "), fmt::join(spacing, " "));
}

std::string XdmfAttribute(std::string_view name, std::string_view type, std::string_view item) {
  return fmt::format(R"(<Attribute Name="{}" AttributeType="{}" Center="Node">{}</Attribute>)", Escaped(name), type,
                     item);
}

/// A dataset with its true shape, which lacks the axes of the mesh that have one point.
std::string Item(const std::string& file, const std::string& dataset, const SnapshotLayout& layout) {
  std::vector<std::size_t> shape;
  for (const int axis : layout.region.FreeAxes()) shape.push_back(layout.region.Extent(axis));
  // VTK takes the bytes of a Greek letter for blanks, and trims them from both ends of this text.
  const auto is_ascii = [](char c) { return (c & 0x80) == 0; };
  const std::string place = fmt::format("{}{}:/{}{}", is_ascii(file.front()) ? "" : "./", file, dataset,
                                        is_ascii(dataset.back()) ? "" : "/.");
  return fmt::format(R"(<DataItem Dimensions="{}" NumberType="Float" Precision="{}" Format="HDF">{}</DataItem>)",
                     fmt::join(shape, " "), BytesOf(layout.precision), Escaped(place));
}

std::string Function(std::string_view formula, std::string_view extents, std::string_view items) {
  return fmt::format(R"(<DataItem ItemType="Function" Function="{}" Dimensions="{}">{}</DataItem>)", formula, extents,
                     items);
}

}  // namespace

Journal::Layout XdmfLayout() {
  return {.header = R"(<?xml version="1.0"?>
<Xdmf Version="2.0"><Domain><Grid Name="run" GridType="Collection" CollectionType="Temporal">
)",
          .footer = "</Grid></Domain></Xdmf>\n",
          .before_step = "Name=\"step "};
}

std::string XdmfEntry(const std::string& file, const SnapshotLayout& layout, double time, std::int64_t step) {
  const Region& region = layout.region;
  const std::string extents = fmt::format("{} {} {}", region.Extent(2), region.Extent(1), region.Extent(0));
  std::string attributes;
  for (const Variable& variable : layout.variables) {
    std::vector<std::string> items;
    for (const std::string& dataset : variable.Datasets()) {
      items.push_back(Item(file, dataset, layout));
      // A reader picks points by the mesh's three axes, so a plane or a line is given that shape. VTK's functions fail
      // on a single value.
      const bool is_whole = region.FreeAxes().size() == 3 || region.Points() == 1;
      attributes += XdmfAttribute(dataset, "Scalar", is_whole ? items.back() : Function("$0", extents, items.back()));
    }
    if (variable.components < 2 || variable.components > 3 || variable.rows > 0 || variable.complex ||
        region.Points() == 1)
      continue;
    const std::string_view join = variable.components == 3 ? "JOIN($0, $1, $2)" : "JOIN($0, $1, 0 * $0)";
    attributes +=
        XdmfAttribute(variable.name, "Vector", Function(join, extents + " 3", fmt::to_string(fmt::join(items, ""))));
  }
  return fmt::format(R"(<Grid Name="step {}" GridType="Uniform"><Time Value="{}"/>{}{}</Grid>{})", step, time,
                     Mesh(region, extents), attributes, '\n');
}

}  // namespace nablacl::io
