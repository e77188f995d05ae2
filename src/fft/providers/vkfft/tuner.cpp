#include "fft/providers/vkfft/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <mutex>

#include "fft/providers/test_bed.hpp"
#include "fft/providers/vkfft/vkfft_amend.hpp"
#include "fft/providers/vkfft/vkfft_settings.hpp"

namespace nablacl::fft {
namespace {

class Tuner {
 public:
  Tuner(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& given, const Recipe& recipe,
        const Transform& start)
      : backend_(backend), pass_(pass), given_(given), bed_(backend, pass), seen_{IdentityOf(recipe)}, best_(&start) {}

  VkfftSettings Search() {
    const Transform& start = *best_;
    TryAll(ShapesToTry(backend_.Info(), pass_), {});
    TryAll(RefinementsToTry(backend_.Info()), *best_->settings);
    backend_.Log(fmt::format("tuned an FFT pass over {} variants, from {:.1f} to {:.1f} us: {}", seen_.size(),
                             bed_.Seconds(start) * 1e6, bed_.Seconds(*best_) * 1e6, Describe(*best_->settings)));
    return *best_->settings;
  }

 private:
  using Identity = std::pair<decltype(Recipe::launches), int>;
  static Identity IdentityOf(const Recipe& recipe) { return {recipe.launches, recipe.settings.max_registers}; }

  void TryAll(const std::vector<VkfftSettings>& changes, const VkfftSettings base) {
    std::vector<std::future<std::unique_ptr<Transform>>> builds;
    for (const VkfftSettings& change : changes) {
      builds.push_back(
          std::async(BuildPolicy(backend_), [&] { return BuildIfNew(FillIn(given_, FillIn(change, base))); }));
    }
    // Timing waits for the compilers, which would compete with a CPU device.
    for (const auto& build : builds) build.wait();
    for (auto& build : builds) {
      try {
        if (std::unique_ptr<Transform> transform = build.get()) Try(std::move(transform));
      } catch (const Error&) {
        // Many settings do not suit a given length or device.
      }
    }
  }

  // Most changes of a setting lead to the same kernels.
  std::unique_ptr<Transform> BuildIfNew(const VkfftSettings& settings) {
    const Recipe recipe = GenerateAmended(backend_, pass_, settings);
    {
      const std::lock_guard lock(seen_mutex_);
      if (std::ranges::count(seen_, IdentityOf(recipe)) > 0) return nullptr;
      seen_.push_back(IdentityOf(recipe));
    }
    return Build(backend_, recipe);
  }

  // A challenger has to win twice, side by side with the holder, so that noise does not choose.
  void Try(std::unique_ptr<Transform> transform) {
    bed_.Check(*transform, "VkFFT");
    for (int round = 0; round < 2; ++round) {
      if (bed_.Seconds(*transform) > 0.99 * bed_.Seconds(*best_)) return;
    }
    winner_ = std::move(transform);
    best_ = winner_.get();
  }

  const OpenclBackend& backend_;
  const Geometry& pass_;
  const VkfftSettings& given_;
  TestBed bed_;
  std::mutex seen_mutex_;
  std::vector<Identity> seen_;
  std::unique_ptr<Transform> winner_;
  const Transform* best_;
};

}  // namespace

VkfftSettings Tune(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& given, const Recipe& recipe,
                   const Transform& start) {
  return Tuner(backend, pass, given, recipe, start).Search();
}

}  // namespace nablacl::fft
