#include "fft/providers/clfft/clfft_provider.hpp"

#include <clFFT.h>
#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <mutex>

#include "fft/providers/test_bed.hpp"

namespace nablacl::fft {
namespace {

void Check(clfftStatus status) {
  if (status != CLFFT_SUCCESS) throw Refusal(fmt::format("clFFT fails with status {}", static_cast<int>(status)));
}

// Its tables are then about to go, and a static backend may outlive them.
std::atomic<bool> is_exiting = false;

// clFFT keeps its plans and kernels in global tables that are not safe between threads. It is never torn down, as that
// would also end the plans of the process's other users of it.
std::unique_lock<std::mutex> LockLibrary() {
  static std::mutex mutex;
  static std::once_flag set_up;
  std::call_once(set_up, [] {
    Check(clfftSetup(nullptr));
    std::atexit([] { is_exiting = true; });
  });
  return std::unique_lock(mutex);
}

void CheckLimits(const Geometry& geometry) {
  if (geometry.kind != FftKind::kComplex) throw Refusal("clFFT has no sine or cosine transforms");
  if (geometry.Bytes(kSignal) >= std::size_t{1} << 32) throw Refusal("clFFT is limited to arrays below 4 GiB");
  for (const Axis& axis : geometry.axes) {
    std::size_t rest = axis.IsTransformed() ? axis.length : 1;
    for (const std::size_t prime : {2, 3, 5, 7, 11, 13}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest != 1) throw Refusal(fmt::format("clFFT takes no prime factor above 13, and {} has one", axis.length));
  }
}

// clFFT has no offsets.
cl::Buffer SubBuffer(const Location& location, std::size_t bytes) {
  if (bytes == 0) return {};
  const Span span = SpanOf(location, bytes);
  const cl_buffer_region region = {span.begin, bytes};
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(clCreateSubBuffer(span.root, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  CheckOpencl(status, "dividing an FFT's workspace");
  return buffer;
}

struct PlanHandle {
  PlanHandle() = default;
  PlanHandle(const PlanHandle&) = delete;
  PlanHandle& operator=(const PlanHandle&) = delete;
  ~PlanHandle() {
    const auto lock = LockLibrary();
    if (value != 0 && !is_exiting) clfftDestroyPlan(&value);
  }
  clfftPlanHandle value = 0;
};

class ClfftTransform : public Transform {
 public:
  ClfftTransform(const OpenclBackend& backend, const Geometry& geometry) : bytes_(geometry.Bytes(kSignal)) {
    std::vector<std::size_t> lengths;
    std::size_t batch = 1;
    for (const Axis& axis : geometry.axes) {
      if (axis.IsTransformed()) {
        lengths.push_back(axis.length);
      } else {
        batch *= axis.length;
      }
    }
    cl_command_queue queue = OnPlanningQueue(backend).Queue()();
    const auto lock = LockLibrary();
    // The default plan is complex, interleaved, dense and in place.
    Check(clfftCreateDefaultPlan(&plan_.value, backend.Context()(), static_cast<clfftDim>(lengths.size()),
                                 lengths.data()));
    Check(clfftSetPlanPrecision(plan_.value, geometry.precision == Precision::kDouble ? CLFFT_DOUBLE : CLFFT_SINGLE));
    Check(clfftSetPlanBatchSize(plan_.value, batch));
    Check(clfftSetPlanScale(plan_.value, CLFFT_BACKWARD, 1));
    Check(clfftBakePlan(plan_.value, 1, &queue, nullptr, nullptr));
    Check(clfftGetTmpBufSize(plan_.value, &scratch_bytes));
  }

  void Run(Chain& chain, Side from, const Bindings& bindings) const override {
    cl::Buffer data = SubBuffer(bindings[kInput], bytes_);
    const cl::Buffer scratch = SubBuffer(bindings[kScratch], scratch_bytes);
    cl_command_queue queue = chain.Queue();
    const auto lock = LockLibrary();
    chain.Add("clFFT", [&](cl_uint count, const cl_event* wait_for, cl_event* event) {
      return clfftEnqueueTransform(plan_.value, from == kSignal ? CLFFT_FORWARD : CLFFT_BACKWARD, 1, &queue, count,
                                   wait_for, event, &data(), nullptr, scratch());
    });
  }

 private:
  PlanHandle plan_;
  std::size_t bytes_;
};

class ClfftProvider : public Provider {
 public:
  FftProvider Id() const override { return FftProvider::kClfft; }
  PassForm Form() const override { return PassForm::kWholeArray; }

  std::string Version() const override {
    cl_uint major = 0;
    cl_uint minor = 0;
    cl_uint patch = 0;
    Check(clfftGetVersion(&major, &minor, &patch));
    return fmt::format("{}.{}.{}", major, minor, patch);
  }

  std::unique_ptr<Transform> Plan(const OpenclBackend& backend, const Geometry& geometry,
                                  const FftSpec& spec) const override {
    CheckLimits(geometry);
    auto transform = std::make_unique<ClfftTransform>(backend, geometry);
    const Geometry checked = TestBed::Affordable(backend, geometry);
    if (checked.Key() == geometry.Key()) {
      TestBed(backend, geometry).Check(*transform, "clFFT");
    } else {
      Plan(backend, checked, spec);
    }
    return transform;
  }
};

}  // namespace

const Provider& Clfft() {
  static const ClfftProvider provider;
  return provider;
}

}  // namespace nablacl::fft
