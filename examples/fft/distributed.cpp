// Finds the mode of a plane wave whose grid is split over the ranks: mpirun -n 2 fft_distributed

#include <cmath>
#include <complex>
#include <iostream>
#include <nablacl/fft/distributed_fft_plan.hpp>
#include <nablacl/parallel/mpi.hpp>
#include <numbers>

void FindMode(const nablacl::Communicator& ranks) {
  constexpr std::size_t kN = 8, kRow = kN / 2 + 1;
  const nablacl::OpenclBackend backend("auto", {.rank_on_node = ranks.Info().rank_on_node});
  nablacl::DistributedFftPlan plan(backend, ranks, {.shape = {kN, kN, kN}, .kind = nablacl::FftKind::kReal},
                                   {.transposed = true});

  const nablacl::Slab own_z = plan.SignalSlab(), own_y = plan.SpectrumSlab();
  std::vector<double> wave(own_z.count * kN * kN);
  for (std::size_t i = 0; i < wave.size(); ++i) {
    const std::size_t x = i % kN, y = i / kN % kN, z = own_z.first + i / kN / kN;
    wave[i] = std::cos(2 * std::numbers::pi * static_cast<double>(x + 5 * y + 2 * z) / kN);
  }
  // OpenCL has no empty buffers, and a rank without planes needs none.
  nablacl::Buffer<double> signal;
  nablacl::Buffer<std::complex<double>> spectrum;
  if (own_z.count > 0) signal = backend.CreateBuffer("signal", wave);
  if (own_y.count > 0) spectrum = backend.CreateBuffer<std::complex<double>>("spectrum", own_y.count * kN * kRow);

  plan.Forward(signal, spectrum);
  if (own_y.count == 0) return;
  const std::vector<std::complex<double>> modes = backend.Read(spectrum);
  for (std::size_t i = 0; i < modes.size(); ++i) {
    if (std::abs(modes[i]) < 1) continue;
    std::cout << "Rank " << ranks.Rank() << " has mode " << i % kRow << " " << own_y.first + i / kRow / kN << " "
              << i / kRow % kN << ", of amplitude " << std::abs(modes[i]) << "\n";
  }
}

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);  // OpenCL drivers start threads
  FindMode(nablacl::MpiCommunicator(MPI_COMM_WORLD));
  MPI_Finalize();
}
