#pragma once

#include <algorithm>

#include "spectral/baseline.hpp"
#include "spectral/fftw.hpp"

namespace nablacl::benchmark {

/// A classical Runge-Kutta step, with one loop before, between and after FFTW's transforms.
///
/// `Domain` is this process's part of the grid. It has a `box`, the fields as `Spectra()` and `Values()`, their
/// transforms, and loops over its rows: of the spectrum by slot, of the state by index, and of the values by offset.
template <class Physics, class R, class Domain>
class FftwStepper {
 public:
  template <class... More>
  explicit FftwStepper(const BaselineSpec& spec, More... more)
      : domain_(spec.box, Physics::kIsComplex, Physics::kInverses, more...),
        step_(static_cast<R>(spec.step)),
        state_(Allocate<R>(3 * Physics::kFields * domain_.box.Kept())) {}

  const Domain& GetDomain() const { return domain_; }
  Complex<R>* State() const { return state_.get(); }
  void Step() { Stage<0>(), Stage<1>(), Stage<2>(), Stage<3>(); }

  /// Calls `visit(x, y, z)` for each mode of the state.
  template <class Visit>
  void ForKeptModes(const Visit& visit) const {
    domain_.ForKeptRows([visit, box = domain_.box](int row_y, int row_z) {
      const int y = box.ModeInRow(1, row_y), z = box.ModeInRow(2, row_z);
      for (int x = 0; x <= box.limit[0]; ++x) visit(x, y, z);
      for (int x = -box.limit[0]; Physics::kIsComplex && x < 0; ++x) visit(x, y, z);
    });
  }

 private:
  template <int kStage>
  void Stage() {
    const auto box = domain_.box;
    const std::size_t pitch = box.SpectrumSize(), size = Physics::kFields * box.Kept();
    Complex<R>*spectra = domain_.Spectra(), *values = domain_.Values(), *state = state_.get();
    domain_.ForModeRows([=](int slot_y, int slot_z) {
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
    for (int f = 0; f < Physics::kInverses; ++f) domain_.Inverse(f);
    domain_.ForPointRows([=](std::size_t offset) {
      Complex<R>* row = values + offset;
#pragma omp simd
      for (int i = 0; i < box.row; ++i) MultiplyPair<Physics>(row + i, pitch);
    });
    for (int f = 0; f < Physics::kForwards; ++f) domain_.Forward(f);
    ForKeptModes([=, dt = step_, scale = 1 / R(box.Points())](int x, int y, int z) {
      UpdateMode<Physics, kStage>(box, x, y, z, spectra, state, state + size, state + 2 * size, dt, scale);
    });
  }

  Domain domain_;
  R step_;
  std::shared_ptr<Complex<R>> state_;
};

}  // namespace nablacl::benchmark
