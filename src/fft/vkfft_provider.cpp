#include "fft/vkfft_provider.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <mutex>

#include "fft/test_bed.hpp"
#include "fft/vkfft_amend.hpp"
#include "fft/vkfft_generator.hpp"
#include "fft/vkfft_settings.hpp"

namespace nablacl::fft {
namespace {

// Raise it when recipes, their amendments or the default settings change.
constexpr int kRecipeFormat = 1;

struct Candidate {
  Recipe recipe;
  std::unique_ptr<Transform> transform;
};

Recipe Generate(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& settings) {
  return Amend(GenerateWithVkfft(backend, pass, settings), pass);
}

Candidate MakeChecked(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& settings) {
  try {
    Candidate candidate{Generate(backend, pass, settings)};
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
  const VkfftSettings settings = FillIn(given, DefaultSettings(backend.Info(), pass));
  try {
    return MakeChecked(backend, pass, settings);
  } catch (const Refusal&) {
    // VkFFT's own defaults are slower, and more widely tested.
    if (settings == given) throw;
    return MakeChecked(backend, pass, given);
  }
}

// Tries the alternatives for one group of settings after another, and keeps each clear gain.
class Tuner {
 public:
  Tuner(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& given)
      : backend_(backend), pass_(pass), given_(given), bed_(backend, pass) {}

  VkfftSettings Search() {
    const Candidate start = MakeDefault(backend_, pass_, given_);
    seen_.push_back(start.recipe.launches);
    best_ = start.recipe.settings;
    best_seconds_ = bed_.Seconds(*start.transform);
    const double first_seconds = best_seconds_;
    for (const std::vector<VkfftSettings>& alternatives : SearchSpace(pass_)) TryAll(alternatives);
    backend_.Log(fmt::format("tuned an FFT pass over {} variants, from {:.3g} to {:.3g} ms: {}", seen_.size(),
                             first_seconds * 500, best_seconds_ * 500, Describe(best_)));
    return best_;
  }

 private:
  void TryAll(const std::vector<VkfftSettings>& alternatives) {
    std::vector<std::future<std::unique_ptr<Transform>>> builds;
    for (const VkfftSettings& alternative : alternatives) {
      builds.push_back(
          std::async(std::launch::async, [&] { return BuildIfNew(FillIn(given_, FillIn(alternative, best_))); }));
    }
    // Timing waits for the compilers, which would compete with a CPU device.
    for (const auto& build : builds) build.wait();
    for (auto& build : builds) {
      try {
        if (const std::unique_ptr<Transform> transform = build.get()) Try(*transform);
      } catch (const Error&) {
        // Many settings do not suit a given length or device.
      }
    }
  }

  std::unique_ptr<Transform> BuildIfNew(const VkfftSettings& settings) {
    const Recipe recipe = Generate(backend_, pass_, settings);
    {
      const std::lock_guard lock(seen_mutex_);
      if (std::ranges::count(seen_, recipe.launches) > 0) return nullptr;
      seen_.push_back(recipe.launches);
    }
    return Build(backend_, recipe);
  }

  void Try(const Transform& transform) {
    constexpr double kClearGain = 0.99;
    bed_.Check(transform, "VkFFT");
    const double seconds = bed_.Seconds(transform);
    if (seconds >= kClearGain * best_seconds_) return;
    best_ = *transform.settings;
    best_seconds_ = seconds;
  }

  const OpenclBackend& backend_;
  const Geometry& pass_;
  const VkfftSettings& given_;
  TestBed bed_;
  std::mutex seen_mutex_;
  std::vector<decltype(Recipe::launches)> seen_;
  VkfftSettings best_;
  double best_seconds_ = 0;
};

Candidate MakeTuned(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& given) {
  const Geometry timed = TestBed::Affordable(backend, pass);
  const VkfftSettings best = Tuner(backend, timed, given).Search();
  return MakeChecked(backend, pass, best);
}

}  // namespace

std::unique_ptr<Transform> PlanVkfft(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& settings,
                                     bool tune) {
  // The cache adds the device and the driver to the key.
  const std::string key = fmt::format("VkFFT {} recipe {} tuned {}: {}: {}", VkfftVersion(), kRecipeFormat, tune,
                                      pass.Key(), Describe(settings));
  if (const std::optional<std::string> stored = backend.Cache().Load(key)) return Build(backend, Deserialize(*stored));
  Candidate candidate = tune ? MakeTuned(backend, pass, settings) : MakeDefault(backend, pass, settings);
  backend.Cache().Store(key, Serialize(std::move(candidate.recipe)));
  return std::move(candidate.transform);
}

}  // namespace nablacl::fft
