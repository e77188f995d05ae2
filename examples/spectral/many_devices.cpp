// The Taylor-Green vortex on the devices of several ranks: mpirun -n 2 many_devices
#include <iomanip>
#include <iostream>
#include <nablacl/nablacl.hpp>
#include <nablacl/parallel/mpi.hpp>
#include <numbers>

int main(int argc, char** argv) {
  using namespace nablacl;

  MPI_Init(&argc, &argv);
  const Communicator world = MpiCommunicator(MPI_COMM_WORLD);
  const OpenclBackend backend("auto", {.rank_on_node = world.Info().rank_on_node});
  Problem flow(backend, Grid({32, 32, 32}, {2 * std::numbers::pi}), {.communicator = world});
  const Expr x = flow.X(), y = flow.Y(), z = flow.Z();
  const Expr u = flow.VectorField("u", {Sin(x) * Cos(y) * Cos(z), -Cos(x) * Sin(y) * Cos(z), 0});
  flow.Evolve(u, Project(Cross(u, Curl(u))) + Lap(u) / 1600);

  Simulation simulation(flow, Stepping{.stepper = "rk4", .step = 0.025});
  simulation.AdvanceTo(1);
  const double energy = simulation.Measure(Mean(Dot(u, u)) / 2);
  if (world.Rank() == 0) std::cout << std::setprecision(10) << "energy = " << energy << '\n';
  MPI_Finalize();
}
