#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <filesystem>
#include <future>

#include "backend/fixtures.hpp"
#include "fft/conformance.hpp"
#include "fft/faulty_driver.hpp"

namespace nablacl::test {
namespace {

/// Any setting for VkFFT keeps `kAuto` off the native provider.
FftSpec AsOnGpu(FftSpec spec) {
  spec.vkfft.keep_source = true;
  return spec;
}

struct WithDiskCache {
  TemporaryFolder folder;
  std::string log;

  // Each is as a new process would be: it shares only the disk cache.
  OpenclBackend Fresh() {
    return NewBackend({.log = [this](std::string_view line) { log += line; }, .cache_directory = folder.Path()});
  }

  // Returns how many of VkFFT's kernels had to be compiled.
  int PlanAfresh(const FftSpec& spec) {
    const int before = vkfft_compilations;
    const OpenclBackend backend = Fresh();
    const FftPlan plan(backend, AsOnGpu(spec));
    BOOST_TEST(NameOf(plan.Provider()) == "VkFFT");
    BOOST_TEST(FindFault(backend, plan) == "");
    return vkfft_compilations - before;
  }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(providers)

BOOST_AUTO_TEST_CASE(APlanTellsItsProviderAndWhy) {
  const FftPlan first(Backend(), AsOnGpu({.shape = {4}}));
  BOOST_TEST(NameOf(first.Provider()) == "VkFFT");
  BOOST_TEST(first.ProviderVersion().starts_with("1."));
  BOOST_TEST(Contains(first.ProviderReason(), "first choice"));
  BOOST_TEST(NameOf(FftPlan(Backend(), {.shape = {4}}).Provider()) == (Backend().Info().IsGpu() ? "VkFFT" : "native"));
  const FftPlan forced(Backend(), {.shape = {4}, .provider = FftProvider::kClfft});
  BOOST_TEST(NameOf(forced.Provider()) == "clFFT");
  BOOST_TEST(forced.ProviderVersion().starts_with("2."));
  BOOST_TEST(Contains(forced.ProviderReason(), "asks for it"));
}

BOOST_AUTO_TEST_CASE(AMiscompiledVkfftGivesWayToClfft) {
  std::string log;
  const OpenclBackend backend =
      NewBackend({.log = [&](std::string_view line) { log += line; }, .cache_directory = "off"});
  const Miscompile one_store_is_lost("outputs[", "if (0) outputs[");
  const FftPlan plan(backend, AsOnGpu({.shape = {4}}));
  BOOST_TEST(NameOf(plan.Provider()) == "clFFT");
  BOOST_TEST(Contains(plan.ProviderReason(), "VkFFT fails a known-answer check"));
  BOOST_TEST(Contains(log, "falls back to clFFT"));
  BOOST_TEST(FindFault(backend, plan) == "");
  CheckThrows([&] { FftPlan(backend, {.shape = {4}, .provider = FftProvider::kVkfft}); }, {"known-answer"});
}

BOOST_AUTO_TEST_CASE(MiscompiledRaderKernelsGiveWayToBluesteins) {
  const OpenclBackend backend = NewBackend({.cache_directory = "off"});
  const Miscompile one_store_is_lost("outputs[", "if (0) outputs[", /*only_with=*/"g_pow");
  const FftPlan plan(backend, AsOnGpu({.shape = {34}, .batch = 2}));
  BOOST_TEST(NameOf(plan.Provider()) == "VkFFT");
  BOOST_TEST(plan.Settings().at(0).max_rader_prime == 17);
  BOOST_TEST(FindFault(backend, plan) == "");
}

BOOST_AUTO_TEST_CASE(VolatileIdsAreTheLastResort) {
  const OpenclBackend backend = NewBackend({.cache_directory = "off"});
  const Miscompile one_store_is_lost("outputs[", "\n#ifndef get_local_id\nif (0)\n#endif\noutputs[");
  const FftPlan plan(backend, AsOnGpu({.shape = {4}}));
  BOOST_TEST(NameOf(plan.Provider()) == "VkFFT");
  BOOST_TEST(plan.Settings().at(0).volatile_ids == 1);
  BOOST_TEST(FindFault(backend, plan) == "");
}

BOOST_AUTO_TEST_CASE(KernelsThatDoNotCompileGiveWayToClfft) {
  const OpenclBackend backend = NewBackend({.cache_directory = "off"});
  const Miscompile nonsense("outputs[", "nonsense[");
  const FftPlan plan(backend, AsOnGpu({.shape = {4}}));
  BOOST_TEST(NameOf(plan.Provider()) == "clFFT");
  BOOST_TEST(Contains(plan.ProviderReason(), "nonsense"));
  CheckThrows([&] { FftPlan(backend, AsOnGpu({.shape = {4}, .kind = kDct2})); },
              {"no provider", "nonsense", "no sine or cosine"});
}

BOOST_AUTO_TEST_CASE(SettingsReachTheKernels) {
  const auto source = [](VkfftSettings settings) {
    settings.keep_source = true;
    const FftPlan plan(Backend(), {.shape = {4}, .batch = 64, .vkfft = settings});
    BOOST_TEST(FindFault(Backend(), plan) == "");
    return plan.KernelSources().at(0);
  };
  const std::string grouped = source({.shared_banks = 16, .use_lut = -1, .grouped_batch = 5});
  BOOST_TEST(Contains(grouped, "reqd_work_group_size(5, "));
  BOOST_TEST(!Contains(grouped, "twiddleLUT"));
  const std::string aimed = source({.coalesced_memory = 16, .aim_threads = 16, .warp_size = 8, .use_lut = 1});
  BOOST_TEST(Contains(aimed, "reqd_work_group_size(16, "));
  BOOST_TEST(Contains(aimed, "twiddleLUT"));
  BOOST_TEST(FftPlan(Backend(), {.shape = {4}}).KernelSources().empty());
}

BOOST_AUTO_TEST_CASE(WithoutReorderingTheSpectrumIsAPermutation) {
  const FftPlan plan(Backend(),
                     {.shape = {1 << 18}, .provider = FftProvider::kVkfft, .vkfft = {.reorder_four_step = false}});
  BOOST_TEST(plan.WorkspaceBytes() == 0);
  std::mt19937 random(1);
  const Values signal = RandomValues(1 << 18, random);
  Values found(signal.size());
  plan.ForwardOnHost(signal, found);
  Values back(signal.size());
  plan.InverseOnHost(found, back);
  BOOST_TEST(RelativeError(back, signal) < 1e-14);
  Values expected = Oracle(plan.Spec(), false, signal);
  BOOST_TEST(RelativeError(found, expected) > 1);
  for (Values* values : {&found, &expected}) std::ranges::sort(*values, {}, [](auto z) { return z.real(); });
  BOOST_TEST(RelativeError(found, expected) < 1e-14);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(caches)

BOOST_AUTO_TEST_CASE(TheLeastRecentlyUsedPlanGoesFirst) {
  const OpenclBackend backend = NewBackend({.cache_directory = "off"});
  SetFftCacheCapacity(backend, 2);
  const FftPlan held(backend, {.shape = {1}, .batch = 2});
  for (const std::size_t batch : {1, 2, 1, 3, 1, 2}) FftPlan(backend, {.shape = {1}, .batch = batch});
  const FftCacheStatistics statistics = GetFftCacheStatistics(backend);
  BOOST_TEST(statistics.plans == 2);
  BOOST_TEST(statistics.hits == 3);
  BOOST_TEST(statistics.misses == 4);
  ReleaseFftPlans(backend);
  BOOST_TEST(GetFftCacheStatistics(backend).plans == 0);
  BOOST_TEST(FindFault(backend, held) == "");
}

BOOST_AUTO_TEST_CASE(CachedPlansDoNotKeepTheirBackendAlive) {
  const auto token = std::make_shared<int>();
  {
    const FftPlan plan(NewBackend({.log = [token](std::string_view) {}, .cache_directory = "off"}), {.shape = {4}});
  }
  BOOST_TEST(token.use_count() == 1);
}

BOOST_FIXTURE_TEST_CASE(BinariesComeFromDiskUnlessDamaged, WithDiskCache) {
  BOOST_TEST(PlanAfresh({.shape = {4}}) > 0);
  BOOST_TEST(PlanAfresh({.shape = {4}}) == 0);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.Path())) {
    if (entry.is_regular_file()) std::filesystem::resize_file(entry, entry.file_size() / 2);
  }
  BOOST_TEST(PlanAfresh({.shape = {4}}) > 0);
}

BOOST_FIXTURE_TEST_CASE(TheTunerRemembersItsWinner, WithDiskCache) {
  const FftSpec spec = {.shape = {4},
                        .batch = 64,
                        .tune = true,
                        .vkfft = {.shared_banks = 32, .aim_threads = 128, .warp_size = 32, .use_lut = 1}};
  BOOST_TEST(PlanAfresh(spec) > 2);
  BOOST_TEST(Contains(log, "tuned an FFT pass"));
  log.clear();
  BOOST_TEST(PlanAfresh(spec) == 0);
  BOOST_TEST(log == "");
  BOOST_TEST(FftPlan(Fresh(), AsOnGpu(spec)).Settings().at(0).use_lut == 1);
}

BOOST_AUTO_TEST_CASE(OneOfEightProcesses, *boost::unit_test::disabled()) {
  const OpenclBackend backend;
  BOOST_TEST(FindFault(backend, FftPlan(backend, {.shape = {2}, .provider = FftProvider::kVkfft})) == "");
}

BOOST_FIXTURE_TEST_CASE(EightProcessesShareAColdCache, WithDiskCache) {
  const ScopedVariable ours("NABLACL_CACHE_DIR", folder.Path() + "/nablacl");
  const ScopedVariable pocls("POCL_CACHE_DIR", folder.Path() + "/pocl");
  const ScopedVariable device("NABLACL_DEVICE", "cpu");
  const ScopedVariable self("FFT_TEST", boost::unit_test::framework::master_test_suite().argv[0]);
  std::vector<std::future<int>> statuses;
  for (int i = 0; i < 8; ++i) {
    statuses.push_back(
        std::async(std::launch::async, std::system, "\"$FFT_TEST\" -r no -t caches/OneOfEightProcesses"));
  }
  for (std::future<int>& status : statuses) BOOST_TEST(status.get() == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
