// Hand-written cuFFT: one fused kernel before, between and after the transforms, replayed as a CUDA graph.
#include <cufftXt.h>

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "spectral/baseline.hpp"

namespace nablacl::benchmark {
namespace {

constexpr int kBlock = 256;

void Check(int status) {
  if (status != 0) throw std::runtime_error("a CUDA or cuFFT call failed with status " + std::to_string(status));
}

template <class T>
std::shared_ptr<T> Allocate(std::size_t count) {
  T* memory = nullptr;
  Check(cudaMalloc(&memory, count * sizeof(T)));
  Check(cudaMemset(memory, 0, count * sizeof(T)));
  return {memory, cudaFree};
}

template <class R>
void Upload(void* to, const std::vector<double>& values) {
  const std::vector<R> converted(values.begin(), values.end());
  Check(cudaMemcpy(to, converted.data(), converted.size() * sizeof(R), cudaMemcpyHostToDevice));
  Check(cudaDeviceSynchronize());
}

template <class R>
std::vector<double> Download(const void* from, std::size_t count) {
  std::vector<R> values(count);
  Check(cudaDeviceSynchronize());
  Check(cudaMemcpy(values.data(), from, count * sizeof(R), cudaMemcpyDeviceToHost));
  return {values.begin(), values.end()};
}

/// A launch with one thread for each of `row` · `rows` elements in each of `planes` planes.
dim3 Blocks(int row, int rows, int planes) { return dim3((row * rows + kBlock - 1) / kBlock, planes); }

/// A thread's member, and its element among the `count` of a plane.
__device__ uint2 PlaceIn(const Box& box, unsigned count) {
  const unsigned i = blockIdx.x * kBlock + threadIdx.x, member = box.members > 1 ? i / count : i >= count;
  return {member, i - member * count};
}

class Graphed : public Baseline {
 public:
  Graphed() { Check(cudaStreamCreate(&stream_)); }
  ~Graphed() override {
    ReleasePlans();
    cudaStreamDestroy(stream_);
  }
  void Run() override { Check(cudaGraphLaunch(graph_, stream_)); }
  void Finish() override { Check(cudaStreamSynchronize(stream_)); }

 protected:
  template <class R>
  cufftHandle Plan(const Box& box, bool is_complex, bool is_forward, int batch) {
    constexpr bool kIsDouble = sizeof(R) == 8;
    const cudaDataType complex = kIsDouble ? CUDA_C_64F : CUDA_C_32F, real = is_complex  ? complex
                                                                             : kIsDouble ? CUDA_R_64F
                                                                                         : CUDA_R_32F;
    long long shape[3] = {box.points[2], box.points[1], box.points[0]};
    cufftHandle plan = 0;
    std::size_t work = 0;
    Check(cufftCreate(&plan));
    plans_.push_back(plan);
    Check(cufftXtMakePlanMany(plan, box.dimensions, shape + 3 - box.dimensions, nullptr, 1, 0,
                              is_forward ? real : complex, nullptr, 1, 0, is_forward ? complex : real,
                              batch * box.members, &work, complex));
    Check(cufftSetStream(plan, stream_));
    return plan;
  }

  void ReleasePlans() {
    if (graph_ != nullptr) cudaGraphExecDestroy(graph_);
    graph_ = nullptr;
    for (const cufftHandle plan : plans_) cufftDestroy(plan);
    plans_.clear();
  }

  void Capture(const std::function<void()>& work) {
    cudaGraph_t graph = nullptr;
    Check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal));
    work();
    Check(cudaStreamEndCapture(stream_, &graph));
    Check(cudaGraphInstantiate(&graph_, graph));
    Check(cudaGraphDestroy(graph));
  }

  cudaStream_t stream_ = nullptr;

 private:
  cudaGraphExec_t graph_ = nullptr;
  std::vector<cufftHandle> plans_;
};

/// The sphere of modes that phase shifts keep, and the phases of a shift by half a cell.
template <class R>
struct Shifts {
  __device__ bool Keeps(int x, int y, int z) const {
    return phases == nullptr || weights[0] * x * x + weights[1] * y * y + weights[2] * z * z < 1;
  }
  __device__ Complex<R> Phase(const Box& box, int x, int y, int z) const {
    const auto along = [&](int axis, int mode) { return phases[axis * pitch + box.limit[axis] + mode]; };
    return along(0, x) * along(1, y) * along(2, z);
  }

  const Complex<R>* phases = nullptr;  ///< null under the 2/3 rule
  int pitch = 0;
  double weights[3] = {};
  bool is_shifted = false;
};

template <class Physics, class R>
__global__ void Load(Box box, Shifts<R> shifts, const Complex<R>* __restrict__ state,
                     Complex<R>* __restrict__ spectra) {
  const auto [member, i] = PlaceIn(box, box.row * box.points[1]);
  if (member >= box.members) return;
  state += member * (box.modes[0] * box.modes[1] * box.modes[2]);
  spectra += member * (box.row * box.points[1] * box.points[2]);
  const int x = box.ModeInSlot(0, i % box.row), y = box.ModeInSlot(1, i / box.row), z = box.ModeInSlot(2, blockIdx.y);
  Complex<R> out[Physics::kInverses] = {};
  if (box.Keeps(0, x) && box.Keeps(1, y) && box.Keeps(2, z) && shifts.Keeps(x, y, z)) {
    LoadMode<Physics>(box, x, y, z, state, out);
    for (int f = 0; f < Physics::kInverses && shifts.is_shifted; ++f) out[f] = shifts.Phase(box, x, y, z) * out[f];
  }
  spectra += std::size_t{blockIdx.y} * box.row * box.points[1] + i;
  for (int f = 0; f < Physics::kInverses; ++f) spectra[f * box.SpectrumSize()] = out[f];
}

template <class Physics, class R>
__global__ void Multiply(std::size_t pairs, Complex<R>* values) {
  const std::size_t i = blockIdx.x * std::size_t{kBlock} + threadIdx.x;
  if (i < pairs) MultiplyPair<Physics>(values + i, pairs);
}

template <class Physics, int kStage, class R>
__global__ void Update(Box box, Shifts<R> shifts, const Complex<R>* spectra, Complex<R>* state, R dt, R scale) {
  const auto [member, i] = PlaceIn(box, box.modes[0] * box.modes[1]);
  if (member >= box.members) return;
  state += member * (box.modes[0] * box.modes[1] * box.modes[2]);
  spectra += member * (box.row * box.points[1] * box.points[2]);
  const std::size_t size = Physics::kFields * box.Kept();
  const int x = box.ModeInRow(0, i % box.modes[0]), y = box.ModeInRow(1, i / box.modes[0]),
            z = box.ModeInRow(2, blockIdx.y);
  const auto update = [&](auto factor) {
    UpdateMode<Physics, kStage>(box, x, y, z, spectra, state, state + size, state + 2 * size, dt, factor);
  };
  if (shifts.Keeps(x, y, z)) shifts.is_shifted ? update(scale * shifts.Phase(box, -x, -y, -z)) : update(scale);
}

template <class Physics, class R>
class Stepper : public Graphed {
 public:
  explicit Stepper(const BaselineSpec& spec)
      : box_(spec.box),
        step_(spec.step),
        pairs_(box_.Points() / (Physics::kIsComplex ? 1 : 2)),
        groups_(spec.groups),
        state_(Allocate<Complex<R>>(groups_ * GroupSize())),
        spectra_(Allocate<Complex<R>>(Physics::kInverses * box_.SpectrumSize())),
        values_(Physics::kIsComplex ? spectra_ : Allocate<Complex<R>>(Physics::kInverses * pairs_)) {
    if (spec.shifts) PrepareShifts();
  }

  void Write(const std::vector<double>& values) override {
    for (int group = 0; group < groups_; ++group) Upload<R>(state_.get() + group * GroupSize(), values);
  }
  std::vector<double> Read(std::size_t count) override { return Download<R>(state_.get(), count); }

  /// One field at a time stays in the cache; one batch makes fewer launches.
  bool Choose(int way) override {
    if (way > (Physics::kInverses > 1 && box_.Points() <= (1 << 25) ? 1 : 0)) return false;
    ReleasePlans();
    batched_ = way == 1;
    inverse_ = Plan<R>(box_, Physics::kIsComplex, false, batched_ ? Physics::kInverses : 1);
    forward_ = Plan<R>(box_, Physics::kIsComplex, true, batched_ ? Physics::kForwards : 1);
    Capture([&] {
      for (Complex<R>* state = state_.get(); state < state_.get() + groups_ * GroupSize(); state += GroupSize())
        Stage<0>(state), Stage<1>(state), Stage<2>(state), Stage<3>(state);
    });
    return true;
  }

 private:
  std::size_t GroupSize() const { return 3 * Physics::kFields * box_.Kept(); }

  /// For quadratic terms in a box of two or three dimensions.
  void PrepareShifts() {
    shifts_.pitch = 2 * std::max({box_.limit[0], box_.limit[1], box_.limit[2]}) + 1;
    std::vector<double> phases;
    for (int axis = 0; axis < 3; ++axis) {
      shifts_.weights[axis] = (4.5 + 1e-11) / box_.points[axis] / box_.points[axis];
      for (int index = 0; index < shifts_.pitch; ++index) {
        const double angle = M_PI * (index - box_.limit[axis]) / box_.points[axis];
        phases.insert(phases.end(), {std::cos(angle), std::sin(angle)});
      }
    }
    phases_ = Allocate<Complex<R>>(phases.size() / 2);
    Upload<R>(phases_.get(), phases);
    shifts_.phases = phases_.get();
  }

  template <int kStage>
  void Stage(Complex<R>* state) {
    shifts_.is_shifted = shifts_.phases != nullptr && kStage % 2 == 1;
    Complex<R>*spectra = spectra_.get(), *values = values_.get();
    Load<Physics><<<Blocks(box_.row, box_.points[1] * box_.members, box_.points[2]), kBlock, 0, stream_>>>(
        box_, shifts_, state + InputOf(kStage) * Physics::kFields * box_.Kept(), spectra);
    for (int f = 0; f < (batched_ ? 1 : Physics::kInverses); ++f) {
      Check(cufftXtExec(inverse_, spectra + f * box_.SpectrumSize(), values + f * pairs_, CUFFT_INVERSE));
    }
    Multiply<Physics><<<(pairs_ + kBlock - 1) / kBlock, kBlock, 0, stream_>>>(pairs_, values);
    for (int f = 0; f < (batched_ ? 1 : Physics::kForwards); ++f) {
      Check(cufftXtExec(forward_, values + f * pairs_, spectra + f * box_.SpectrumSize(), CUFFT_FORWARD));
    }
    Update<Physics, kStage><<<Blocks(box_.modes[0], box_.modes[1] * box_.members, box_.modes[2]), kBlock, 0, stream_>>>(
        box_, shifts_, spectra, state, step_, R(box_.members) / box_.Points());
  }

  Box box_;
  R step_;
  std::size_t pairs_;
  int groups_;
  std::shared_ptr<Complex<R>> state_, spectra_, values_, phases_;
  Shifts<R> shifts_;
  cufftHandle inverse_ = 0, forward_ = 0;
  bool batched_ = false;
};

/// With `table`, multiplies by it or, if `width` is given, fills it from the spectrum of the far field.
template <class R>
__global__ void Divide(Box box, Complex<R>* spectrum, R* table, double width, R scale) {
  const unsigned i = blockIdx.x * kBlock + threadIdx.x;
  if (i >= box.row * box.points[1]) return;
  const std::size_t at = std::size_t{blockIdx.y} * box.row * box.points[1] + i;
  const R k2 = box.SquareInSlot<R>(i % box.row, i / box.row, blockIdx.y);
  if (width > 0) table[at] = FreeSymbol(box, k2, spectrum[at].re, width);
  spectrum[at] = (table != nullptr ? table[at] : k2 > 0 ? -scale / k2 : 0) * spectrum[at];
}

template <class R>
__global__ void CopyCorner(Box box, const R* __restrict__ from, int from_factor, R* __restrict__ to, int to_factor) {
  const unsigned i = blockIdx.x * kBlock + threadIdx.x, x = i % box.points[0], y = i / box.points[0];
  const auto at = [&](int factor) {
    return (std::size_t{blockIdx.y} * factor * box.points[1] + y) * factor * box.points[0] + x;
  };
  if (y < box.points[1]) to[at(to_factor)] = from[at(from_factor)];
}

template <class R>
class Poisson : public Graphed {
 public:
  explicit Poisson(const BaselineSpec& spec)
      : source_(Allocate<R>(spec.box.Points())), solution_(Allocate<R>(spec.box.Points())) {
    const bool is_free = spec.equation == "poisson_free";
    const Box box = PoissonBox(spec.box, is_free);
    spectrum_ = Allocate<Complex<R>>(box.SpectrumSize());
    const cufftHandle forward = Plan<R>(box, false, true, 1), inverse = Plan<R>(box, false, false, 1);
    const auto divide = [&](double width) {
      Divide<<<Blocks(box.row, box.points[1], box.points[2]), kBlock, 0, stream_>>>(box, spectrum_.get(), table_.get(),
                                                                                    width, R(1) / box.Points());
    };
    // The padding of the source stays zero, since the result goes to another array.
    padded_source_ = is_free ? Allocate<R>(box.Points()) : source_;
    padded_solution_ = is_free ? Allocate<R>(box.Points()) : solution_;
    if (is_free) {
      table_ = Allocate<R>(box.SpectrumSize());
      Upload<R>(padded_solution_.get(), FarGreen(box));
      Check(cufftXtExec(forward, padded_solution_.get(), spectrum_.get(), CUFFT_FORWARD));
      divide(GreenWidth(box));
    }
    const dim3 corner = Blocks(spec.box.points[0], spec.box.points[1], spec.box.points[2]);
    Capture([&] {
      if (is_free) CopyCorner<<<corner, kBlock, 0, stream_>>>(spec.box, source_.get(), 1, padded_source_.get(), 2);
      Check(cufftXtExec(forward, padded_source_.get(), spectrum_.get(), CUFFT_FORWARD));
      divide(0);
      Check(cufftXtExec(inverse, spectrum_.get(), padded_solution_.get(), CUFFT_INVERSE));
      if (is_free) CopyCorner<<<corner, kBlock, 0, stream_>>>(spec.box, padded_solution_.get(), 2, solution_.get(), 1);
    });
  }

  void Write(const std::vector<double>& values) override { Upload<R>(source_.get(), values); }
  std::vector<double> Read(std::size_t count) override { return Download<R>(solution_.get(), count); }

 private:
  std::shared_ptr<R> source_, solution_, padded_source_, padded_solution_, table_;
  std::shared_ptr<Complex<R>> spectrum_;
};

}  // namespace

std::unique_ptr<Baseline> MakeCufftBaseline(const BaselineSpec& spec) {
  return spec.is_double ? MakeBaselineOf<Stepper, Poisson, double>(spec)
                        : MakeBaselineOf<Stepper, Poisson, float>(spec);
}

}  // namespace nablacl::benchmark
