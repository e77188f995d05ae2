#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "spectral/physics.hpp"

namespace nablacl::benchmark {

/// The grid and the kept modes, in x, y, z order.
struct Box {
  int points[3] = {1, 1, 1};
  int limit[3] = {0, 0, 0};
  int modes[3] = {1, 1, 1};  ///< stored; a complex field has both signs along x
  int row = 1;               ///< the length of a row of the transform's spectrum
  int dimensions = 0;
  int members = 1;  ///< each field holds them one after another, and the three sizes count all
  double fundamental[3] = {0, 0, 0};

  BOTH std::size_t Points() const { return std::size_t{1} * members * points[0] * points[1] * points[2]; }
  BOTH std::size_t Kept() const { return std::size_t{1} * members * modes[0] * modes[1] * modes[2]; }
  BOTH std::size_t SpectrumSize() const { return std::size_t{1} * members * row * points[1] * points[2]; }
  BOTH double Spacing(int axis) const { return 2 * M_PI / fundamental[axis] / points[axis]; }
  BOTH int ModeInSlot(int axis, int slot) const { return 2 * slot <= points[axis] ? slot : slot - points[axis]; }
  BOTH int ModeInRow(int axis, int index) const { return index <= limit[axis] ? index : index - modes[axis]; }
  BOTH bool Keeps(int axis, int mode) const { return -limit[axis] <= mode && mode <= limit[axis]; }
  template <class R>
  BOTH R SquareInSlot(int x, int y, int z) const {
    const R k[3] = {R(fundamental[0]) * x, R(fundamental[1]) * ModeInSlot(1, y), R(fundamental[2]) * ModeInSlot(2, z)};
    return Square(k);
  }
  BOTH std::size_t StateIndex(int x, int y, int z) const {
    return (std::size_t{1} * (z < 0 ? z + modes[2] : z) * modes[1] + (y < 0 ? y + modes[1] : y)) * modes[0] +
           (x < 0 ? x + modes[0] : x);
  }
  BOTH std::size_t SpectrumIndex(int x, int y, int z) const {
    return (std::size_t{1} * (z < 0 ? z + points[2] : z) * points[1] + (y < 0 ? y + points[1] : y)) * row +
           (x < 0 ? x + row : x);
  }
};

/// Hand-written code for one job: a classical Runge-Kutta step, or a Poisson solve.
class Baseline {
 public:
  virtual ~Baseline() = default;
  /// The state, [field][z][y][x], as interleaved real and imaginary parts; or a Poisson solve's source.
  virtual void Write(const std::vector<double>& values) = 0;
  /// The first `count` numbers of the state, or of the solution.
  virtual std::vector<double> Read(std::size_t count) = 0;
  virtual void Run() = 0;
  virtual void Finish() = 0;
  /// Sets up one of several ways to do the job, of which the benchmark reports the fastest. False past the last.
  virtual bool Choose(int way) { return way == 0; }
};

struct BaselineSpec {
  std::string equation;
  Box box;
  bool is_double = true;
  double step = 0;
  bool shifts = false;  ///< a sphere of modes, with every other stage on a shifted grid; only for cuFFT
  int groups = 1;       ///< of the box's members, which take a step one after another. Each starts from the same state
};

/// Null if the equation has no baseline.
std::unique_ptr<Baseline> MakeFftwBaseline(const BaselineSpec& spec);
std::unique_ptr<Baseline> MakeCufftBaseline(const BaselineSpec& spec);

/// A `Stepper<Physics, R>` for the equation, made from `spec` and `more`. Null if there is none.
template <class Base, template <class, class> class Stepper, class R, class... More>
std::unique_ptr<Base> MakeStepperOf(const BaselineSpec& spec, More... more) {
  const std::string& name = spec.equation;
  if (name == "navier_stokes") return std::make_unique<Stepper<NavierStokes, R>>(spec, more...);
  if (name == "mhd") return std::make_unique<Stepper<Mhd, R>>(spec, more...);
  if (name == "vorticity") return std::make_unique<Stepper<Vorticity, R>>(spec, more...);
  if (name == "kuramoto_sivashinsky") return std::make_unique<Stepper<KuramotoSivashinsky, R>>(spec, more...);
  if (name == "cahn_hilliard") return std::make_unique<Stepper<CahnHilliard, R>>(spec, more...);
  if (name == "gross_pitaevskii") return std::make_unique<Stepper<GrossPitaevskii, R>>(spec, more...);
  return nullptr;
}

template <template <class, class> class Stepper, template <class> class Poisson, class R>
std::unique_ptr<Baseline> MakeBaselineOf(const BaselineSpec& spec) {
  if (spec.equation == "poisson" || spec.equation == "poisson_free") return std::make_unique<Poisson<R>>(spec);
  return MakeStepperOf<Baseline, Stepper, R>(spec);
}

/// The input of the inverse transforms at one mode that the state keeps.
template <class Physics, class R, class AnyBox>
BOTH void LoadMode(const AnyBox& box, int x, int y, int z, const Complex<R>* __restrict__ state, Complex<R>* out) {
  const R k[3] = {R(box.fundamental[0]) * x, R(box.fundamental[1]) * y, R(box.fundamental[2]) * z};
  Complex<R> u[Physics::kFields];
  for (int f = 0; f < Physics::kFields; ++f) u[f] = state[f * box.Kept() + box.StateIndex(x, y, z)];
  Physics::Load(k, u, out);
}

/// The register that a stage reads.
constexpr int InputOf(int stage) { return stage < 2 ? stage : 2; }

/// One stage's update at one mode. The first two slopes are read back from their stage values, and the last one's
/// linear part is added a stage early, so a step moves the state 12 times: the fewest if each stage's input is stored.
template <class Physics, int kStage, class R, class AnyBox, class Scale>
BOTH void UpdateMode(const AnyBox& box, int x, int y, int z, const Complex<R>* __restrict__ spectra,
                     Complex<R>* __restrict__ r0, Complex<R>* __restrict__ r1, Complex<R>* __restrict__ r2, R dt,
                     Scale scale) {
  const R k[3] = {R(box.fundamental[0]) * x, R(box.fundamental[1]) * y, R(box.fundamental[2]) * z};
  constexpr int kFields = Physics::kFields;
  Complex<R> n[Physics::kForwards], start[kFields], first[kFields], second[kFields], rate[kFields];
  for (int f = 0; f < Physics::kForwards; ++f)
    n[f] = scale * spectra[f * box.SpectrumSize() + box.SpectrumIndex(x, y, z)];
  for (int f = 0; f < kFields; ++f) {
    const std::size_t at = f * box.Kept() + box.StateIndex(x, y, z);
    if (kStage < 3) start[f] = r0[at];
    if (kStage > 0) first[f] = r1[at];
    if (kStage == 2) second[f] = r2[at];
  }
  Physics::Rate(k, n, rate);
  for (int f = 0; f < kFields; ++f) {
    const std::size_t at = f * box.Kept() + box.StateIndex(x, y, z);
    if (kStage == 0) r1[at] = start[f] + dt / 2 * (rate[f] + Physics::Linear(k, start[f]));
    if (kStage == 1) r2[at] = start[f] + dt / 2 * (rate[f] + Physics::Linear(k, first[f]));
    if (kStage == 2) {
      const Complex<R> third = dt * (rate[f] + Physics::Linear(k, second[f])), end = start[f] + third;
      r2[at] = end;
      r1[at] =
          start[f] +
          R(1) / 3 * ((first[f] - start[f]) + R(2) * (second[f] - start[f]) + third + dt / 2 * Physics::Linear(k, end));
    }
    if (kStage == 3) r0[at] = first[f] + dt / 6 * rate[f];
  }
}

/// The products at one complex point, or at two real ones. `pitch` is the distance between fields.
template <class Physics, class R>
BOTH void MultiplyPair(Complex<R>* values, std::size_t pitch) {
  Complex<R> in[Physics::kInverses], out[Physics::kForwards];
  for (int f = 0; f < Physics::kInverses; ++f) in[f] = values[f * pitch];
  if constexpr (Physics::kIsComplex) {
    Physics::Multiply(in, out);
  } else {
    R even[Physics::kInverses], odd[Physics::kInverses], even_out[Physics::kForwards], odd_out[Physics::kForwards];
    for (int f = 0; f < Physics::kInverses; ++f) {
      even[f] = in[f].re;
      odd[f] = in[f].im;
    }
    Physics::Multiply(even, even_out);
    Physics::Multiply(odd, odd_out);
    for (int f = 0; f < Physics::kForwards; ++f) out[f] = {even_out[f], odd_out[f]};
  }
  for (int f = 0; f < Physics::kForwards; ++f) values[f * pitch] = out[f];
}

/// For a Poisson solve on `box`: the grid of its transforms, which is doubled in free space.
Box PoissonBox(const Box& box, bool is_free);
/// The smooth far part of the free-space Green's function at the points of the doubled 3-D grid, and its width.
/// It is the split that nablacl makes, so both compute the same thing.
double GreenWidth(const Box& doubled);
std::vector<double> FarGreen(const Box& doubled);

/// What a solve in free space multiplies a mode by, given the transform of FarGreen there.
BOTH double FreeSymbol(const Box& box, double k2, double far, double width) {
  const double near = k2 > 0 ? expm1(-k2 * width * width / 4) / k2 : -width * width / 4;
  return (far * box.Spacing(0) * box.Spacing(1) * box.Spacing(2) + near) / static_cast<double>(box.Points());
}

}  // namespace nablacl::benchmark
