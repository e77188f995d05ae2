#include "spectral/runtime/state_modes.hpp"

#include <algorithm>
#include <numeric>

#include "spectral/emit/kernel_source.hpp"

namespace nablacl::spectral {
namespace {

constexpr std::size_t kGroup = 64;

std::array<int, 3> ExtentsOf(const Band& band) { return {band[0].modes, band[1].modes, band[2].modes}; }

/// For each index that `spectrum` holds along an axis, its place in the state; see kernels/spectral/own_modes.cl.
std::vector<int> PlacesAlong(const Spectrum& spectrum, int axis) {
  const std::vector<int> indices = spectrum.Indices(axis);
  std::vector<int> order(indices.size()), places(indices.size());
  std::iota(order.begin(), order.end(), 0);
  if (axis != spectrum.share.axis) return order;
  std::ranges::stable_sort(order, {},
                           [&](int i) { return std::abs(spectrum.share.ModeAt(indices[i], spectrum.modes.at(axis))); });
  for (int place = 0; place < std::ssize(order); ++place) places[order[place]] = place;
  return places;
}

/// Calls `visit` with each mode's index in `spectrum`, and that of its real part among one field's reals.
template <class Visit>
void ForEachMode(const Setup& setup, const Spectrum& spectrum, const Visit& visit) {
  const Layout layout = setup.ModeLayout(setup.state);
  const std::vector<int> rows = PlacesAlong(spectrum, 1);
  std::vector<std::size_t> along_x;
  for (const int x : PlacesAlong(spectrum, 0))
    along_x.push_back(layout.At(0, x / setup.lanes, 0, 0) * 2 * setup.lanes + x % setup.lanes);
  for (std::size_t line = 0; line < rows.size() * spectrum.members; ++line) {
    const std::size_t member = line / rows.size(), y = line % rows.size();
    for (int z = 0; z < spectrum.modes[2]; ++z) {
      const std::size_t row = (member * layout.size + layout.At(0, 0, rows[y], z)) * 2 * setup.lanes,
                        first = ((member * spectrum.modes[2] + z) * rows.size() + y) * along_x.size();
      for (std::size_t x = 0; x < along_x.size(); ++x) visit(first + x, row + along_x[x]);
    }
  }
}

std::size_t RealsPerField(const Setup& setup) { return setup.StateBytes(1) / setup.RealBytes(); }

}  // namespace

Spectrum ReadSpectrum(const OpenclBackend& backend, const Setup& setup, const StateCopy& memory, int field) {
  const std::vector<double> reals = memory.ReadField(backend, field);
  Spectrum spectrum{.modes = ExtentsOf(setup.state), .share = setup.split.modes, .members = setup.members};
  spectrum.values.resize(spectrum.Count());
  ForEachMode(setup, spectrum, [&](std::size_t mode, std::size_t real) {
    spectrum.values[mode] = {reals[real], reals[real + setup.lanes]};
  });
  return spectrum;
}

void WriteSpectrum(const OpenclBackend& backend, const Setup& setup, const StateCopy& memory, int field,
                   const Spectrum& spectrum) {
  const std::array<int, 3> extents = ExtentsOf(setup.state);
  if (spectrum.share != setup.split.modes) throw InputError("the stored state is not this rank's share of the modes");
  if (spectrum.modes != extents || spectrum.values.size() != spectrum.Count()) {
    throw InputError(fmt::format("the stored state has {} modes, but the problem keeps {}",
                                 fmt::join(spectrum.modes, "x"), fmt::join(extents, "x")));
  }
  if (spectrum.members != setup.members)
    throw InputError(fmt::format("the stored state has {} members, not {}", spectrum.members, setup.members));
  std::vector<double> reals(RealsPerField(setup) * setup.members);
  const std::array indices = {spectrum.Indices(0), spectrum.Indices(1), spectrum.Indices(2)};
  const auto is_in_sphere = [&](std::size_t index) {
    std::array<int, 3> mode{};
    for (int axis = 0; axis < 3; index /= indices[axis++].size()) {
      const int row = indices[axis][index % indices[axis].size()];
      mode[axis] = row <= setup.state[axis].limit ? row : row - extents[axis];
    }
    return setup.state.IsInSphere(mode);
  };
  ForEachMode(setup, spectrum, [&](std::size_t mode, std::size_t real) {
    if (setup.state.reach > 0 && !is_in_sphere(mode)) return;
    reals[real] = spectrum.values[mode].real();
    reals[real + setup.lanes] = spectrum.values[mode].imag();
  });
  memory.WriteField(backend, field, reals);
}

Symmetrizer::Symmetrizer(const OpenclBackend& backend, const Setup& setup, const std::vector<StoredField>& fields)
    : backend_(backend), pieces_(setup.ModePieces(setup.state, static_cast<int>(fields.size()))) {
  const Band& band = setup.state;
  const Layout::Extents own = setup.ModeLayout(band).extents;
  const int planes = band[0].HasWalls()       ? std::min(own.cells * setup.lanes, band[0].modes)
                     : band[0].KeepsNyquist() ? 2
                                              : 1;
  items_ = fields.size() * planes * own.y * band[2].modes;
  std::vector<int> partners, odd;
  for (const StoredField& field : fields) {
    partners.push_back(field.partner);
    odd.push_back(static_cast<int>(field.odd));
  }
  KernelSource source(setup);
  source.NoteExtent(RealsPerField(setup) * fields.size());
  source.DefineList("kPartners", partners);
  source.DefineList("kOdd", odd);
  std::vector<Macro> macros = {{"STATE", source.BandCode(band)}, {"PLANES", planes}, {"FIELDS", fields.size()}};
  members_ = setup.members;
  if (pieces_.Count() > 1) {
    const std::string list =
        fmt::format("global cplx* {}", fmt::join(pieces_.ParameterNames("state"), ", global cplx* "));
    macros.insert(macros.end(), {{"IN_PIECES", true}, {"STATE_PIECES", list}});
  }
  source.NotePieces("state", "cplx", pieces_);
  source.Include({"spectral/symmetrize.cl"}, macros);
  kernel_ =
      backend.CompileSource(source.Text(), CompileOption().AddFlags("-w"), "symmetrize.cl").CreateKernel("symmetrize");
  kernel_.SetArgument(pieces_.Count(), setup.split.modes.rank);
}

void Symmetrizer::operator()(const StateCopy& state) const {
  for (std::size_t piece = 0; piece < pieces_.Count(); ++piece) kernel_.SetArgument(piece, state.Buffers().at(piece));
  kernel_.SetArgument(pieces_.Count() + 1, cl_ulong{state.MemberStep()});
  backend_.Enqueue(kernel_, {CeilDivide(items_, kGroup) * kGroup, members_}, {kGroup, 1});
}

}  // namespace nablacl::spectral
