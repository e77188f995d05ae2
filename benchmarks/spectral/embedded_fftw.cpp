#include <fftw3.h>
#include <omp.h>

#include <algorithm>
#include <memory>
#include <set>

#include "spectral/embedded_peers.hpp"

#ifdef NABLACL_HAS_SPFFT
#include <spfft/spfft.hpp>
#endif

// Each thread takes whole bands, in a box of its own.
namespace nablacl::benchmark {
namespace {

using Complex = std::complex<double>;

/// `apply(thread, in, out)` does one band.
Peer OverBands(const BandsJob& job, int threads, const std::function<void(int, const Complex*, Complex*)>& apply) {
  const auto out = std::make_shared<std::vector<Complex>>(job.coefficients.size());
  const auto run = [=, &job] {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int band = 0; band < job.bands; ++band)
      apply(omp_get_thread_num(), &job.coefficients[band * job.modes.size()], &(*out)[band * job.modes.size()]);
  };
  return {run, [] {},
          [=] {
            const auto* reals = reinterpret_cast<const double*>(out->data());
            return std::vector(reals, reals + 2 * out->size());
          }};
}

void Multiply(Complex* box, const std::vector<double>& potential) {
  for (std::size_t i = 0; i < potential.size(); ++i) box[i] *= potential[i];
}

}  // namespace

Peer FftwBands(const BandsJob& job, bool is_pruned, int threads) {
  const int n = job.side, cells = n * n * n;
  std::vector<std::shared_ptr<void>> boxes;
  for (int thread = 0; thread < threads; ++thread) boxes.emplace_back(fftw_alloc_complex(cells), fftw_free);
  std::set<int> sticks, planes;
  std::vector<int> places;
  for (const auto& [a, b, c] : job.modes) {
    planes.insert(a * n * n);
    sticks.insert((a * n + b) * n);
    places.push_back((a * n + b) * n + c);
  }
  // For each direction: along a stick, across a plane, and across the box; or else all at once.
  std::array<std::vector<std::shared_ptr<fftw_plan_s>>, 2> plans;
  for (const int sign : {FFTW_BACKWARD, FFTW_FORWARD}) {
    auto* box = static_cast<fftw_complex*>(boxes[0].get());
    auto& own = plans[sign == FFTW_FORWARD];
    if (!is_pruned) own.emplace_back(fftw_plan_dft_3d(n, n, n, box, box, sign, FFTW_MEASURE), fftw_destroy_plan);
    for (int lines = 1; is_pruned && lines < cells; lines *= n)
      own.emplace_back(
          fftw_plan_many_dft(1, &n, lines, box, nullptr, lines, 1, box, nullptr, lines, 1, sign, FFTW_MEASURE),
          fftw_destroy_plan);
  }
  return OverBands(job, threads, [=, &job](int thread, const Complex* in, Complex* out) {
    auto* box = static_cast<fftw_complex*>(boxes[thread].get());
    auto* values = reinterpret_cast<Complex*>(box);
    const auto execute = [&](int direction, int plan, const std::set<int>& starts) {
      for (const int start : starts) fftw_execute_dft(plans[direction][plan].get(), box + start, box + start);
    };
    std::fill_n(values, cells, 0);
    for (std::size_t g = 0; g < places.size(); ++g) values[places[g]] = in[g];
    if (is_pruned) execute(0, 0, sticks), execute(0, 1, planes);
    execute(0, is_pruned ? 2 : 0, {0});
    Multiply(values, job.potential);
    execute(1, is_pruned ? 2 : 0, {0});
    if (is_pruned) execute(1, 1, planes), execute(1, 0, sticks);
    for (std::size_t g = 0; g < places.size(); ++g) out[g] = values[places[g]] / static_cast<double>(cells);
  });
}

#ifdef NABLACL_HAS_SPFFT
Peer SpfftBands(const BandsJob& job, int threads) {
  const int n = job.side;
  // Its sticks run along the slowest axis of its box.
  const auto potential = std::make_shared<std::vector<double>>();
  for (int i = 0; i < n * n * n; ++i) potential->push_back(job.potential[(i % n * n + i / n % n) * n + i / n / n]);
  const auto transforms = std::make_shared<std::vector<spfft::Transform>>();
  for (int thread = 0; thread < threads; ++thread) {
    transforms->emplace_back(1, SPFFT_PU_HOST, SPFFT_TRANS_C2C, n, n, n, static_cast<int>(job.modes.size()),
                             SPFFT_INDEX_TRIPLETS, job.modes[0].data());
  }
  return OverBands(job, threads, [=](int thread, const Complex* in, Complex* out) {
    spfft::Transform& transform = (*transforms)[thread];
    transform.backward(reinterpret_cast<const double*>(in), SPFFT_PU_HOST);
    Multiply(reinterpret_cast<Complex*>(transform.space_domain_data(SPFFT_PU_HOST)), *potential);
    transform.forward(SPFFT_PU_HOST, reinterpret_cast<double*>(out), SPFFT_FULL_SCALING);
  });
}
#else
Peer SpfftBands(const BandsJob&, int) { return {}; }
#endif

}  // namespace nablacl::benchmark
