#include "run/initial/field_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <ranges>
#include "nablacl/core/text.hpp"
#include "nablacl/io/checkpoint.hpp"
#include "nablacl/solve/simulation.hpp"
#include "run/folder.hpp"
#include "run/gather.hpp"
#include "run/initial/field_arrays.hpp"
#include "run/model.hpp"
#include "run/modes.hpp"
#include "run/settings/identity.hpp"

namespace nablacl::run {
namespace {

using ModeSource = std::function<Spectrum(const std::string& stored_name, const ModeShare& share)>;

ProblemOptions LinearOptions(const Problem& like) {
  return {.precision = like.Options().precision, .communicator = like.Options().communicator};
}

/// The inverse of RealParts.
Expr Assemble(const io::Variable& kind, const std::function<Expr(std::size_t part)>& part) {
  std::vector<Expr> components;
  for (std::size_t index = 0; index < kind.Datasets().size(); ++index) {
    components.push_back(part(index));
    if (kind.complex) components.back() = components.back() + std::complex(0.0, 1.0) * part(++index);
  }
  std::vector<Expr> all, rows;
  for (const int index : kind.StoredIndices()) all.push_back(components[index]);
  if (kind.components == 0) return all.front();
  for (const auto row : std::views::chunk(all, kind.components)) rows.push_back(Vector({row.begin(), row.end()}));
  return kind.rows == 0 ? rows.front() : Vector(rows);
}

/// A value that is about to be replaced. It is not 0, which other initial values might divide by, and it is symmetric
/// only if the kind is.
Expr Placeholder(const io::Variable& kind, const Problem& problem) {
  return Assemble(kind, [&](std::size_t part) { return static_cast<double>(part + 1) * AnyParity(problem.X()); });
}

/// A uniform field is a cosine series.
std::vector<std::vector<Basis>> BasisOf(const FieldSettings& field, const Problem& problem) {
  if (!field.uniform) return field.basis;
  std::vector<Basis> bases;
  for (int axis = 0; axis < problem.GetGrid().Dimensions(); ++axis)
    bases.push_back(problem.GetGrid().BasisOf(axis) == Basis::kSine ? Basis::kCosine : problem.GetGrid().BasisOf(axis));
  return {bases};
}

Expr AsSamples(FieldArrays arrays, Problem& problem) {
  return Assemble(arrays.kind, [&](std::size_t part) { return problem.Samples(std::move(arrays.parts[part])); });
}

/// Interpolates spectrally. A problem of that one field and no equation keeps all modes, and knows the walls.
FieldArrays FromModes(const io::Variable& kind, const FieldSettings& field, const Problem& like, const Grid& from,
                      const ModeSource& read) {
  Problem problem(like.Backend(), like.GetGrid(), LinearOptions(like));
  const Expr value = problem.Field(kind.name, Placeholder(kind, problem), {kind.complex, BasisOf(field, problem)});
  Simulation simulation(problem);
  simulation.Restore(
      {}, [&](const std::string& name) { return Regrid(read(name, simulation.OwnModes()), from, problem.GetGrid()); });
  FieldArrays arrays{problem.GetGrid(), kind};
  for (const Expr& part : RealParts(value, kind)) arrays.parts.push_back(simulation.Read(part));
  return arrays;
}

FieldArrays Resample(FieldArrays arrays, const FieldSettings& field, const Problem& like) {
  arrays.kind.name = field.initial.name.text;
  const io::Variable kind = arrays.kind;
  Problem problem(like.Backend(), arrays.grid, LinearOptions(like));
  problem.Field(kind.name, AsSamples(std::move(arrays), problem), {kind.complex, BasisOf(field, problem)});
  Simulation source(problem);
  return FromModes(kind, field, like, problem.GetGrid(),
                   [&](const std::string& name, const ModeShare&) { return source.ReadStored(name); });
}

io::Variable StoredKind(const std::vector<std::string>& names, const std::string& name) {
  std::optional<io::Variable> kind = KindAmong(names, name);
  if (!kind) throw InputError(fmt::format("the checkpoint has no field '{}'; {}", name, SuggestName(name, names)));
  kind->complex = std::ranges::count(names, "conj(" + kind->Datasets().front() + ")") > 0;
  return *kind;
}

FieldArrays FromCheckpoint(const io::Path& path, const FieldSettings& field, const Problem& problem) {
  const auto checkpoint = OpenOnAllRanks(problem.Options().communicator, path);
  const io::CheckpointHeader& header = checkpoint->Header();
  if (!header.started) throw InputError(fmt::format("the run of {} stopped before it saved any fields", path.native()));
  CheckSameBox(header.grid, problem.GetGrid());
  const io::Variable kind = StoredKind(checkpoint->Names(), field.file->dataset.value_or(field.initial.name.text));
  const auto basis = header.identity.find("fields." + kind.name + ".basis");
  if (const std::string stored = basis == header.identity.end() ? "" : basis->second; stored != BasisText(field)) {
    throw InputError(
        fmt::format("the field's 'basis' must be that of the earlier run: {}", stored.empty() ? "not set" : stored));
  }
  return FromModes(kind, field, problem, header.grid,
                   [&](const std::string& name, const ModeShare& share) { return checkpoint->Read(name, share); });
}

/// A run's folder stands for its checkpoint.
std::vector<io::Path> FilesOf(const FieldFile& file) {
  std::vector<io::Path> paths = file.paths;
  for (io::Path& path : paths) {
    if (std::filesystem::is_directory(path)) path /= kCheckpointFile;
    if (!std::filesystem::is_regular_file(path)) throw InputError(fmt::format("there is no file {}", path.native()));
  }
  return paths;
}

}  // namespace

std::int64_t DrawsBehind(const FieldFile& file) {
  std::int64_t draws = 0;
  for (const io::Path& path : FilesOf(file)) {
    if (io::CheckpointReader::Recognizes(path)) {
      const io::CheckpointHeader header = io::CheckpointReader(path, false).Header();
      draws = std::max(draws, header.provenance.first_draw + header.clock.steps);
    } else if (const std::optional<io::SnapshotStamp> stamp = io::ReadSnapshotStamp(path)) {
      draws = std::max(draws, stamp->first_draw + stamp->step);
    }
  }
  return draws;
}

Expr LoadInitialValue(const FieldSettings& field, Problem& problem) {
  const std::vector<io::Path> paths = FilesOf(*field.file);
  if (paths.size() == 1 && io::CheckpointReader::Recognizes(paths.front())) {
    return AsSamples(FromCheckpoint(paths.front(), field, problem), problem);
  }
  const Grid& grid = problem.GetGrid();
  FieldArrays arrays = ReadFieldArrays(field, grid, problem.Options().communicator);
  bool fits = true;
  for (int axis = 0; axis < grid.Dimensions(); ++axis) fits = fits && arrays.grid.Points(axis) == grid.Points(axis);
  return AsSamples(fits ? std::move(arrays) : Resample(std::move(arrays), field, problem), problem);
}

Expr UnusedInitialValue(const FieldSettings& field, const Problem& problem,
                        const std::vector<std::string>& stored_names) {
  return Placeholder(StoredKind(stored_names, field.initial.name.text), problem);
}

}  // namespace nablacl::run
