// Times FftPlan, from C++ and from C, beside VkFFT and clFFT called directly and cuFFT (GPU) or FFTW (CPU).
// Usage: fft_benchmark [--tune] [--plan-only] [--list] [CASE...]

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <limits>
#include <random>
#include <ranges>
#include <set>

#include "fft/cases.hpp"
#include "fft/contender.hpp"
#include "nablacl/fft/fft_c.h"
#include "support/timing.hpp"

namespace nablacl::benchmark {
namespace {

class FromCpp : public OpenclContender {
 public:
  explicit FromCpp(const Problem& problem) : OpenclContender(problem), plan_(backend_, problem.spec) {}
  void Run(bool inverse) override { inverse ? plan_.Inverse(data_) : plan_.Forward(data_); }

 private:
  FftPlan plan_;
};

class FromC : public OpenclContender {
 public:
  explicit FromC(const Problem& problem) : OpenclContender(problem) {
    nablacl_fft_spec spec = {.batch = problem.spec.batch,
                             .kind = static_cast<int>(problem.spec.kind),
                             .precision = problem.IsDouble() ? NABLACL_FFT_DOUBLE : NABLACL_FFT_SINGLE,
                             .scaling = NABLACL_FFT_SCALE_NONE,
                             .in_place = 1};
    std::ranges::copy(problem.spec.shape, spec.shape);
    if (nablacl_fft_create(queue_, &spec, &plan_) != NABLACL_SUCCESS) throw Error(nablacl_last_error());
  }
  ~FromC() override { nablacl_fft_destroy(plan_); }
  void Run(bool inverse) override {
    (inverse ? nablacl_fft_inverse : nablacl_fft_forward)(plan_, data_(), data_(), nullptr);
  }

 private:
  nablacl_fft_plan* plan_ = nullptr;
};

enum Column { kCpp, kC, kTuned, kVkfft, kClfft, kPeer, kColumns };

std::unique_ptr<Contender> Make(int column, Problem problem, bool tune) {
  problem.spec.tune = column == kTuned;
  try {
    if (column == kCpp || (column == kTuned && tune)) return std::make_unique<FromCpp>(problem);
    if (column == kC) return std::make_unique<FromC>(problem);
    if (column == kVkfft && problem.backend.Info().IsGpu()) return MakeVkfft(problem);
    if (column == kClfft && problem.backend.Info().IsGpu()) return MakeClfft(problem);
    if (column == kPeer) return problem.backend.Info().IsGpu() ? MakeCufft(problem) : MakeFftw(problem);
  } catch (const Error&) {
    if (column <= kTuned) throw;
  }
  return nullptr;
}

template <class Real>
void Randomize(std::vector<char>& bytes) {
  std::minstd_rand random(1);
  std::generate_n(reinterpret_cast<Real*>(bytes.data()), bytes.size() / sizeof(Real),
                  [&] { return random() * 1e-9 - 1; });
}

template <class Real>
bool Agree(const std::vector<char>& a, const std::vector<char>& b) {
  double difference = 0;
  double norm = 0;
  for (std::size_t i = 0; i < a.size() / sizeof(Real); ++i) {
    const double x = reinterpret_cast<const Real*>(a.data())[i];
    difference += std::pow(x - reinterpret_cast<const Real*>(b.data())[i], 2);
    norm += x * x;
  }
  return std::sqrt(difference / norm) < 100 * std::numeric_limits<Real>::epsilon();
}

// On a backend of its own, so that only the caches on disk can help.
double PlanSeconds(const Problem& problem) {
  const OpenclBackend fresh(problem.backend.Queue());
  const auto start = std::chrono::steady_clock::now();
  const FftPlan plan(fresh, problem.spec);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Seconds per transform, or NaN. The contenders take turns, so that a drift of the clocks meets them all.
std::array<double, kColumns> Race(const Problem& problem, bool tune, bool& agree) {
  std::vector<char> input(problem.Bytes());
  (problem.IsDouble() ? Randomize<double> : Randomize<float>)(input);
  std::vector<char> ours(std::min<std::size_t>(input.size(), 1 << 24));
  std::vector<char> theirs(ours.size());
  std::array<std::unique_ptr<Contender>, kColumns> contenders;
  for (int column = 0; column < kColumns; ++column) {
    const auto& contender = contenders[column] = Make(column, problem, tune);
    if (!contender) continue;
    contender->Write(input);
    contender->Run(false);
    contender->Read(column == kCpp ? ours : theirs);
    if (column == kCpp || (problem.IsDouble() ? Agree<double> : Agree<float>)(ours, theirs)) continue;
    fmt::print("Column {} disagrees with the first on {}\n", column + 1, NameOf(problem.spec));
    agree = false;
  }
  std::array<double, kColumns> seconds;
  seconds.fill(NAN);
  for (int round = 0; round < 3; ++round) {
    for (int column = 0; column < kColumns; ++column) {
      Contender* contender = contenders[column].get();
      if (contender == nullptr) continue;
      const auto both = [&] {
        contender->Run(false);
        contender->Run(true);
      };
      seconds[column] = std::fmin(seconds[column], MedianSeconds(both, [&] { contender->Finish(); }, 3, 0.006) / 2);
    }
  }
  return seconds;
}

void Summarize(std::string_view title, const std::vector<std::array<double, kColumns>>& rows, Column ours,
               Column theirs) {
  std::vector<double> ratios;
  for (const auto& row : rows) {
    if (!std::isnan(row[theirs] / row[ours])) ratios.push_back(row[theirs] / row[ours]);
  }
  if (ratios.empty()) return;
  double log_sum = 0;
  for (const double ratio : ratios) log_sum += std::log(ratio);
  fmt::print("{}: geometric mean {:.2f}, least {:.2f}, most {:.2f}\n", title, std::exp(log_sum / ratios.size()),
             std::ranges::min(ratios), std::ranges::max(ratios));
}

int Main(std::set<std::string> words) {
  const bool tune = words.erase("--tune") > 0;
  const bool plan_only = words.erase("--plan-only") > 0;
  const bool list = words.erase("--list") > 0;
  const OpenclBackend backend("auto", {.log = [](std::string_view line) { fmt::print(stderr, "{}\n", line); }});
  const std::string peer = backend.Info().IsGpu() ? "cuFFT" : "FFTW";
  if (!list && !plan_only) {
    fmt::print("{}\nMicroseconds per transform, and milliseconds per plan\n\n", backend.Info().Summary());
    fmt::print(
        "| Case | C++ | C | Tuned | VkFFT | clFFT | {0} | {0} / C++ | {0} / tuned | First plan | Cached plan |\n",
        peer);
  }
  bool agree = true;
  std::vector<std::array<double, kColumns>> rows;
  const auto named = words | std::views::transform(SpecNamed) | std::ranges::to<std::vector>();
  for (FftSpec spec : named.empty() ? Cases(backend.Info().IsGpu()) : named) {
    if (list) fmt::print("{}\n", NameOf(spec));
    if (list) continue;
    spec.scaling = FftScaling::kNone;
    spec.in_place = true;
    const Problem problem{backend, spec};
    const double first = PlanSeconds(problem);
    const double cached = PlanSeconds(problem);
    if (plan_only) {
      fmt::print("{}: first plan {:.0f} ms, cached plan {:.1f} ms\n", NameOf(spec), first * 1e3, cached * 1e3);
      for (const int column : {kTuned, kVkfft, kClfft}) Make(column, problem, tune);
      continue;
    }
    const auto& row = rows.emplace_back(Race(problem, tune, agree));
    fmt::print("| {} |", NameOf(spec));
    for (const double seconds : row)
      fmt::print(" {} |", std::isnan(seconds) ? "" : fmt::format("{:.{}f}", seconds * 1e6, seconds < 1e-4 ? 2 : 0));
    fmt::print(" {:.2f} | {:.2f} | {:.0f} | {:.1f} |\n", row[kPeer] / row[kCpp], row[kPeer] / row[kTuned], first * 1e3,
               cached * 1e3);
    std::fflush(stdout);
  }
  Summarize("\nSpeed over direct VkFFT's", rows, kCpp, kVkfft);
  Summarize("Speed from C over that from C++", rows, kC, kCpp);
  Summarize("Speed over " + peer + "'s", rows, kCpp, kPeer);
  Summarize("Tuned speed over " + peer + "'s", rows, kTuned, kPeer);
  return agree ? 0 : 1;
}

}  // namespace
}  // namespace nablacl::benchmark

int main(int argc, char** argv) { return nablacl::benchmark::Main({argv + 1, argv + argc}); }
