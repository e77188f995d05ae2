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

FieldArrays FromCheckpoint(const io::CheckpointReader* checkpoint, const io::Path& path, const FieldSettings& field,
                           const Problem& problem, MemberPick& pick) {
  const io::CheckpointHeader& header = checkpoint->Header();
  if (!header.started) throw InputError(fmt::format("the run of {} stopped before it saved any fields", path.native()));
  CheckSameBox(header.grid, problem.GetGrid());
  const io::Variable kind = StoredKind(checkpoint->Names(), field.file->dataset.value_or(field.initial.name.text));
  const auto basis = header.identity.find("fields." + kind.name + ".basis");
  if (const std::string stored = basis == header.identity.end() ? "" : basis->second; stored != BasisText(field)) {
    throw InputError(
        fmt::format("the field's 'basis' must be that of the earlier run: {}", stored.empty() ? "not set" : stored));
  }
  std::optional<std::size_t> member;
  if (const auto members = header.identity.find("ensemble.members"); members != header.identity.end()) {
    const std::size_t first = std::stoull(members->second), count = checkpoint->Members(checkpoint->Names().front());
    member = pick.IndexAmong({std::from_range, std::views::iota(first, first + count)}, count);
  }
  return FromModes(kind, field, problem, header.grid, [&](const std::string& name, const ModeShare& share) {
    return checkpoint->Read(name, share, member);
  });
}

FieldArrays FromArrays(const FieldSettings& field, const Problem& problem, MemberPick& pick) {
  const Grid& grid = problem.GetGrid();
  FieldArrays arrays = ReadFieldArrays(field, grid, problem.Options().communicator, pick);
  bool fits = true;
  for (int axis = 0; axis < grid.Dimensions(); ++axis) fits = fits && arrays.grid.Points(axis) == grid.Points(axis);
  return fits ? std::move(arrays) : Resample(std::move(arrays), field, problem);
}

}  // namespace

std::int64_t DrawsBehind(const FieldFile& file, Slab turn) {
  std::int64_t draws = 0;
  for (const io::Path& path : MemberPick(file, turn).Paths()) {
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
  MemberPick pick(*field.file, {problem.Options().first_member, problem.Options().members});
  std::optional<FieldArrays> all;
  std::pair<io::Path, std::unique_ptr<io::CheckpointReader>> open;
  do {
    const std::vector<io::Path> paths = pick.Paths();
    const bool is_checkpoint = paths.size() == 1 && io::CheckpointReader::Recognizes(paths.front());
    if (is_checkpoint && open.first != paths.front())
      open = {paths.front(), OpenOnAllRanks(problem.Options().communicator, paths.front())};
    FieldArrays own = is_checkpoint ? FromCheckpoint(open.second.get(), open.first, field, problem, pick)
                                    : FromArrays(field, problem, pick);
    if (!all) {
      all = std::move(own);
      continue;
    }
    if (own.parts.size() != all->parts.size() || own.kind.complex != all->kind.complex)
      throw InputError(
          fmt::format("{} holds another kind of field than the first member's file", paths.front().native()));
    for (const auto& [part, more] : std::views::zip(all->parts, own.parts)) part.append_range(more);
  } while (pick.Next());
  return AsSamples(std::move(*all), problem);
}

Expr UnusedInitialValue(const FieldSettings& field, const Problem& problem,
                        const std::vector<std::string>& stored_names) {
  return Placeholder(StoredKind(stored_names, field.initial.name.text), problem);
}

}  // namespace nablacl::run
