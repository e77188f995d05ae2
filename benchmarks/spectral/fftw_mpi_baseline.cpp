// Hand-written FFTW-MPI: one thread a rank, measured plans, and transposed spectra, so one exchange a transform.
#include "spectral/fftw_mpi_baseline.hpp"

#include <fftw3-mpi.h>

#include <algorithm>

#include "spectral/fftw.hpp"
#include "spectral/fftw_stepper.hpp"

namespace nablacl::benchmark {
namespace {

/// A rank's part of a box. Its spectrum and its state are [own y][z][x].
struct SlabBox : Box {
  explicit SlabBox(const Box& whole) : Box(whole) {
    std::ptrdiff_t first_z = 0;
    const std::ptrdiff_t size = fftw_mpi_local_size_3d_transposed(points[2], points[1], row, MPI_COMM_WORLD, &planes,
                                                                  &first_z, &slots, &first_slot);
    // Each field must be aligned as the one that was planned on.
    pitch = (size + 7) / 8 * 8;
    for (int slot = 0; slot < first_slot + slots; ++slot) {
      if (Keeps(1, ModeInSlot(1, slot))) ++(slot < first_slot ? first_kept : kept);
    }
  }

  std::size_t Kept() const { return std::size_t{1} * modes[0] * kept * modes[2]; }
  std::size_t SpectrumSize() const { return pitch; }
  std::size_t StateIndex(int x, int y, int z) const {
    return (Wrap(y, modes[1]) - first_kept) * modes[2] * modes[0] + Wrap(z, modes[2]) * modes[0] + Wrap(x, modes[0]);
  }
  std::size_t SpectrumIndex(int x, int y, int z) const {
    return (Wrap(y, points[1]) - first_slot) * points[2] * row + Wrap(z, points[2]) * row + Wrap(x, row);
  }
  static std::size_t Wrap(int mode, int count) { return mode < 0 ? mode + count : mode; }

  std::ptrdiff_t planes = 0;                 // along z, of the values
  std::ptrdiff_t first_slot = 0, slots = 0;  // along y, of the spectrum
  int first_kept = 0, kept = 0;              // along y, of the state
  std::size_t pitch = 0;
};

/// A rank's fields and their transforms, for FftwStepper.
template <class R>
class Slabs {
 public:
  Slabs(const Box& whole, bool is_complex, int fields, bool in_place)
      : box(whole),
        is_complex_(is_complex),
        spectra_(Allocate<R>(fields * box.pitch)),
        values_(in_place ? spectra_ : Allocate<R>(fields * box.pitch)) {
    FFTW(mpi_init);
    const int nz = box.points[2], ny = box.points[1], nx = box.points[0];
    constexpr unsigned kFlags = FFTW_MEASURE | FFTW_DESTROY_INPUT;
    constexpr unsigned kOut = kFlags | FFTW_MPI_TRANSPOSED_OUT, kIn = kFlags | FFTW_MPI_TRANSPOSED_IN;
    auto *spectra = Pairs(Spectra()), *values = Pairs(Values());
    forward_ = Own<R>(is_complex ? FFTW(mpi_plan_dft_3d, nz, ny, nx, values, spectra, MPI_COMM_WORLD, -1, kOut)
                                 : FFTW(mpi_plan_dft_r2c_3d, nz, ny, nx, *values, spectra, MPI_COMM_WORLD, kOut));
    inverse_ = Own<R>(is_complex ? FFTW(mpi_plan_dft_3d, nz, ny, nx, spectra, values, MPI_COMM_WORLD, 1, kIn)
                                 : FFTW(mpi_plan_dft_c2r_3d, nz, ny, nx, spectra, *values, MPI_COMM_WORLD, kIn));
  }

  template <class Visit>
  void ForModeRows(const Visit& visit) const {
    ForRows(static_cast<int>(box.first_slot), static_cast<int>(box.slots), box.points[2], visit);
  }
  template <class Visit>
  void ForPointRows(const Visit& visit) const {
    for (std::ptrdiff_t i = 0; i < box.planes * box.points[1]; ++i) visit(i * box.row);
  }
  template <class Visit>
  void ForKeptRows(const Visit& visit) const {
    ForRows(box.first_kept, box.kept, box.modes[2], visit);
  }

  Complex<R>* Spectra() const { return spectra_.get(); }
  Complex<R>* Values() const { return values_.get(); }
  void Forward(int field) const {
    auto *from = Pairs(Values() + field * box.pitch), *to = Pairs(Spectra() + field * box.pitch);
    is_complex_ ? FFTW(mpi_execute_dft, forward_.get(), from, to)
                : FFTW(mpi_execute_dft_r2c, forward_.get(), *from, to);
  }
  void Inverse(int field) const {
    auto *from = Pairs(Spectra() + field * box.pitch), *to = Pairs(Values() + field * box.pitch);
    is_complex_ ? FFTW(mpi_execute_dft, inverse_.get(), from, to)
                : FFTW(mpi_execute_dft_c2r, inverse_.get(), from, *to);
  }

  /// Pads the rows at `values` into the first field, and returns their end.
  const double* Write(const double* values) const {
    ForPointRows([&](std::size_t offset) {
      std::copy_n(values, RowNumbers(), &Values()[offset].re);
      values += RowNumbers();
    });
    return values;
  }
  std::vector<double> Read() const {
    std::vector<double> values;
    ForPointRows(
        [&](std::size_t offset) { std::copy_n(&Values()[offset].re, RowNumbers(), std::back_inserter(values)); });
    return values;
  }

  const SlabBox box;

 private:
  template <class Visit>
  static void ForRows(int first_y, int count_y, int nz, const Visit& visit) {
    for (int y = first_y; y < first_y + count_y; ++y) {
      for (int z = 0; z < nz; ++z) visit(y, z);
    }
  }
  int RowNumbers() const { return box.points[0] * (is_complex_ ? 2 : 1); }

  bool is_complex_;
  std::shared_ptr<Complex<R>> spectra_, values_;
  FftwPlan<R> forward_, inverse_;
};

template <class Physics, class R>
class Stepper : public MpiBaseline {
 public:
  Stepper(const BaselineSpec& spec, bool in_place) : stepper_(spec, in_place) {}

  std::vector<double> RunOn(const std::vector<double>& values) override {
    const Slabs<R>& slabs = stepper_.GetDomain();
    const SlabBox& box = slabs.box;
    Complex<R>*spectrum = slabs.Spectra(), *state = stepper_.State();
    const double* next = values.data();
    for (int f = 0; f < Physics::kFields; ++f) {
      next = slabs.Write(next);
      slabs.Forward(0);
      stepper_.ForKeptModes([&](int x, int y, int z) {
        state[f * box.Kept() + box.StateIndex(x, y, z)] = 1 / R(box.Points()) * spectrum[box.SpectrumIndex(x, y, z)];
      });
    }
    Run();
    std::fill_n(spectrum, box.pitch, Complex<R>{});
    stepper_.ForKeptModes(
        [&](int x, int y, int z) { spectrum[box.SpectrumIndex(x, y, z)] = state[box.StateIndex(x, y, z)]; });
    slabs.Inverse(0);
    return slabs.Read();
  }
  void Run() override { stepper_.Step(); }

 private:
  FftwStepper<Physics, R, Slabs<R>> stepper_;
};

template <class R>
class RoundTrip : public MpiBaseline {
 public:
  RoundTrip(const Box& box, bool in_place) : slabs_(box, false, 1, in_place) {}

  std::vector<double> RunOn(const std::vector<double>& values) override {
    const SlabBox& box = slabs_.box;
    slabs_.Write(values.data());
    slabs_.Forward(0);
    const R* first = &slabs_.Spectra()->re;
    std::vector<double> spectrum(first, first + 2 * box.slots * box.points[2] * box.row);
    // FFTW does not scale, so anything but zeros would overflow while it is timed.
    std::fill_n(slabs_.Values(), box.pitch, Complex<R>{});
    return spectrum;
  }
  void Run() override { slabs_.Forward(0), slabs_.Inverse(0); }

 private:
  Slabs<R> slabs_;
};

template <class R>
std::unique_ptr<MpiBaseline> Make(const BaselineSpec& spec, bool in_place) {
  if (spec.equation == kTransformJob) return std::make_unique<RoundTrip<R>>(spec.box, in_place);
  return MakeStepperOf<MpiBaseline, Stepper, R>(spec, in_place);
}

}  // namespace

std::unique_ptr<MpiBaseline> MakeFftwMpiBaseline(const BaselineSpec& spec, bool in_place) {
  return spec.is_double ? Make<double>(spec, in_place) : Make<float>(spec, in_place);
}

}  // namespace nablacl::benchmark
