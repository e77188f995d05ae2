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

/// Always three-dimensional, so that a slice lies where it was cut. XDMF lists z, y, x.
std::string Mesh(const Region& region, std::string_view extents) {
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

std::string Attribute(std::string_view name, std::string_view type, std::string_view item) {
  return fmt::format(R"(<Attribute Name="{}" AttributeType="{}" Center="Node">{}</Attribute>)", Escaped(name), type,
                     item);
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
      items.push_back(
          fmt::format(R"(<DataItem Dimensions="{}" NumberType="Float" Precision="{}" Format="HDF">{}:/{}</DataItem>)",
                      extents, BytesOf(layout.precision), Escaped(file), Escaped(dataset)));
      attributes += Attribute(dataset, "Scalar", items.back());
    }
    if (variable.components < 2 || variable.complex) continue;
    const std::string joined = fmt::format(
        R"xml(<DataItem ItemType="Function" Function="JOIN($0, $1, {})" Dimensions="{} 3">{}</DataItem>)xml",
        variable.components == 3 ? "$2" : "0 * $0", extents, fmt::join(items, ""));
    attributes += Attribute(variable.name, "Vector", joined);
  }
  return fmt::format(R"(<Grid Name="step {}" GridType="Uniform"><Time Value="{}"/>{}{}</Grid>{})", step, time,
                     Mesh(region, extents), attributes, '\n');
}

}  // namespace nablacl::io
