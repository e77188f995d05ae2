#include "spectral/state_modes.hpp"

#include "spectral/device_arrays.hpp"
#include "spectral/kernel_source.hpp"

namespace nablacl::spectral {
namespace {

constexpr std::size_t kGroup = 64;

std::array<int, 3> ExtentsOf(const Band& band) { return {band[0].modes, band[1].modes, band[2].modes}; }

/// Calls `visit` with each mode's index in a Spectrum, and that of its real part among one field's reals.
template <class Visit>
void ForEachMode(const Setup& setup, const Visit& visit) {
  const Layout layout = setup.ModeLayout(setup.state);
  const auto [nx, ny, nz] = ExtentsOf(setup.state);
  std::vector<std::size_t> along_x(nx);
  for (int x = 0; x < nx; ++x) along_x[x] = layout.At(0, x / setup.lanes, 0, 0) * 2 * setup.lanes + x % setup.lanes;
  for (int y = 0; y < ny; ++y) {
    for (int z = 0; z < nz; ++z) {
      const std::size_t row = layout.At(0, 0, y, z) * 2 * setup.lanes, first = (std::size_t{1} * z * ny + y) * nx;
      for (int x = 0; x < nx; ++x) visit(first + x, row + along_x[x]);
    }
  }
}

std::size_t RealsPerField(const Setup& setup) { return setup.StateBytes(1) / setup.RealBytes(); }

}  // namespace

Spectrum ReadSpectrum(const OpenclBackend& backend, const Setup& setup, const DeviceMemory& memory, int field) {
  const std::size_t count = RealsPerField(setup);
  const std::vector<double> reals = ReadReals(backend, setup.precision, memory, field * count, count);
  Spectrum spectrum{ExtentsOf(setup.state)};
  spectrum.values.resize(std::size_t{1} * spectrum.modes[0] * spectrum.modes[1] * spectrum.modes[2]);
  ForEachMode(setup, [&](std::size_t mode, std::size_t real) {
    spectrum.values[mode] = {reals[real], reals[real + setup.lanes]};
  });
  return spectrum;
}

void WriteSpectrum(const OpenclBackend& backend, const Setup& setup, const DeviceMemory& memory, int field,
                   const Spectrum& spectrum) {
  const std::array<int, 3> extents = ExtentsOf(setup.state);
  if (spectrum.modes != extents || spectrum.values.size() != std::size_t{1} * extents[0] * extents[1] * extents[2]) {
    throw InputError(fmt::format("the stored state has {} modes, but the problem keeps {}",
                                 fmt::join(spectrum.modes, "x"), fmt::join(extents, "x")));
  }
  std::vector<double> reals(RealsPerField(setup));
  ForEachMode(setup, [&](std::size_t mode, std::size_t real) {
    reals[real] = spectrum.values[mode].real();
    reals[real + setup.lanes] = spectrum.values[mode].imag();
  });
  WriteReals(backend, setup.precision, memory, reals, field * reals.size());
}

Symmetrizer::Symmetrizer(const OpenclBackend& backend, const Setup& setup, const std::vector<StoredField>& fields)
    : backend_(backend) {
  const Band& band = setup.state;
  const int planes = band[0].walls ? band[0].modes : band[0].KeepsNyquist() ? 2 : 1;
  items_ = fields.size() * planes * band[1].modes * band[2].modes;
  std::vector<int> partners, odd;
  for (const StoredField& field : fields) {
    partners.push_back(field.partner);
    odd.push_back(static_cast<int>(field.odd));
  }
  KernelSource source(setup);
  source.NoteExtent(RealsPerField(setup) * fields.size());
  source.DefineList("kPartners", partners);
  source.DefineList("kOdd", odd);
  source.Include({"symmetrize.cl"}, {{"STATE", source.BandCode(band)}, {"PLANES", planes}, {"FIELDS", fields.size()}});
  kernel_ =
      backend.CompileSource(source.Text(), CompileOption().AddFlags("-w"), "symmetrize.cl").CreateKernel("symmetrize");
}

void Symmetrizer::operator()(const DeviceMemory& state) const {
  kernel_.SetArgument(0, state);
  backend_.Enqueue(kernel_, {CeilDivide(items_, kGroup) * kGroup}, {kGroup});
}

}  // namespace nablacl::spectral
