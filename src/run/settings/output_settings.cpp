#include "run/settings/output_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <ranges>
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
  CheckDistinct(settings.diagnostics, {"t", "step", "dt", settings.ensemble ? "member" : "t"});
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

double CoordinateInBox(const Grid& grid, int axis, const Node& node, Constants& constants) {
  const double coordinate = constants.Number(node), share = (coordinate - grid.Origin(axis)) / grid.Length(axis);
  if (share < -1e-9 || share > 1 + 1e-9) {
    node.Refuse(fmt::format("{} = {} is outside the box, which spans {} to {}", AxisName(axis), coordinate,
                            grid.Origin(axis), grid.Origin(axis) + grid.Length(axis)));
  }
  return std::clamp(coordinate, grid.Origin(axis), grid.Origin(axis) + grid.Length(axis));
}

std::size_t NearestPoint(const Grid& grid, int axis, double coordinate) {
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
      region.held.at(axis) = NearestPoint(grid, axis, CoordinateInBox(grid, axis, *at, constants));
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

/// Each kind's key under `output`, and the keys of its own.
struct KindInfo {
  Kind kind;
  std::string key;
  std::vector<std::string> keys;
};

const std::vector<KindInfo>& Kinds() {
  static const std::vector<KindInfo> kinds = {
      {Kind::kSnapshots, "snapshots", {"slice", "precision", "points", "layout", "well"}},
      {Kind::kPictures, "pictures", {"slice", "range", "film", "member"}},
      {Kind::kSpectra, "spectra", {"along"}},
      {Kind::kCrossSpectra, "cross_spectra", {"along"}},
      {Kind::kProfiles, "profiles", {"along"}},
      {Kind::kProbes, "probes", {"at"}},
      {Kind::kHistograms, "histograms", {"range", "bins"}}};
  return kinds;
}

class SeriesReader {
 public:
  SeriesReader(Constants& constants, Settings& settings, std::optional<double> every)
      : constants_(constants), settings_(settings), grid_(settings.grid), every_(every) {
    if (settings.ensemble) names_.insert({"members", "turns"});
  }

  /// `node` is a flag, the values alone, the map of one series, or a list of such maps.
  void ReadAll(const Node* node, const KindInfo& kind) {
    if (!node || AsFlag(*node) == false) return;
    if (Items(*node).front()->IsMap()) {
      for (const Node* item : Items(*node)) Read(*node, item, item->Find("values"), kind);
    } else {
      Read(*node, nullptr, AsFlag(*node) ? nullptr : node, kind);
    }
  }

 private:
  void Read(const Node& group, const Node* node, const Node* values, const KindInfo& info) {
    const Kind kind = info.kind;
    std::vector<std::string> keys = {"name", "every", "values"};
    keys.append_range(info.keys);
    if (kind != Kind::kPictures) keys.insert(keys.end(), {"average", "from", "sample"});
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
    series.region = ReadRegion(section.Find("slice"), kind, constants_, CoarseGrid(section.Find("points")));
    ReadAxes(group, section.Find("along"), series);
    ReadValues(group, values, series);
    ReadAverage(section, series);
    if (kind == Kind::kProbes) ReadProbes(group, section.Find("at"), series);
    if (const Node* bins = section.Find("bins")) series.bins = constants_.Count(*bins);
    if (series.bins > kMostBins) section.Need("bins").Refuse(fmt::format("a histogram has at most {} bins", kMostBins));
    if (const Node* film = section.Find("film")) series.makes_film = Flag(*film);
    series.member = settings_.ensemble ? settings_.ensemble->only.first : 0;
    if (const Node* member = section.Find("member"); member && settings_.ensemble)
      series.member = constants_.Member(*member, settings_.ensemble->only);
    ReadLayout(section, series);
    settings_.output.push_back(std::move(series));
  }

  Grid CoarseGrid(const Node* node) const {
    if (!node) return grid_;
    std::vector<std::size_t> points;
    for (const Node* item : AxisItems(*node, grid_.Dimensions())) {
      const std::size_t most = grid_.Points(static_cast<int>(points.size()));
      if (points.emplace_back(constants_.Count(*item)) > most)
        item->Refuse(fmt::format("snapshots can be coarser than the grid, but that has only {} points here", most));
    }
    return At(node->key, 0, [&] { return grid_.WithPoints(points); });
  }

  void ReadValues(const Node& group, const Node* values, SeriesSettings& series) const {
    if (values && !values->IsNull()) {
      series.values = Formulas(values, series.kind == Kind::kCrossSpectra ? 2 : grid_.Dimensions());
    } else if (series.kind != Kind::kCrossSpectra) {
      for (const FieldSettings& field : settings_.fields) {
        if (!field.uniform || series.kind == Kind::kSnapshots)
          series.values.push_back({field.initial.name, {field.initial.name}});
      }
    }
    if (series.values.empty()) group.Refuse("there is nothing to write; give 'values'");
    for (const Formula& value : series.values) {
      if (series.kind == Kind::kCrossSpectra && (value.parts.size() != 2 || value.columns > 0))
        throw SourceError(value.name, 0, "a cross-spectrum is a named pair, as in {transfer: [u, -advect(u, u)]}");
      CheckPlainName(value.name, "; name an expression as in {omega: curl(u)}");
    }
    std::set<std::string> coordinates = {"x", "y", "z", "t", "k", "step"};
    if (series.kind > Kind::kSpectra || !series.along.empty()) coordinates.insert({"kx", "ky", "kz", "bin", "probe"});
    if (settings_.ensemble) coordinates.insert({"member", "members"});
    for (const ParameterSettings& parameter : settings_.parameters) {
      if (!parameter.of_members.empty()) coordinates.insert(parameter.name.text);
    }
    CheckDistinct(series.values, coordinates);
  }

  void ReadAverage(const Section& section, SeriesSettings& series) const {
    const Node* const average = section.Find("average");
    for (const Node* item : average ? Items(*average) : std::vector<const Node*>()) {
      if (Choice(*item, {"time", "members"}) == "time") {
        series.average_from = 0;
      } else {
        series.averages_members = settings_.ensemble.has_value();
      }
    }
    for (const char* key : {"from", "sample"}) {
      if (section.Find(key) && !series.average_from)
        section.Need(key).Refuse(fmt::format("'{}' is only for 'average: time'", key));
    }
    if (const Node* from = section.Find("from")) series.average_from = constants_.Number(*from);
    series.sample_every = constants_.Interval(section.Find("sample"), settings_.End());
    if (average && series.kind == Kind::kHistograms && !series.range)
      average->Refuse("histograms can be averaged only if their bins stay the same; give a 'range'");
  }

  void ReadAxes(const Node& group, const Node* along, SeriesSettings& series) const {
    std::vector<std::string> names = {"x", "y", "z"};
    names.resize(grid_.Dimensions());
    for (const Node* item : along ? Items(*along) : std::vector<const Node*>()) {
      if (const int axis = Choice(*item, names)[0] - 'x'; !std::ranges::contains(series.along, axis))
        series.along.push_back(axis);
    }
    if (series.kind == Kind::kProfiles && !along) series.along = {grid_.Dimensions() - 1};
    if (series.kind != Kind::kSpectra && series.kind != Kind::kCrossSpectra) return;
    if (series.along.size() > 1) along->Refuse("a spectrum runs along one axis or, without 'along', over shells");
    if (grid_.IsChebyshev(0)) group.Refuse("spectra run along the walls, and a line has no such axis");
    if (along && grid_.IsChebyshev(series.along[0])) along->Refuse("spectra run along the walls, not across them");
  }

  /// A list of points, or a single one. On a line a point is a number.
  void ReadProbes(const Node& group, const Node* at, SeriesSettings& series) const {
    if (!at) group.Refuse("probes need their places, as in 'at: [[0, 0], [1, 2]]'");
    const bool is_single = grid_.Dimensions() > 1 && !Items(*at).front()->IsList();
    for (const Node* point : is_single ? std::vector{at} : Items(*at)) {
      if (std::ssize(Items(*point)) != grid_.Dimensions())
        point->Refuse(
            fmt::format("a probe needs {} coordinates on this grid, not {}", grid_.Dimensions(), Items(*point).size()));
      std::array<double, 3>& place = series.probes.emplace_back();
      for (int axis = 0; axis < grid_.Dimensions(); ++axis)
        place.at(axis) = CoordinateInBox(grid_, axis, *Items(*point)[axis], constants_);
    }
    if (series.probes.size() > kMostProbes) at->Refuse(fmt::format("a series has at most {} probes", kMostProbes));
  }

  void ReadLayout(const Section& section, SeriesSettings& series) const {
    using enum SeriesSettings::Layout;
    const Node* const layout = section.Find("layout");
    if (layout) series.layout = Choice(*layout, {"files", "one_file"}) == "files" ? kFiles : kOneFile;
    if (const Node* well = section.Find("well")) series.exports_well = Flag(*well);
    if (!settings_.ensemble && !series.average_from && !series.exports_well) return;
    if (series.layout == kFiles)
      layout->Refuse("ensembles, averages and The Well's layout need the series in one file");
    series.layout = kOneFile;
  }

  static constexpr std::size_t kMostBins = SeriesSettings::kMostBins, kMostProbes = SeriesSettings::kMostProbes;

  Constants& constants_;
  Settings& settings_;
  const Grid& grid_;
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
  const std::vector kinds(std::from_range, Kinds() | std::views::transform(&KindInfo::key));
  std::vector keys = kinds;
  keys.emplace_back("every");
  const Section output(top.Find("output"), "output", keys);
  SeriesReader reader(constants, settings, constants.Interval(output.Find("every"), settings.End()));
  for (const KindInfo& kind : Kinds()) reader.ReadAll(output.Find(kind.key), kind);
  if (output.Find("every") && std::ranges::none_of(kinds, [&](const std::string& key) { return output.Find(key); }))
    top.Need("output").Refuse(fmt::format("say what to write: {}", fmt::join(kinds, ", ")));
  settings.checkpoint = ReadCheckpoint(top.Find("checkpoint"), constants, settings.End());
}

}  // namespace nablacl::run
