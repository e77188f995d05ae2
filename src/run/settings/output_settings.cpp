#include "run/settings/output_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "expr/language/spelling.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::run {
namespace {

using Kind = SeriesSettings::Kind;

/// Such a name is safe as a file name, in HDF5 and in XML.
void CheckPlainName(const SourceText& name, std::string_view advice) {
  constexpr std::size_t kLongestName = 100;
  const auto refuse = [&](std::size_t offset, const std::string& fault) {
    throw SourceError(
        name, offset,
        fmt::format("a name here has up to {} letters, digits, _, - and .{}{}", kLongestName, fault, advice));
  };
  if (name.text.empty() || Characters(name.text).size() > kLongestName) refuse(0, "");
  for (const std::string_view character : Characters(name.text)) {
    const std::size_t offset = character.data() - name.text.data();
    const std::string plain = expr::PlainSpelling(character);
    const bool joins = offset > 0 && (character == "." || character == "-");
    if (!joins && (plain.empty() || !std::ranges::all_of(Characters(plain), expr::IsNameCharacter))) {
      refuse(offset, ", not " + expr::NameOfCharacter(character));
    }
  }
}

void CheckDistinct(const std::vector<Formula>& values, const std::set<std::string>& reserved) {
  std::set<std::string> taken = reserved;
  for (const Formula& value : values) {
    if (taken.insert(value.name.text).second) continue;
    throw SourceError(value.name, 0,
                      fmt::format("the output already has a '{}'; choose another name", value.name.text));
  }
}

void ReadDiagnostics(const Node* node, Constants& constants, Settings& settings) {
  const Section section(node, "diagnostics", {"every", "values"});
  settings.diagnostics_every = constants.Interval(section.Find("every"), settings.End());
  settings.diagnostics = Formulas(section.Find("values"), settings.grid.Dimensions());
  CheckDistinct(settings.diagnostics, {"t", "step", "dt"});
  for (const Formula& value : settings.diagnostics) {
    const std::string& name = value.name.text;
    // A spreadsheet would run a column name that starts like a formula.
    const std::size_t first = name.find_first_not_of(' ');
    if (first == std::string::npos || name.find_first_of("=+-@") == first ||
        std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
      throw SourceError(value.name, 0, "a column name is one line that does not start with =, +, - or @");
    }
  }
}

/// The grid point nearest to a coordinate in the box.
std::size_t NearestPoint(const Grid& grid, int axis, const Node& node, double coordinate) {
  const double share = (coordinate - grid.Origin(axis)) / grid.Length(axis);
  if (share < -1e-9 || share > 1 + 1e-9) {
    node.Refuse(fmt::format("{} = {} is outside the box, which spans {} to {}", AxisName(axis), coordinate,
                            grid.Origin(axis), grid.Origin(axis) + grid.Length(axis)));
  }
  const auto index = static_cast<std::size_t>(std::max(0.0, std::round(grid.IndexAt(axis, coordinate))));
  return grid.HasWalls(axis) ? std::min(index, grid.Points(axis) - 1) : index % grid.Points(axis);
}

io::Region ReadRegion(const Node* node, Kind kind, Constants& constants, const Grid& grid) {
  std::vector<std::string> axes = {"x", "y", "z"};
  axes.resize(grid.Dimensions());
  const Section section(node, "slice", axes);
  io::Region region{grid};
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    if (const Node* at = section.Find(axes[axis]))
      region.held.at(axis) = NearestPoint(grid, axis, *at, constants.Number(*at));
  }
  if (region.FreeAxes().empty()) node->Refuse("a slice must leave at least one axis free");
  if (kind == Kind::kPictures && region.FreeAxes().size() == 3) region.held[2] = grid.Points(2) / 2;
  return region;
}

io::ValueRange ReadRange(const Node& node, Constants& constants) {
  const std::vector<const Node*> ends = Items(node);
  const io::ValueRange range = {constants.Number(*ends.front()), constants.Number(*ends.back())};
  if (ends.size() != 2 || range[0] >= range[1]) node.Refuse("write the range as [lowest, highest]");
  return range;
}

class SeriesReader {
 public:
  SeriesReader(Constants& constants, Settings& settings, std::optional<double> every)
      : constants_(constants), settings_(settings), every_(every) {}

  /// `node` is a flag, the values alone, the map of one series, or a list of such maps.
  void ReadAll(const Node* node, Kind kind) {
    if (!node || AsFlag(*node) == false) return;
    if (Items(*node).front()->IsMap()) {
      for (const Node* item : Items(*node)) Read(*node, item, item->Find("values"), kind);
    } else {
      Read(*node, nullptr, AsFlag(*node) ? nullptr : node, kind);
    }
  }

 private:
  void Read(const Node& group, const Node* node, const Node* values, Kind kind) {
    if (kind == Kind::kSpectra && settings_.grid.IsChebyshev(0))
      group.Refuse("spectra run along the walls, and a line has no such axis");
    std::vector<std::string> keys = {"name", "every", "values"};
    if (kind != Kind::kSpectra) keys.insert(keys.end(), {"slice", kind == Kind::kPictures ? "range" : "precision"});
    const Section section(node, "output." + group.key.text, keys);

    const SourceText& name = section.Find("name") ? Text(section.Need("name")) : group.key;
    CheckPlainName(name, "");
    // Up to the first dot, since the series adds its own endings.
    if (!names_.insert(Lowercase(name.text.substr(0, name.text.find('.')))).second) {
      throw SourceError(name, 0, fmt::format("'{}' is taken; give each series its own 'name'", name.text));
    }
    SeriesSettings series{.kind = kind, .name = name.text, .every = every_, .precision = settings_.precision};
    if (const Node* every = section.Find("every")) series.every = constants_.Interval(every, settings_.End());
    if (const Node* precision = section.Find("precision")) series.precision = PrecisionOf(*precision);
    if (const Node* range = section.Find("range")) series.range = ReadRange(*range, constants_);
    series.region = ReadRegion(section.Find("slice"), kind, constants_, settings_.grid);

    if (values && !values->IsNull()) {
      series.values = Formulas(values, settings_.grid.Dimensions());
    } else {
      for (const FieldSettings& field : settings_.fields) {
        if (!field.uniform || kind == Kind::kSnapshots)
          series.values.push_back({field.initial.name, {field.initial.name}});
      }
    }
    if (series.values.empty()) group.Refuse("there is nothing to write; give 'values'");
    for (const Formula& value : series.values)
      CheckPlainName(value.name, "; name an expression as in {omega: curl(u)}");
    CheckDistinct(series.values, {"x", "y", "z", "t", "k", "step"});
    settings_.output.push_back(std::move(series));
  }

  Constants& constants_;
  Settings& settings_;
  std::optional<double> every_;
  std::set<std::string> names_ = {"diagnostics", "checkpoint", "settings"};
};

CheckpointSettings ReadCheckpoint(const Node* node, Constants& constants, double end) {
  CheckpointSettings checkpoint;
  if (node && AsFlag(*node)) return {.enabled = Flag(*node)};
  const Section section(node, "checkpoint", {"every", "wall_every", "wall_limit"});
  checkpoint.every = constants.Interval(section.Find("every"), end);
  checkpoint.wall_every = constants.Duration(section.Find("wall_every")).value_or(checkpoint.wall_every);
  checkpoint.wall_limit = constants.Duration(section.Find("wall_limit"));
  return checkpoint;
}

}  // namespace

void ReadOutputSettings(const Section& top, Constants& constants, Settings& settings) {
  ReadDiagnostics(top.Find("diagnostics"), constants, settings);
  const Section output(top.Find("output"), "output", {"every", "snapshots", "pictures", "spectra"});
  SeriesReader reader(constants, settings, constants.Interval(output.Find("every"), settings.End()));
  reader.ReadAll(output.Find("snapshots"), Kind::kSnapshots);
  reader.ReadAll(output.Find("pictures"), Kind::kPictures);
  reader.ReadAll(output.Find("spectra"), Kind::kSpectra);
  if (output.Find("every") && !output.Find("snapshots") && !output.Find("pictures") && !output.Find("spectra")) {
    top.Need("output").Refuse("say what to write: 'snapshots', 'pictures' or 'spectra'");
  }
  settings.checkpoint = ReadCheckpoint(top.Find("checkpoint"), constants, settings.End());
}

}  // namespace nablacl::run
