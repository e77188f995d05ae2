#include "fft/contender.hpp"

#include <vkFFT.h>

#include <algorithm>

namespace nablacl::benchmark {
namespace {

// VkFFT as its manual shows it, with its default settings.
class Vkfft : public OpenclContender {
 public:
  explicit Vkfft(const Problem& problem)
      : OpenclContender(problem),
        context_(backend_.Context()()),
        device_(backend_.Device()()),
        bytes_(problem.Bytes()) {
    VkFFTConfiguration config = {};
    config.FFTdim = problem.spec.shape.size();
    std::ranges::reverse_copy(problem.spec.shape, config.size);
    config.numberBatches = problem.spec.batch;
    config.performR2C = problem.IsReal();
    config.doublePrecision = problem.IsDouble();
    config.context = &context_;
    config.device = &device_;
    config.buffer = &data_();
    config.bufferSize = &bytes_;
    if (initializeVkFFT(&app_, config) != VKFFT_SUCCESS) throw Error("VkFFT refuses");
    parameters_.commandQueue = &queue_;
  }
  ~Vkfft() override { deleteVkFFT(&app_); }

  void Run(bool inverse) override { VkFFTAppend(&app_, inverse ? 1 : -1, &parameters_); }

 private:
  cl_context context_;
  cl_device_id device_;
  pfUINT bytes_;
  VkFFTApplication app_ = {};
  VkFFTLaunchParams parameters_ = {};
};

}  // namespace

std::unique_ptr<Contender> MakeVkfft(const Problem& problem) { return std::make_unique<Vkfft>(problem); }

}  // namespace nablacl::benchmark
