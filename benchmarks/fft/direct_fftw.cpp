#include <fftw3.h>

#include <array>
#include <cstring>

#include "fft/contender.hpp"

namespace nablacl::benchmark {
namespace {

// FFTW has one set of names for each precision. This runs on as many threads as the OpenCL device has cores.
#define DEFINE_FFTW(Class, Real, prefix)                                                                         \
  class Class : public Contender {                                                                               \
   public:                                                                                                       \
    explicit Class(const Problem& problem) : data_(prefix##_malloc(problem.Bytes())) {                           \
      prefix##_init_threads();                                                                                   \
      prefix##_plan_with_nthreads(problem.Bytes() < 1 << 16 ? 1 : problem.backend.Info().compute_units);         \
      prefix##_set_timelimit(10);                                                                                \
      const std::vector<int> n(problem.spec.shape.begin(), problem.spec.shape.end());                            \
      const int rank = n.size(), batch = problem.spec.batch, each = problem.ModesEach();                         \
      auto* x = static_cast<Real*>(data_);                                                                       \
      auto* z = static_cast<prefix##_complex*>(data_);                                                           \
      const auto plan = [&](int sign) {                                                                          \
        if (!problem.IsReal())                                                                                   \
          return prefix##_plan_many_dft(rank, n.data(), batch, z, nullptr, 1, each, z, nullptr, 1, each, sign,   \
                                        FFTW_MEASURE);                                                           \
        if (sign == FFTW_FORWARD)                                                                                \
          return prefix##_plan_many_dft_r2c(rank, n.data(), batch, x, nullptr, 1, 2 * each, z, nullptr, 1, each, \
                                            FFTW_MEASURE);                                                       \
        return prefix##_plan_many_dft_c2r(rank, n.data(), batch, z, nullptr, 1, each, x, nullptr, 1, 2 * each,   \
                                          FFTW_MEASURE);                                                         \
      };                                                                                                         \
      plans_ = {plan(FFTW_FORWARD), plan(FFTW_BACKWARD)};                                                        \
    }                                                                                                            \
    ~Class() override {                                                                                          \
      for (prefix##_plan plan : plans_) prefix##_destroy_plan(plan);                                             \
      prefix##_free(data_);                                                                                      \
    }                                                                                                            \
    void Write(const std::vector<char>& bytes) override { std::memcpy(data_, bytes.data(), bytes.size()); }      \
    void Read(std::vector<char>& bytes) override { std::memcpy(bytes.data(), data_, bytes.size()); }             \
    void Run(bool inverse) override { prefix##_execute(plans_[inverse]); }                                       \
    void Finish() override {}                                                                                    \
                                                                                                                 \
   private:                                                                                                      \
    void* data_;                                                                                                 \
    std::array<prefix##_plan, 2> plans_;                                                                         \
  }

DEFINE_FFTW(DoubleFftw, double, fftw);
DEFINE_FFTW(SingleFftw, float, fftwf);

}  // namespace

std::unique_ptr<Contender> MakeFftw(const Problem& problem) {
  if (problem.IsDouble()) return std::make_unique<DoubleFftw>(problem);
  return std::make_unique<SingleFftw>(problem);
}

}  // namespace nablacl::benchmark
