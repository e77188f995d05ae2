// Hand-written FFTW: threaded, measured plans in place, and one OpenMP loop before, between and after them.
#include <fftw3.h>
#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <functional>
#include <type_traits>

#include "spectral/baseline.hpp"

namespace nablacl::benchmark {
namespace {

/// Calls FFTW's function of that name for the precision R.
#define FFTW(name, ...) std::get<std::is_same_v<R, double> ? 0 : 1>(std::pair(&fftw_##name, &fftwf_##name))(__VA_ARGS__)

/// On huge pages, as the backend's buffers are.
template <class R>
std::shared_ptr<Complex<R>> Allocate(std::size_t count) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t bytes = (count * sizeof(Complex<R>) / kHugePage + 1) * kHugePage;
  auto* memory = static_cast<Complex<R>*>(std::aligned_alloc(kHugePage, bytes));
  madvise(memory, bytes, MADV_HUGEPAGE);
  std::fill_n(memory, count, Complex<R>{});
  return {memory, [](void* p) { std::free(p); }};
}

/// A transform of one field in place. Real rows are padded to whole complex rows.
template <class R>
std::function<void(Complex<R>*)> Plan(const Box& box, bool is_complex, bool is_forward, Complex<R>* data) {
  using Pair = R[2];
  // Threads only slow a short line down.
  FFTW(init_threads);
  FFTW(plan_with_nthreads, box.Points() >= 16384 ? omp_get_max_threads() : 1);
  const int reversed[] = {box.points[2], box.points[1], box.points[0]}, *shape = reversed + 3 - box.dimensions;
  const auto pairs = [](Complex<R>* p) { return reinterpret_cast<Pair*>(p); };
  auto* raw = is_complex
                  ? FFTW(plan_dft, box.dimensions, shape, pairs(data), pairs(data), is_forward ? -1 : 1, FFTW_MEASURE)
              : is_forward ? FFTW(plan_dft_r2c, box.dimensions, shape, &data->re, pairs(data), FFTW_MEASURE)
                           : FFTW(plan_dft_c2r, box.dimensions, shape, pairs(data), &data->re, FFTW_MEASURE);
  const std::shared_ptr<std::remove_pointer_t<decltype(raw)>> plan(raw, [](auto* p) { FFTW(destroy_plan, p); });
  return [=](Complex<R>* p) {
    if (is_complex) return FFTW(execute_dft, plan.get(), pairs(p), pairs(p));
    is_forward ? FFTW(execute_dft_r2c, plan.get(), &p->re, pairs(p))
               : FFTW(execute_dft_c2r, plan.get(), pairs(p), &p->re);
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

template <class Physics, class R>
class Stepper : public Baseline {
 public:
  explicit Stepper(const BaselineSpec& spec)
      : box_(spec.box),
        step_(static_cast<R>(spec.step)),
        state_(Allocate<R>(3 * Physics::kFields * box_.Kept())),
        spectra_(Allocate<R>(Physics::kInverses * box_.SpectrumSize())),
        inverse_(Plan(box_, Physics::kIsComplex, false, spectra_.get())),
        forward_(Plan(box_, Physics::kIsComplex, true, spectra_.get())) {}

  void Write(const std::vector<double>& values) override { std::ranges::copy(values, &state_->re); }
  std::vector<double> Read(std::size_t count) override { return {&state_->re, &state_->re + count}; }
  void Run() override { Stage<0>(), Stage<1>(), Stage<2>(), Stage<3>(); }
  void Finish() override {}

 private:
  template <int kStage>
  void Stage() {
    const Box box = box_;
    const std::size_t pitch = box.SpectrumSize(), size = Physics::kFields * box.Kept();
    Complex<R>*spectra = spectra_.get(), *state = state_.get();
    ForRows(box.points[1], box.points[2], [=](int slot_y, int slot_z) {
      const int y = box.ModeInSlot(1, slot_y), z = box.ModeInSlot(2, slot_z);
      Complex<R>* row = spectra + box.SpectrumIndex(0, y, z);
      const int positive = box.Keeps(1, y) && box.Keeps(2, z) ? box.limit[0] + 1 : 0;
      const int negative = Physics::kIsComplex && positive > 0 ? box.limit[0] : 0;
      const auto load = [&](int x, int slot) {
        Complex<R> out[Physics::kInverses];
        LoadMode<Physics>(box, x, y, z, state + InputOf(kStage) * size, out);
        for (int f = 0; f < Physics::kInverses; ++f) row[f * pitch + slot] = out[f];
      };
      for (int x = 0; x < positive; ++x) load(x, x);
      for (int x = -negative; x < 0; ++x) load(x, x + box.row);
      for (int f = 0; f < Physics::kInverses; ++f)
        std::fill(row + f * pitch + positive, row + f * pitch + box.row - negative, Complex<R>{});
    });
    for (int f = 0; f < Physics::kInverses; ++f) inverse_(spectra + f * pitch);
    ForRows(box.points[1], box.points[2], [=](int y, int z) {
      Complex<R>* row = spectra + box.SpectrumIndex(0, y, z);
#pragma omp simd
      for (int i = 0; i < box.row; ++i) MultiplyPair<Physics>(row + i, pitch);
    });
    for (int f = 0; f < Physics::kForwards; ++f) forward_(spectra + f * pitch);
    ForRows(box.modes[1], box.modes[2], [=, dt = step_](int row_y, int row_z) {
      const int y = box.ModeInRow(1, row_y), z = box.ModeInRow(2, row_z);
      const auto update = [&](int x) {
        UpdateMode<Physics, kStage>(box, x, y, z, spectra, state, state + size, state + 2 * size, dt,
                                    1 / R(box.Points()));
      };
      for (int x = 0; x <= box.limit[0]; ++x) update(x);
      for (int x = -box.limit[0]; Physics::kIsComplex && x < 0; ++x) update(x);
    });
  }

  Box box_;
  R step_;
  std::shared_ptr<Complex<R>> state_, spectra_;
  std::function<void(Complex<R>*)> inverse_, forward_;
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
  return spec.is_double ? MakeBaselineOf<Stepper, Poisson, double>(spec)
                        : MakeBaselineOf<Stepper, Poisson, float>(spec);
}

}  // namespace nablacl::benchmark
