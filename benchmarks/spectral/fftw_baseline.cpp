// Hand-written FFTW: threaded, measured plans in place, and one OpenMP loop before, between and after them.
#include <omp.h>

#include <algorithm>
#include <functional>

#include "spectral/fftw.hpp"
#include "spectral/fftw_stepper.hpp"

namespace nablacl::benchmark {
namespace {

/// A transform of one field in place. Real rows are padded to whole complex rows.
template <class R>
std::function<void(Complex<R>*)> Plan(const Box& box, bool is_complex, bool is_forward, Complex<R>* data) {
  // Threads only slow a short line down.
  FFTW(init_threads);
  FFTW(plan_with_nthreads, box.Points() >= 16384 ? omp_get_max_threads() : 1);
  const int reversed[] = {box.points[2], box.points[1], box.points[0]}, *shape = reversed + 3 - box.dimensions;
  auto* raw = is_complex
                  ? FFTW(plan_dft, box.dimensions, shape, Pairs(data), Pairs(data), is_forward ? -1 : 1, FFTW_MEASURE)
              : is_forward ? FFTW(plan_dft_r2c, box.dimensions, shape, &data->re, Pairs(data), FFTW_MEASURE)
                           : FFTW(plan_dft_c2r, box.dimensions, shape, Pairs(data), &data->re, FFTW_MEASURE);
  const FftwPlan<R> plan = Own<R>(raw);
  return [=](Complex<R>* p) {
    if (is_complex) return FFTW(execute_dft, plan.get(), Pairs(p), Pairs(p));
    is_forward ? FFTW(execute_dft_r2c, plan.get(), &p->re, Pairs(p))
               : FFTW(execute_dft_c2r, plan.get(), Pairs(p), &p->re);
  };
}

/// Calls `visit(y, z)` for each row, on all cores if there are many.
template <class Visit>
void ForRows(int ny, int nz, const Visit& visit) {
  if (ny * nz == 1) return visit(0, 0);
#pragma omp parallel for collapse(2)
  for (int z = 0; z < nz; ++z) {
    for (int y = 0; y < ny; ++y) visit(y, z);
  }
}

/// The whole grid, for FftwStepper.
template <class R>
struct Threads {
  Threads(const Box& grid, bool is_complex, int fields)
      : box(grid),
        memory(Allocate<R>(fields * box.SpectrumSize())),
        inverse(Plan(box, is_complex, false, memory.get())),
        forward(Plan(box, is_complex, true, memory.get())) {}

  template <class Visit>
  void ForModeRows(const Visit& visit) const {
    ForRows(box.points[1], box.points[2], visit);
  }
  template <class Visit>
  void ForPointRows(const Visit& visit) const {
    ForRows(box.points[1], box.points[2], [visit, box = box](int y, int z) { visit(box.SpectrumIndex(0, y, z)); });
  }
  template <class Visit>
  void ForKeptRows(const Visit& visit) const {
    ForRows(box.modes[1], box.modes[2], visit);
  }
  Complex<R>* Spectra() const { return memory.get(); }
  Complex<R>* Values() const { return memory.get(); }
  void Inverse(int field) const { inverse(memory.get() + field * box.SpectrumSize()); }
  void Forward(int field) const { forward(memory.get() + field * box.SpectrumSize()); }

  Box box;
  std::shared_ptr<Complex<R>> memory;
  std::function<void(Complex<R>*)> inverse, forward;
};

template <class Physics, class R>
class Stepper : public Baseline {
 public:
  explicit Stepper(const BaselineSpec& spec) : stepper_(spec) {}

  void Write(const std::vector<double>& values) override { std::ranges::copy(values, &stepper_.State()->re); }
  std::vector<double> Read(std::size_t count) override {
    return {&stepper_.State()->re, &stepper_.State()->re + count};
  }
  void Run() override { stepper_.Step(); }
  void Finish() override {}

 private:
  FftwStepper<Physics, R, Threads<R>> stepper_;
};

/// Each core takes whole steps of one member after another, in arrays of its own that stay in its cache.
template <class Physics, class R>
class Ensemble : public Baseline {
 public:
  explicit Ensemble(const BaselineSpec& spec)
      : members_(spec.groups), size_(Physics::kFields * spec.box.Kept()), states_(Allocate<R>(members_ * size_)) {
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);  // for the plans
    for (int thread = 0; thread < threads; ++thread) steppers_.emplace_back(spec);
    omp_set_num_threads(threads);
  }

  void Write(const std::vector<double>& values) override {
    for (int member = 0; member < members_; ++member) std::ranges::copy(values, &states_.get()[member * size_].re);
  }
  std::vector<double> Read(std::size_t count) override { return {&states_->re, &states_->re + count}; }
  void Finish() override {}

  void Run() override {
#pragma omp parallel for schedule(dynamic, 1 + members_ / 128)
    for (int member = 0; member < members_; ++member) {
      auto& stepper = steppers_[omp_get_thread_num()];
      std::copy_n(states_.get() + member * size_, size_, stepper.State());
      stepper.Step();
      std::copy_n(stepper.State(), size_, states_.get() + member * size_);
    }
  }

 private:
  int members_;
  std::size_t size_;
  std::shared_ptr<Complex<R>> states_;
  std::vector<FftwStepper<Physics, R, Threads<R>>> steppers_;
};

template <class R>
class Poisson : public Baseline {
 public:
  explicit Poisson(const BaselineSpec& spec)
      : grid_(spec.box),
        box_(PoissonBox(grid_, spec.equation == "poisson_free")),
        solution_(grid_.Points()),
        spectrum_(Allocate<R>(box_.SpectrumSize())),
        forward_(Plan(box_, false, true, spectrum_.get())),
        inverse_(Plan(box_, false, false, spectrum_.get())) {
    if (box_.Points() == grid_.Points()) return;
    const std::vector<double> far = FarGreen(box_);
    const double width = GreenWidth(box_);
    Transform(box_, far.data());
    table_.resize(box_.SpectrumSize());
    ForRows(box_.points[1], box_.points[2], [&](int y, int z) {
      for (int x = 0; x < box_.row; ++x) {
        const std::size_t at = box_.SpectrumIndex(x, y, z);
        table_[at] =
            static_cast<R>(FreeSymbol(box_, box_.SquareInSlot<double>(x, y, z), spectrum_.get()[at].re, width));
      }
    });
  }

  void Write(const std::vector<double>& values) override { source_.assign(values.begin(), values.end()); }
  std::vector<double> Read(std::size_t count) override { return {solution_.data(), solution_.data() + count}; }
  void Finish() override {}

  void Run() override {
    Transform(grid_, source_.data());
    ForRows(box_.points[1], box_.points[2], [&, box = box_, scale = 1 / R(box_.Points())](int y, int z) {
      const std::size_t first = box.SpectrumIndex(0, y, z);
      Complex<R>* row = spectrum_.get() + first;
      for (int x = 0; x < box.row; ++x) {
        const R k2 = box.SquareInSlot<R>(x, y, z);
        row[x] = (!table_.empty() ? table_[first + x] : k2 > 0 ? -scale / k2 : 0) * row[x];
      }
    });
    inverse_(spectrum_.get());
    ForRows(grid_.points[1], grid_.points[2], [&](int y, int z) {
      std::copy_n(Row(y, z), grid_.points[0], &solution_[(std::size_t{1} * z * grid_.points[1] + y) * grid_.points[0]]);
    });
  }

 private:
  R* Row(int y, int z) const { return &spectrum_.get()[box_.SpectrumIndex(0, y, z)].re; }

  /// Pads values on `from` with zeros, and transforms them.
  template <class T>
  void Transform(const Box& from, const T* values) {
    ForRows(box_.points[1], box_.points[2], [&](int y, int z) {
      const int count = y < from.points[1] && z < from.points[2] ? from.points[0] : 0;
      if (count > 0) std::copy_n(values + (std::size_t{1} * z * from.points[1] + y) * from.points[0], count, Row(y, z));
      std::fill(Row(y, z) + count, Row(y, z) + box_.points[0], 0);
    });
    forward_(spectrum_.get());
  }

  Box grid_, box_;
  std::vector<R> source_, solution_, table_;
  std::shared_ptr<Complex<R>> spectrum_;
  std::function<void(Complex<R>*)> forward_, inverse_;
};

}  // namespace

std::unique_ptr<Baseline> MakeFftwBaseline(const BaselineSpec& spec) {
  if (spec.groups > 1)
    return spec.is_double ? MakeStepperOf<Baseline, Ensemble, double>(spec)
                          : MakeStepperOf<Baseline, Ensemble, float>(spec);
  return spec.is_double ? MakeBaselineOf<Stepper, Poisson, double>(spec)
                        : MakeBaselineOf<Stepper, Poisson, float>(spec);
}

}  // namespace nablacl::benchmark
