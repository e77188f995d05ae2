#include "fft/contender.hpp"

#ifdef NABLACL_WITH_CUFFT
#include <cuda_runtime_api.h>
#include <cufftXt.h>

#include <array>

namespace nablacl::benchmark {
namespace {

class Cufft : public Contender {
 public:
  explicit Cufft(const Problem& problem) {
    if (cudaMalloc(&data_, problem.Bytes()) != cudaSuccess) throw Error("CUDA has no device");
    std::vector<int> n(problem.spec.shape.begin(), problem.spec.shape.end());
    const std::array types =
        problem.IsDouble() ? std::array{CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D} : std::array{CUFFT_C2C, CUFFT_R2C, CUFFT_C2R};
    for (const int from : {0, 1}) {
      // Without a layout, cuFFT takes real rows in place to be padded.
      if (cufftPlanMany(&plans_[from], static_cast<int>(n.size()), n.data(), nullptr, 1, 0, nullptr, 1, 0,
                        types[problem.IsReal() ? 1 + from : 0],
                        static_cast<int>(problem.spec.batch)) != CUFFT_SUCCESS) {
        throw Error("cuFFT refuses");
      }
    }
  }
  ~Cufft() override {
    for (const cufftHandle plan : plans_) cufftDestroy(plan);
    cudaFree(data_);
  }

  void Write(const std::vector<char>& bytes) override {
    cudaMemcpy(data_, bytes.data(), bytes.size(), cudaMemcpyDefault);
  }
  void Read(std::vector<char>& bytes) override { cudaMemcpy(bytes.data(), data_, bytes.size(), cudaMemcpyDefault); }
  void Run(bool inverse) override {
    cufftXtExec(plans_[inverse], data_, data_, inverse ? CUFFT_INVERSE : CUFFT_FORWARD);
  }
  void Finish() override { cudaDeviceSynchronize(); }

 private:
  void* data_ = nullptr;
  std::array<cufftHandle, 2> plans_{};
};

}  // namespace

std::unique_ptr<Contender> MakeCufft(const Problem& problem) { return std::make_unique<Cufft>(problem); }

}  // namespace nablacl::benchmark
#else
std::unique_ptr<nablacl::benchmark::Contender> nablacl::benchmark::MakeCufft(const Problem&) {
  throw Error("this build has no cuFFT");
}
#endif
