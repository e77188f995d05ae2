#include <clFFT.h>

#include <array>

#include "fft/contender.hpp"

namespace nablacl::benchmark {
namespace {

class Clfft : public OpenclContender {
 public:
  explicit Clfft(const Problem& problem) : OpenclContender(problem) {
    clfftSetup(nullptr);
    const std::vector<std::size_t> lengths(problem.spec.shape.rbegin(), problem.spec.shape.rend());
    const auto rank = static_cast<clfftDim>(lengths.size());
    const std::size_t row = problem.Modes().back();
    const std::size_t plane = row * (rank > 1 ? lengths[1] : 1);
    const std::size_t ratio = problem.IsReal() ? 2 : 1;
    // Those of the signal, then of the spectrum.
    std::array<std::array<std::size_t, 3>, 2> strides = {{{1, ratio * row, ratio * plane}, {1, row, plane}}};
    const std::array distances = {ratio * problem.ModesEach(), problem.ModesEach()};
    const std::array layouts = problem.IsReal() ? std::array{CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED}
                                                : std::array{CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED};
    for (const int from : {0, 1}) {
      clfftPlanHandle& plan = plans_[from];
      if (clfftCreateDefaultPlan(&plan, backend_.Context()(), rank, lengths.data()) != CLFFT_SUCCESS)
        throw Error("clFFT refuses");
      clfftSetPlanPrecision(plan, problem.IsDouble() ? CLFFT_DOUBLE : CLFFT_SINGLE);
      clfftSetLayout(plan, layouts[from], layouts[1 - from]);
      clfftSetPlanInStride(plan, rank, strides[from].data());
      clfftSetPlanOutStride(plan, rank, strides[1 - from].data());
      clfftSetPlanDistance(plan, distances[from], distances[1 - from]);
      clfftSetPlanBatchSize(plan, problem.spec.batch);
      clfftSetPlanScale(plan, CLFFT_BACKWARD, 1);
      if (clfftBakePlan(plan, 1, &queue_, nullptr, nullptr) != CLFFT_SUCCESS) throw Error("clFFT refuses");
    }
  }
  ~Clfft() override {
    for (clfftPlanHandle& plan : plans_) clfftDestroyPlan(&plan);
  }

  void Run(bool inverse) override {
    clfftEnqueueTransform(plans_[inverse], inverse ? CLFFT_BACKWARD : CLFFT_FORWARD, 1, &queue_, 0, nullptr, nullptr,
                          &data_(), nullptr, nullptr);
  }

 private:
  std::array<clfftPlanHandle, 2> plans_{};
};

}  // namespace

std::unique_ptr<Contender> MakeClfft(const Problem& problem) { return std::make_unique<Clfft>(problem); }

}  // namespace nablacl::benchmark
