#include "fft/providers/vkfft/vkfft_provider.hpp"

#include <fmt/format.h>

#include "fft/providers/test_bed.hpp"
#include "fft/providers/vkfft/tuner.hpp"
#include "fft/providers/vkfft/vkfft_amend.hpp"
#include "fft/providers/vkfft/vkfft_generator.hpp"
#include "fft/providers/vkfft/vkfft_settings.hpp"

namespace nablacl::fft {
namespace {

// Raise it when recipes, their amendments or the default settings change.
constexpr int kRecipeFormat = 4;

struct Candidate {
  Recipe recipe;
  std::unique_ptr<Transform> transform;
};

Candidate MakeChecked(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& settings) {
  try {
    Candidate candidate{GenerateAmended(backend, pass, settings)};
    candidate.transform = Build(backend, candidate.recipe);
    const Geometry checked = TestBed::Affordable(backend, pass);
    if (checked.Key() == pass.Key()) {
      TestBed(backend, pass).Check(*candidate.transform, "VkFFT");
    } else {
      MakeChecked(backend, checked, settings);
    }
    return candidate;
  } catch (const OpenclError& error) {
    throw Refusal(fmt::format("the driver rejects VkFFT's kernels: {}", error.what()));
  }
}

Candidate MakeDefault(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& given) {
  const std::vector<VkfftSettings> fallbacks = SettingsInTurn(backend.Info(), pass, given);
  for (auto settings = fallbacks.begin();; ++settings) {
    try {
      return MakeChecked(backend, pass, *settings);
    } catch (const Refusal&) {
      if (settings + 1 == fallbacks.end()) throw;
    }
  }
}

Candidate MakeTuned(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& given) {
  const Geometry timed = TestBed::Affordable(backend, pass);
  const Candidate start = MakeDefault(backend, timed, given);
  return MakeChecked(backend, pass, Tune(backend, timed, given, start.recipe, *start.transform));
}

class VkfftProvider : public Provider {
 public:
  FftProvider Id() const override { return FftProvider::kVkfft; }
  std::string Version() const override { return VkfftVersion(); }
  PassForm Form() const override { return PassForm::kOneAxis; }
  void CheckSettings(const FftSpec& spec) const override { fft::CheckSettings(spec); }

  std::unique_ptr<Transform> Plan(const OpenclBackend& backend, const Geometry& pass,
                                  const FftSpec& spec) const override {
    // The cache adds the device and the driver to the key.
    const std::string key = fmt::format("VkFFT {} recipe {} tuned {}: {}: {}", Version(), kRecipeFormat, spec.tune,
                                        pass.Key(), Describe(spec.vkfft));
    if (const std::optional<std::string> stored = backend.Cache().Load(key))
      return Build(backend, Deserialize(*stored));
    Candidate candidate = spec.tune ? MakeTuned(backend, pass, spec.vkfft) : MakeDefault(backend, pass, spec.vkfft);
    backend.Cache().Store(key, Serialize(std::move(candidate.recipe)));
    return std::move(candidate.transform);
  }
};

}  // namespace

const Provider& Vkfft() {
  static const VkfftProvider provider;
  return provider;
}

}  // namespace nablacl::fft
