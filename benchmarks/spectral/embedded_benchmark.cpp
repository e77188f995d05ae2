// Times what an embedding code calls, in double precision: a potential applied to 64 bands, convolutions with an array,
// and Poisson's equation on views. Each peer's result is checked against ours.
// Usage: embedded_benchmark [bands|convolution|views] [SIZE...]

#include <fmt/format.h>

#include <nablacl/fft/fft_c.h>

#include <cstdio>
#include <nablacl/fft/pruned_fft_plan.hpp>
#include <nablacl/spectral/spectral_operator.hpp>
#include <random>

#include "spectral/embedded_peers.hpp"
#include "support/timing.hpp"

namespace nablacl::benchmark {
namespace {

using Peers = std::vector<std::pair<std::string, Peer>>;

std::vector<double> Noise(std::size_t count) {
  std::minstd_rand random(count);
  std::vector<double> values(count);
  for (double& value : values) value = static_cast<double>(random()) * 1e-9 - 1;
  return values;
}

template <class T>
Buffer<T> Upload(const OpenclBackend& backend, const std::vector<T>& values) {
  const Buffer<T> buffer(backend.Allocate("values", values.size() * sizeof(T)));
  backend.Write(buffer, values);
  return buffer;
}

Peer Ours(const OpenclBackend& backend, const DeviceMemory& output, std::function<void()> run) {
  return {std::move(run), [=] { backend.Finish(); }, [=] { return backend.Read(Buffer<double>(output)); }};
}

/// The contenders take turns. Ratios are over the first.
void Race(const std::string& title, Peers peers, bool compares = true) {
  std::erase_if(peers, [](const auto& peer) { return !peer.second.run; });
  std::vector<double> seconds(peers.size(), INFINITY);
  for (int round = 0; round < 2; ++round) {
    for (std::size_t i = 0; i < peers.size(); ++i)
      seconds[i] = std::min(seconds[i], MedianSeconds(peers[i].second.run, peers[i].second.finish, 1, 0.03));
  }
  const std::vector<double> ours = peers[0].second.result();
  fmt::print("| {} | {} {:.3f} ms |", title, peers[0].first, 1e3 * seconds[0]);
  for (std::size_t i = 1; i < peers.size(); ++i) {
    double difference = 0, size = 0;
    const std::vector<double> theirs = compares ? peers[i].second.result() : ours;
    for (std::size_t n = 0; n < ours.size(); ++n)
      difference += std::pow(theirs[n] - ours[n], 2), size += ours[n] * ours[n];
    if (!(difference < 1e-24 * size)) throw Error(fmt::format("{} disagrees on {}", peers[i].first, title));
    fmt::print(" {} {:.2f} |", peers[i].first, seconds[i] / seconds[0]);
  }
  fmt::print("\n");
  std::fflush(stdout);
}

void Bands(const OpenclBackend& backend, int n) {
  BandsJob job{.side = n, .bands = 64, .potential = Noise(1UL * n * n * n)};
  for (int i = 0; i < n * n * n; ++i) {
    const std::array mode = {i / n / n, i / n % n, i % n};
    int square = 0;
    for (const int index : mode) square += std::min(index, n - index) * std::min(index, n - index);
    if (16 * square < n * n) job.modes.push_back(mode);
  }
  for (const double value : Noise(job.bands * job.modes.size())) job.coefficients.emplace_back(value, value * value);
  const std::size_t side = n, bands = job.bands;
  const PrunedFftPlan plan(backend, {.shape = {side, side, side}, .modes = job.modes, .batch = bands});
  const auto in = Upload(backend, job.coefficients), out = Upload(backend, job.coefficients);
  const auto potential = Upload(backend, job.potential);
  const nablacl_pruned_spec spec{{side, side, side}, job.modes.size(), job.modes[0].data(), bands};
  nablacl_pruned_plan* from_c = nullptr;
  if (nablacl_pruned_create(backend.Queue()(), &spec, &from_c) != NABLACL_SUCCESS) throw Error(nablacl_last_error());
  Peers peers = {{"C++", Ours(backend, out, [&] { plan.ApplyPotential(potential, in, out, bands); })},
                 {"C", Ours(backend, out, [&] {
                    nablacl_pruned_apply_potential(from_c, potential(), in(), out(), bands, nullptr);
                  })}};
  const int threads = static_cast<int>(backend.Info().compute_units);
  if (!backend.Info().IsGpu()) {
    peers.insert(peers.end(), {{"FFTW", FftwBands(job, false, threads)},
                               {"pruned FFTW", FftwBands(job, true, threads)},
                               {"SpFFT", SpfftBands(job, threads)}});
  }
#ifdef NABLACL_HAS_CUFFT
  if (backend.Info().IsGpu())
    peers.insert(peers.end(), {{"cuFFT", CufftBands(job, false)}, {"pruned cuFFT", CufftBands(job, true)}});
#endif
  Race(fmt::format("64 bands in {}^3", n), peers);
  nablacl_pruned_destroy(from_c);
}

void Convolution(const OpenclBackend& backend, ConvolutionJob job) {
  const std::size_t nx = job.nx, ny = job.ny, factor = job.is_padded ? 2 : 1, width = factor * nx,
                    height = ny > 1 ? factor * ny : 1;
  job.values = Noise(nx * ny * job.members);
  const std::vector<double> centred = Noise(nx * ny);
  job.kernel.resize(width * height);
  for (std::size_t i = 0; i < centred.size(); ++i)
    job.kernel[(i / nx + height - ny / 2) % height * width + (i % nx + width - nx / 2) % width] = centred[i];
  const std::vector<std::size_t> points = ny > 1 ? std::vector{nx, ny} : std::vector{nx};
  SpectralOperator op(backend, Grid(points, {points.begin(), points.end()}));
  const Expr g = op.KernelArray("g"), f = op.Input("f");
  op.SetOutput(job.is_padded ? Convolve(g, f) : PeriodicConvolve(g, f));
  op.SetKernel("g", View(Upload(backend, centred), {.points = points}));
  const auto in = Upload(backend, job.values), out = Upload(backend, job.values);
  const ArrayLayout batch{.members = static_cast<std::size_t>(job.members)};
  Peers peers = {{"C++", Ours(backend, out, [&] { op.Apply({View(in, batch)}, {View(out, batch)}); })}};
#ifdef NABLACL_HAS_CUFFT
  if (backend.Info().IsGpu()) peers.emplace_back("cuFFT", CufftConvolution(job));
#endif
  Race(fmt::format("{} {} x {}{}", job.is_padded ? "padded" : "periodic", nx, ny > 1 ? ny : job.members,
                   ny > 1 ? "" : " lines"),
       peers);
}

void Views(const OpenclBackend& backend, std::size_t n) {
  const Grid grid({n, n, n}, {1});
  SpectralOperator op(backend, grid);
  op.SetOutput(InvLap(op.Input("rho")));
  const auto in = Upload(backend, Noise(2 * (n + 6) * (n + 6) * (n + 6)));
  const Buffer<double> out(backend.Allocate("values", in.Bytes()));
  const auto solve = [&](const ArrayLayout& layout) {
    return Ours(backend, out, [&, layout] { op.Apply({View(in, layout)}, {View(out, layout)}); });
  };
  Race(fmt::format("Poisson {}^3", n),
       {{"dense", solve({})},
        {"2 ghosts", solve({.ghosts = {2}})},
        {"3 ghosts", solve({.ghosts = {3}})},
        {"2 ghosts and 2 components", solve({.ghosts = {2}, .components = 2})}},
       /*compares=*/false);
}

void Main(const std::vector<std::string>& words) {
  const OpenclBackend backend("auto");
  const bool is_gpu = backend.Info().IsGpu();
  fmt::print("{}\nOur time, then each other's time over it\n", backend.Info().Summary());
  const auto sizes = [&](std::string_view part, std::vector<int> usual) {
    if (!words.empty() && (words[0] != part || words.size() > 1)) usual.clear();
    for (std::size_t i = 1; i < words.size() && words[0] == part; ++i) usual.push_back(std::stoi(words[i]));
    return usual;
  };
  for (const int n : sizes("bands", {48, 72, 100, 128, 150, 192})) Bands(backend, n);
  for (const int n : sizes("convolution", {1024, 1500})) {
    const int members = (is_gpu ? 1 << 25 : 1 << 22) / n;
    Convolution(backend, {.nx = n, .members = members});
    Convolution(backend, {.nx = n, .members = members, .is_padded = true});
    Convolution(backend, {.nx = n, .ny = n, .is_padded = true});
  }
  for (const int n : sizes("views", is_gpu ? std::vector{256, 360} : std::vector{128, 180})) Views(backend, n);
}

}  // namespace
}  // namespace nablacl::benchmark

int main(int argc, char** argv) { nablacl::benchmark::Main({argv + 1, argv + argc}); }
