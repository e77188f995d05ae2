#include <cufft.h>

#include <map>
#include <memory>
#include <set>
#include <stdexcept>

#include "spectral/embedded_peers.hpp"

namespace nablacl::benchmark {
namespace {

template <class T>
using Array = std::shared_ptr<T>;

template <class T>
Array<T> Zeros(std::size_t count) {
  T* data = nullptr;
  if (cudaMalloc(&data, count * sizeof(T)) != cudaSuccess) throw std::runtime_error("CUDA cannot allocate");
  cudaMemset(data, 0, count * sizeof(T));
  return {data, cudaFree};
}

template <class T, class Host>
Array<T> Upload(const std::vector<Host>& values) {
  const Array<T> array = Zeros<T>(values.size());
  cudaMemcpy(array.get(), values.data(), values.size() * sizeof(T), cudaMemcpyDefault);
  return array;
}

template <class T>
Peer PeerOf(std::function<void()> run, Array<T> output, std::size_t reals) {
  return {std::move(run), [] { cudaDeviceSynchronize(); },
          [=] {
            std::vector<double> values(reals);
            cudaMemcpy(values.data(), output.get(), reals * sizeof(double), cudaMemcpyDefault);
            return values;
          }};
}

/// With a stride above 1, neighbouring lines are interleaved.
Array<cufftHandle> Plan(std::vector<int> n, cufftType type, int batch, int stride = 1) {
  const Array<cufftHandle> plan(new cufftHandle, [](cufftHandle* handle) {
    cufftDestroy(*handle);
    delete handle;
  });
  int* layout = stride > 1 ? n.data() : nullptr;
  if (cufftPlanMany(plan.get(), n.size(), n.data(), layout, stride, 1, layout, stride, 1, type, batch) != CUFFT_SUCCESS)
    throw std::runtime_error("cuFFT refuses");
  return plan;
}

template <class Body>
__global__ void Each(unsigned columns, Body body) {
  const unsigned column = blockIdx.y * blockDim.x + threadIdx.x;
  if (column < columns) body(blockIdx.x, column);
}
template <class Body>
void ForEach(unsigned rows, unsigned columns, Body body) {
  const unsigned width = std::min((columns + 31) / 32 * 32, 256U);
  Each<<<dim3(rows, (columns + width - 1) / width), width>>>(columns, body);
}

__device__ double2 Scaled(double2 z, double factor) { return {z.x * factor, z.y * factor}; }

}  // namespace

// Pruned, the sticks are [stick][band][last axis], and the box is [first axis][second][band][last]. Else the box is
// [band][first][second][last].
Peer CufftBands(const BandsJob& job, bool is_pruned) {
  const unsigned n = job.side, bands = job.bands, modes = job.modes.size(), run = bands * n;
  std::vector<int> stick_at(n * n, -1), crossings, places;
  std::set<int> planes;
  for (const auto& [a, b, c] : job.modes) {
    if (stick_at[a * n + b] < 0) stick_at[a * n + b] = crossings.size(), crossings.push_back(a * n + b);
    planes.insert(a);
    places.push_back(is_pruned ? stick_at[a * n + b] * run + c : (a * n + b) * n + c);
  }
  const std::size_t cells = std::size_t{n} * n * run, stick_cells = crossings.size() * run;
  const auto in = Upload<double2>(job.coefficients), out = Zeros<double2>(bands * modes), box = Zeros<double2>(cells);
  const auto sticks = is_pruned ? Zeros<double2>(stick_cells) : box;
  const auto potential = Upload<double>(job.potential);
  const auto place = Upload<int>(places), stick_of = Upload<int>(stick_at), crossing = Upload<int>(crossings);
  const int side = n, count = crossings.size();
  const auto first = is_pruned ? Plan({side}, CUFFT_Z2Z, count * bands) : Plan({side, side, side}, CUFFT_Z2Z, bands);
  const auto second = is_pruned ? Plan({side}, CUFFT_Z2Z, run, run) : first;
  const auto third = is_pruned ? Plan({side}, CUFFT_Z2Z, n * run, n * run) : first;
  const auto apply = [=] {
    double2 *from = in.get(), *to = out.get(), *all = box.get(), *few = sticks.get();
    const double* v = potential.get();
    const int *at = place.get(), *stick = stick_of.get(), *where = crossing.get();
    const std::size_t band_step = is_pruned ? n : n * n * n;
    const auto along_second = [&](int sign) {
      for (const std::size_t plane : planes) cufftExecZ2Z(*second, all + plane * n * run, all + plane * n * run, sign);
    };
    cudaMemsetAsync(few, 0, (is_pruned ? stick_cells : cells) * sizeof(double2));
    ForEach(bands, modes, [=] __device__(unsigned b, unsigned g) { few[b * band_step + at[g]] = from[b * modes + g]; });
    cufftExecZ2Z(*first, few, few, CUFFT_INVERSE);
    if (is_pruned) {
      ForEach(n * n, run, [=] __device__(std::size_t line, unsigned i) {
        all[line * run + i] = stick[line] < 0 ? double2{0, 0} : few[std::size_t{run} * stick[line] + i];
      });
      along_second(CUFFT_INVERSE);
      cufftExecZ2Z(*third, all, all, CUFFT_INVERSE);
      ForEach(n * n, run, [=] __device__(std::size_t line, unsigned i) {
        all[line * run + i] = Scaled(all[line * run + i], v[line * n + i % n]);
      });
      cufftExecZ2Z(*third, all, all, CUFFT_FORWARD);
      along_second(CUFFT_FORWARD);
      ForEach(count, run,
              [=] __device__(std::size_t s, unsigned i) { few[s * run + i] = all[std::size_t{run} * where[s] + i]; });
    } else {
      ForEach(bands, n * n * n, [=] __device__(unsigned b, unsigned i) {
        all[b * band_step + i] = Scaled(all[b * band_step + i], v[i]);
      });
    }
    cufftExecZ2Z(*first, few, few, CUFFT_FORWARD);
    const double scale = 1.0 / (n * n * n);
    ForEach(bands, modes,
            [=] __device__(unsigned b, unsigned g) { to[b * modes + g] = Scaled(few[b * band_step + at[g]], scale); });
  };
  return PeerOf(apply, out, 2 * bands * modes);
}

Peer CufftConvolution(const ConvolutionJob& job) {
  const bool is_padded = job.is_padded, is_plane = job.ny > 1;
  const int nx = job.nx, length = nx * (is_padded ? 2 : 1), half = length / 2 + 1, rows = job.ny * job.members;
  const int height = is_plane && is_padded ? 2 * job.ny : job.ny, all_rows = height * job.members;
  const auto in = Upload<double>(job.values), out = Zeros<double>(job.values.size());
  const auto wide_in = is_padded ? Zeros<double>(1UL * rows * length) : in,
             wide_out = is_padded ? Zeros<double>(1UL * rows * length) : out;
  const auto spectra = Zeros<double2>(1UL * all_rows * half),
             products = is_plane ? Zeros<double2>(1UL * all_rows * half) : spectra;
  const auto symbol = Zeros<double2>(1UL * height * half);
  cufftExecD2Z(*Plan(is_plane ? std::vector{height, length} : std::vector{length}, CUFFT_D2Z, 1),
               Upload<double>(job.kernel).get(), symbol.get());
  const auto forward = Plan({length}, CUFFT_D2Z, rows), inverse = Plan({length}, CUFFT_Z2D, rows);
  const auto columns = is_plane ? Plan({height}, CUFFT_Z2Z, half, half) : forward;
  const auto convolve = [=] {
    double *from = in.get(), *to = out.get(), *padded = wide_in.get(), *uncut = wide_out.get();
    double2 *product = products.get(), *factor = symbol.get();
    if (is_padded)
      ForEach(rows, nx, [=] __device__(std::size_t row, unsigned x) { padded[row * length + x] = from[row * nx + x]; });
    cufftExecD2Z(*forward, padded, spectra.get());
    if (is_plane) cufftExecZ2Z(*columns, spectra.get(), product, CUFFT_FORWARD);
    const double scale = 1.0 / length / height;
    ForEach(all_rows, half, [=] __device__(std::size_t row, unsigned k) {
      product[row * half + k] = Scaled(cuCmul(product[row * half + k], factor[(is_plane ? row * half : 0) + k]), scale);
    });
    if (is_plane) cufftExecZ2Z(*columns, product, product, CUFFT_INVERSE);
    cufftExecZ2D(*inverse, product, uncut);
    if (is_padded)
      ForEach(rows, nx, [=] __device__(std::size_t row, unsigned x) { to[row * nx + x] = uncut[row * length + x]; });
  };
  return PeerOf(convolve, out, job.values.size());
}

}  // namespace nablacl::benchmark
