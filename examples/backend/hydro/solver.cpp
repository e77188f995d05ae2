#include "solver.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace hydro {
namespace {

constexpr std::string_view kEvolveSource =
#include "kernels/hydro/evolve.cl.inc"
    ;
constexpr std::string_view kFluidSource =
#include "kernels/hydro/fluid.cl.inc"
    ;

constexpr int kTableSize = 2048;

}  // namespace

std::array<double, 3> Grid::Centre(std::size_t cell) const {
  std::array<double, 3> centre{};
  for (int axis = 0; axis < 3; cell /= points[axis++]) {
    centre[axis] = (static_cast<double>(cell % points[axis]) - (points[axis] - 1) / 2.0) * spacing[axis];
  }
  return centre;
}

template <class Real>
Solver<Real>::Solver(const nablacl::OpenclBackend& backend, const Grid& grid, const EquationOfState& equation_of_state,
                     const Flow& initial, double tau)
    : backend_(backend),
      grid_(grid),
      tau_(tau),
      table_(backend.CreateBuffer<Real>("table", kTableSize)),
      primitive_(backend.CreateBuffer<Real>("primitive", 4 * grid.Cells())),
      conserved_(backend.CreateBuffer<Real>("conserved", primitive_.size())),
      stage_primitive_(backend.CreateBuffer<Real>("stage primitive", primitive_.size())),
      stage_conserved_(backend.CreateBuffer<Real>("stage conserved", primitive_.size())) {
  const double table_start = equation_of_state.FirstLogEnergy();
  const double table_step = (equation_of_state.LastLogEnergy() - table_start) / (kTableSize - 1);

  nablacl::CompileOption options(/*use_single_precision=*/sizeof(Real) == sizeof(float));
  options.AddHeader("fluid.cl", std::string(kFluidSource));
  options.SetIntConst("NX", grid.points[0]).SetIntConst("NY", grid.points[1]).SetIntConst("NETA", grid.points[2]);
  options.SetRealConst("DX", grid.spacing[0]).SetRealConst("DY", grid.spacing[1]).SetRealConst("DETA", grid.spacing[2]);
  options.SetIntConst("TABLE_SIZE", kTableSize).SetRealConst("ENERGY_FLOOR", 1e-15);
  options.SetRealConst("TABLE_START", table_start).SetRealConst("TABLE_STEP", table_step);
  advance_ = backend.BuildSource(kEvolveSource, options, "evolve.cl").CreateKernel("advance");

  std::vector<Real> table(kTableSize);
  for (int row = 0; row < kTableSize; ++row) table[row] = equation_of_state.Ratio(table_start + row * table_step);
  backend.Write(table_, table);

  std::vector<Real> primitive;
  primitive.reserve(primitive_.size());
  for (std::size_t cell = 0; cell < grid.Cells(); ++cell) {
    const auto [e, u] = initial(tau, grid.Centre(cell));
    for (const double value : {std::log(e), u[0], u[1], u[2]}) primitive.push_back(value);
  }
  backend.Write(primitive_, primitive);
  backend.Launch("conserve", {grid.Cells()}, table_, primitive_, conserved_, tau);
}

template <class Real>
void Solver<Real>::AdvanceTo(double tau, double courant) {
  const nablacl::Range cells{grid_.points[0], grid_.points[1], grid_.points[2]};
  for (; tau_ < tau; ++steps_) {
    double longest = tau_ / 20;
    for (int axis = 0; axis < 3; ++axis) {
      if (grid_.points[axis] > 1) longest = std::min(longest, grid_.spacing[axis] * (axis == 2 ? tau_ : 1));
    }
    const double next = std::min(tau, tau_ + courant * longest), step = next - tau_;
    backend_.Submit(advance_, cells, table_, primitive_, conserved_, stage_primitive_, stage_conserved_, tau_, step,
                    next, false);
    backend_.Submit(advance_, cells, table_, stage_primitive_, stage_conserved_, primitive_, conserved_, next, step,
                    next, true);
    tau_ = next;
  }
}

template <class Real>
double Solver<Real>::PeakEnergyDensity() const {
  return std::exp(backend_.Max(primitive_, "i % 4 == 0 ? x : -INFINITY"));
}

template <class Real>
double Solver<Real>::Energy() const {
  return backend_.Sum(conserved_, "i % 4 == 0 ? x : 0") * grid_.spacing[0] * grid_.spacing[1] * grid_.spacing[2];
}

template <class Real>
std::vector<Fluid> Solver<Real>::Cells() const {
  const std::vector<Real> w = backend_.Read(primitive_);
  std::vector<Fluid> cells;
  for (std::size_t i = 0; i < w.size(); i += 4)
    cells.push_back({std::exp(double{w[i]}), {w[i + 1], w[i + 2], w[i + 3]}});
  return cells;
}

template <class Real>
double Solver<Real>::ErrorAgainst(const Flow& exact) const {
  double difference = 0, total = 0;
  for (std::size_t cell = 0; const Fluid& fluid : Cells()) {
    const double e = exact(tau_, grid_.Centre(cell++)).e;
    difference += std::abs(fluid.e - e);
    total += e;
  }
  return difference / total;
}

template class Solver<float>;
template class Solver<double>;

}  // namespace hydro
