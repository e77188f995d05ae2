#include <algorithm>

#include "spectral/round_builder.hpp"

namespace nablacl::spectral {

void AddLibraryPasses(RoundBuilder& builder) {
  const Band& band = builder.band;
  const std::size_t points = band.TotalLength(), modes = points / band[0].length * (band[0].length / 2 + 1);
  const std::size_t real_bytes = builder.setup.RealBytes();
  std::vector<std::string> spectra, arrays;
  // The inverse transforms take turns in one spectrum.
  for (int f = 0; f < std::max(builder.forwards, 1); ++f) {
    const std::size_t bytes = builder.inverses + builder.forwards > 0 ? 2 * real_bytes * modes : 1;
    spectra.push_back(builder.UseBuffer({BufferUse::Kind::kWork, fmt::format("spectrum{}", f), "cplx", 0, bytes}));
  }
  for (int f = 0; f < std::max(builder.inverses, builder.forwards); ++f) {
    arrays.push_back(
        builder.UseBuffer({BufferUse::Kind::kWork, fmt::format("points{}", f), "real", 0, real_bytes * points}));
  }
  builder.source.Define({{"FORWARD_SCALE", builder.source.RealCode(1 / static_cast<double>(points))}});
  builder.AppendSource("source_x", RoundBuilder::InverseOperands(builder.round));
  builder.AppendExpressions();
  builder.source.Include({"library.cl"},
                         {{"SPECTRA", fmt::format("{}", fmt::join(spectra, ", "))},
                          {"POINT_ARRAYS", arrays.empty() ? "0" : fmt::format("{}", fmt::join(arrays, ", "))}});

  for (int f = 0; f < builder.inverses; ++f) {
    Launch fill = builder.Sweep("fill_spectrum", modes);
    fill.part = f;
    builder.AddLaunch(fill);
    builder.AddLaunch({.kind = Launch::Kind::kInverseFft, .spectrum = spectra[0], .points = arrays[f]});
  }
  const Launch sweep = builder.Sweep("sweep_points", points);
  builder.AddLaunch(sweep);
  builder.FinishReductions(sweep.groups);
  for (int f = 0; f < builder.forwards; ++f) {
    builder.AddLaunch({.kind = Launch::Kind::kForwardFft, .spectrum = spectra[f], .points = arrays[f]});
  }
  if (builder.forwards > 0) builder.SweepModes();
}

}  // namespace nablacl::spectral
