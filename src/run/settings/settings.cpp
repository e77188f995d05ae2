#include "nablacl/run/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <array>
#include "expr/language/spelling.hpp"
#include "expr/language/syntax.hpp"
#include "nablacl/core/text.hpp"
#include "nablacl/io/provenance.hpp"
#include "nablacl/solve/stepping.hpp"
#include "run/settings/ensemble_settings.hpp"
#include "run/settings/output_settings.hpp"

namespace nablacl {
namespace run {
namespace {

Basis BasisOf(const Node& node) { return io::BasisNamed(Choice(node, {"fourier", "sine", "cosine", "chebyshev"})); }

std::optional<double> ReadDealiasDegree(const Node& node, Constants& constants) {
  const std::string word = Lowercase(Text(node).text);
  if (word == "auto" || AsFlag(node) == true) return std::nullopt;
  if (word == "none" || AsFlag(node) == false) return 1;
  const double kept = constants.Number(node);
  if (kept <= 0 || kept > 1)
    node.Refuse("'dealias' is auto, none, shifts, or the share of the modes to keep, such as 2/3");
  const double degree = 2 / kept - 1;
  return std::abs(degree - std::round(degree)) < 1e-9 ? std::round(degree) : degree;
}

void ReadKeptModes(const Section& grid, Constants& constants, Settings& settings) {
  const Node *dealias = grid.Find("dealias"), *truncation = grid.Find("truncation");
  const bool is_sphere = truncation != nullptr && Choice(*truncation, {"box", "sphere"}) == "sphere";
  if (dealias != nullptr && dealias->IsList()) {
    if (is_sphere) truncation->Refuse("a sphere of modes needs the same dealiasing along all axes");
    for (const Node* item : AxisItems(*dealias, settings.grid.Dimensions())) {
      if (Lowercase(Text(*item).text) == "shifts")
        item->Refuse("phase shifts act on all axes; write 'dealias: shifts'");
      settings.dealias_by_axis.push_back(ReadDealiasDegree(*item, constants));
    }
    return;
  }
  if (dealias != nullptr && Lowercase(Text(*dealias).text) == "shifts") {
    if (truncation != nullptr && !is_sphere) truncation->Refuse("phase shifts keep a sphere of modes, not a box");
    settings.truncation = Truncation::kSphereWithShifts;
    return;
  }
  if (dealias != nullptr) settings.dealias_degree = ReadDealiasDegree(*dealias, constants);
  if (is_sphere) settings.truncation = Truncation::kSphere;
}

/// In `points: 64×64` or `length: 4×1`, the sign stands between axes. In 2×π or 2×10³ it cannot.
void RefuseTimesBetweenAxes(const Node& node) {
  const std::size_t sign = node.value.text.find("×");
  if (sign == std::string::npos) return;
  std::string rest = expr::PlainSpelling(node.value.text.substr(sign));
  std::erase(rest, ' ');
  if (rest == "*π" || rest == "*pi" || rest.starts_with("*10^")) return;
  throw SourceError(node.value, sign, "write [a, b] for two axes, or * for a product");
}

void ReadGrid(const Node& node, Constants& constants, Settings& settings) {
  const Section section(&node, "grid", {"points", "length", "origin", "basis", "dealias", "truncation"});
  RefuseTimesBetweenAxes(section.Need("points"));
  std::vector<std::size_t> points;
  for (const Node* item : Items(section.Need("points"))) points.push_back(constants.Count(*item));
  const int axes = static_cast<int>(points.size());
  if (axes > 3) section.Need("points").Refuse(fmt::format("a grid has 1 to 3 axes, not {}", axes));

  if (axes > 1) RefuseTimesBetweenAxes(section.Need("length"));
  std::vector<double> length, origin(axes);
  std::vector<Basis> basis(axes, Basis::kFourier);
  for (const Node* item : AxisItems(section.Need("length"), axes)) length.push_back(*constants.Positive(item));
  if (const Node* given = section.Find("origin")) {
    std::ranges::transform(AxisItems(*given, axes), origin.begin(), [&](auto item) { return constants.Number(*item); });
  }
  if (const Node* given = section.Find("basis")) {
    std::ranges::transform(AxisItems(*given, axes), basis.begin(), [](auto item) { return BasisOf(*item); });
  }
  settings.grid = At(node.key, 0, [&] { return Grid(points, length, origin, basis); });
  ReadKeptModes(section, constants, settings);
}

/// One word stands for all axes with walls.
std::vector<Basis> ReadAxisBases(const Node& node, const Grid& grid) {
  std::vector<Basis> bases;
  for (const Node* item : AxisItems(node, grid.Dimensions())) {
    const Basis basis = BasisOf(*item);
    const Basis own = grid.BasisOf(static_cast<int>(bases.size()));
    bases.push_back(node.IsList() || own == Basis::kSine || own == Basis::kCosine ? basis : own);
  }
  if (node.IsScalar() && std::ranges::count(bases, BasisOf(node)) == 0) {
    node.Refuse("no axis of the grid can take this basis; walls are set by grid.basis");
  }
  return bases;
}

FieldFile ReadFieldFile(const Section& section, Constants& constants) {
  const Node& paths = section.Need("file");
  if (section.Find("initial")) paths.Refuse("a field starts from 'initial' or from 'file', not from both");
  FieldFile file{.place = paths.IsList() ? paths.key : paths.value};
  for (const Node* item : Items(paths)) file.paths.emplace_back(Text(*item).text);
  if (const Node* dataset = section.Find("dataset")) file.dataset = Text(*dataset).text;
  if (const Node* axes = section.Find("axes")) {
    for (const Node* item : Items(*axes))
      file.axes.push_back(Choice(*item, {"x", "y", "z", "t", "component", "member"}));
  }
  if (const Node* resample = section.Find("resample")) file.resample = Flag(*resample);
  if (const Node* time = section.Find("time")) file.time = constants.Number(*time);
  if (const Node* member = section.Find("member"))
    file.member = constants.Member(*member, {0, ProblemOptions::kMostMembers});
  return file;
}

FieldSettings ReadField(const Node& node, Constants& constants, const Grid& grid) {
  if (!node.IsMap()) return {FormulaOf(node, grid.Dimensions())};
  const Section section(
      &node, "fields." + node.key.text,
      {"initial", "complex", "uniform", "basis", "file", "dataset", "axes", "resample", "time", "member"});
  FieldSettings field;
  if (std::ranges::any_of(std::array{"file", "dataset", "axes", "resample", "time", "member"},
                          [&](const char* key) { return section.Find(key) != nullptr; })) {
    field.file = ReadFieldFile(section, constants);
  } else {
    field.initial = FormulaOf(section.Need("initial"), grid.Dimensions());
  }
  field.initial.name = node.key;
  if (const Node* complex = section.Find("complex")) field.complex = Flag(*complex);
  if (const Node* uniform = section.Find("uniform")) field.uniform = Flag(*uniform);
  if (const Node* basis = section.Find("basis")) {
    const bool by_component = Items(*basis).front()->IsList();
    for (const Node* item : by_component ? Items(*basis) : std::vector{basis}) {
      field.basis.push_back(ReadAxisBases(*item, grid));
    }
  }
  return field;
}

TimeSettings ReadTime(const Node& node, Constants& constants, const Grid& grid) {
  const Section section(&node, "time", {"stepper", "step", "cfl", "tolerance", "velocity", "coupling", "end"});
  TimeSettings time{.stepper = StepperNames(grid).front(),
                    .step = constants.Positive(section.Find("step")),
                    .cfl = constants.Positive(section.Find("cfl")),
                    .tolerance = constants.Positive(section.Find("tolerance")),
                    .end = constants.Number(section.Need("end"))};
  if (const Node* stepper = section.Find("stepper")) time.stepper = Choice(*stepper, StepperNames(grid));
  if (const Node* coupling = section.Find("coupling"))
    time.exact_coupling = Choice(*coupling, {"exact", "explicit"}) == "exact";
  if (const Node* velocity = section.Find("velocity")) {
    if (!time.cfl) velocity->Refuse("'velocity' is only for 'cfl', which is not set");
    time.velocity = FormulaOf(*velocity, grid.Dimensions());
  }
  if (time.end < 0) section.Need("end").Refuse("'end' cannot be negative");
  if (!time.step && !time.cfl && !time.tolerance) node.Refuse("time needs 'step', 'cfl' or 'tolerance'");
  return time;
}

std::vector<ConditionSettings> ReadWalls(const Node& node, const Grid& grid) {
  if (!grid.HasChebyshevAxis())
    node.Refuse(
        "'walls' needs a grid whose last axis has the basis chebyshev; along sine and cosine walls, a flow slips "
        "freely");
  const Section section(&node, "walls", {"lower", "upper", "flux"});
  std::vector<ConditionSettings> conditions;
  for (const auto& [key, wall] : {std::pair("lower", Wall::kLower), {"upper", Wall::kUpper}, {"flux", Wall::kFlux}}) {
    const Node* list = section.Find(key);
    if (!list || (list->IsList() && list->children.empty())) continue;
    for (const Node* item : Items(*list)) conditions.push_back({wall, Text(*item)});
  }
  return conditions;
}

/// Paths in the file start from its folder, and those on the command line from the current one.
void MakePathsAbsolute(Node& root, const io::Path& file) {
  const auto anchor = [&](Node& path) {
    if (!path.IsScalar()) return;
    const std::string absolute =
        std::filesystem::current_path() / (IsOverride(path) ? "" : file.parent_path()) / path.value.text;
    path.value.verbatim = absolute == path.value.text;
    path.value.text = absolute;
  };
  Node* const fields = root.Find("fields");
  if (!fields) return;
  for (Node& field : fields->children) {
    Node* const paths = field.Find("file");
    if (!paths) continue;
    anchor(*paths);
    std::ranges::for_each(paths->children, anchor);
  }
}

/// Gives the names that expressions use their plain spelling, so that all that follows can compare them as they are.
void RespellNames(Node& root) {
  Node* const ensemble = root.Find("ensemble");
  for (Node* const entries :
       {root.Find("parameters"), root.Find("fields"), root.Find("definitions"), root.Find("equations"),
        ensemble ? ensemble->Find("lists") : nullptr, ensemble ? ensemble->Find("product") : nullptr}) {
    if (!entries) continue;
    for (Node& entry : entries->children) {
      const std::string plain = expr::PlainSpelling(entry.key.text);
      if (expr::IsIdentifier(plain)) entry.key.text = plain;
    }
  }
}

void CollectNames(const Node& node, std::set<std::string>& names) {
  expr::AddNamesIn(node.value.text, names);
  for (const Node& child : node.children) CollectNames(child, names);
}

/// A mistyped `--set parameters.mu=1` would otherwise run with the old value of nu.
void RefuseUnusedAdditions(const Node& root) {
  std::set<std::string> used;
  CollectNames(root, used);
  for (const char* group : {"parameters", "definitions"}) {
    const std::vector<const Node*> entries = Entries(root.Find(group));
    std::vector<std::string> known;
    for (const Node* entry : entries) {
      if (used.contains(entry->key.text) || !entry->added) known.push_back(entry->key.text);
    }
    for (const Node* entry : entries) {
      const std::string& name = entry->key.text;
      if (!entry->added || used.contains(name)) continue;
      throw SourceError(entry->key, 0, fmt::format("nothing uses '{}'; {}", name, SuggestName(name, known)));
    }
  }
}

/// A mistyped name in a sweep would otherwise give equal members.
void RefuseUnusedLists(const Node& root, const std::vector<ParameterSettings>& listed) {
  std::set<std::string> used;
  CollectNames(root, used);
  for (const ParameterSettings& parameter : listed) {
    if (!used.contains(parameter.name.text))
      throw SourceError(parameter.name, 0, fmt::format("nothing uses '{}'", parameter.name.text));
  }
}

std::string Resolved(Node root, const Settings& settings) {
  const auto set = [](Node& entry, std::string_view text) {
    entry.kind = Node::Kind::kScalar;
    entry.value.text = text;
  };
  set(root.Entry("device"), settings.device);
  set(root.Entry("precision"), NameOf(settings.precision));
  set(root.Entry("engine"), NameOf(settings.engine));
  if (settings.time) set(root.Entry("time").Entry("stepper"), settings.time->stepper);
  return EmitYaml(root);
}

void ReadProblem(const Section& top, Constants& constants, Settings& settings) {
  settings.parameters = constants.Parameters();
  ReadGrid(top.Need("grid"), constants, settings);
  const int axes = settings.grid.Dimensions();
  for (const Node* entry : Entries(top.Find("fields")))
    settings.fields.push_back(ReadField(*entry, constants, settings.grid));
  for (const Node* entry : Entries(top.Find("definitions"))) settings.definitions.push_back(FormulaOf(*entry, axes));
  for (const Node* entry : Entries(top.Find("equations"))) settings.equations.push_back(FormulaOf(*entry, axes));
  if (const Node* time = top.Find("time")) settings.time = ReadTime(*time, constants, settings.grid);
  if (const Node* walls = top.Find("walls")) settings.walls = ReadWalls(*walls, settings.grid);
  if (!settings.equations.empty() && !settings.time) top.Need("equations").Refuse("equations need a 'time' section");
  if (settings.equations.empty() && settings.time) top.Need("time").Refuse("'time' needs 'equations'");
}

Settings ReadSettings(Node root, const io::Path& file) {
  const std::vector<std::string> keys = {"device",      "precision", "engine",      "tune",      "grid",
                                         "parameters",  "fields",    "definitions", "equations", "time",
                                         "diagnostics", "output",    "checkpoint",  "walls",     "ensemble"};
  std::erase_if(root.children, [&](const Node& entry) {
    return entry.key.text.starts_with("x-") || (entry.is_template && std::ranges::count(keys, entry.key.text) == 0);
  });
  MakePathsAbsolute(root, file);
  RespellNames(root);
  const Section top(&root, "the run file", keys);
  RefuseUnusedAdditions(root);

  Settings settings{.file = file};
  for (const Node& entry : root.children) settings.places[entry.key.text] = entry.IsScalar() ? entry.value : entry.key;
  if (const Node* device = top.Find("device")) settings.device = Text(*device).text;
  if (const Node* precision = top.Find("precision")) settings.precision = PrecisionOf(*precision);
  if (const Node* engine = top.Find("engine")) {
    const std::string name = Choice(*engine, {"auto", "fused", "library"});
    settings.engine = name == "fused" ? Engine::kFused : name == "library" ? Engine::kLibrary : Engine::kAuto;
  }
  if (const Node* tune = top.Find("tune")) settings.tune = Flag(*tune);
  const std::vector<ParameterSettings> listed = ReadEnsemble(top, settings);
  RefuseUnusedLists(root, listed);
  Constants constants(top.Find("parameters"), settings.Turn(), listed);
  ReadProblem(top, constants, settings);
  ReadOutputSettings(top, constants, settings);
  settings.resolved = Resolved(root, settings);
  return settings;
}

}  // namespace
}  // namespace run

Settings ParseSettings(std::string_view text, const io::Path& file, const std::vector<std::string>& overrides) {
  run::Node root = run::ParseYaml(std::string(text), file);
  if (root.IsNull())
    throw InputError(file.string() + ": the run file is empty; `nablacl init` writes one to start from");
  if (!root.IsMap()) root.Refuse("a run file is a map, with keys such as 'grid:' and 'fields:'");
  for (const std::string& assignment : overrides) run::ApplyOverride(root, assignment);
  return run::ReadSettings(std::move(root), file);
}

Settings LoadSettings(const io::Path& file, const std::vector<std::string>& overrides) {
  return ParseSettings(io::ReadFile(file, run::kLargestRunFile), file, overrides);
}

}  // namespace nablacl
