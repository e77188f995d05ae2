#include "fuzz_target.hpp"

#include <cstdint>

#include "nablacl/solve/simulation.hpp"

namespace nablacl::test {

bool PlansEquation(unsigned variant, const std::string& text) {
  static const auto& backend = *new OpenclBackend();
  const std::size_t dimensions = 1 + variant % 3;
  const Grid grid(std::vector<std::size_t>(dimensions, 16), {1}, {0},
                  {variant / 3 % 4 == 0 ? Basis::kSine : Basis::kFourier});
  Problem problem(backend, grid, {.engine = variant / 12 % 2 == 0 ? Engine::kFused : Engine::kLibrary});
  problem.Parameter("a", 2);
  const Expr u = problem.Field("u", 0), psi = problem.Field("psi", 0, {.complex = true});
  const Expr v = problem.Field("v", Vector(std::vector<Expr>(dimensions)));
  try {
    const Expr rate = problem.Parse(text);
    problem.Evolve(rate.IsVector() ? v : rate.IsComplex() ? psi : u, rate);
    const std::vector<std::string> steppers = StepperNames();
    return !Simulation(problem, Stepping{steppers[variant % steppers.size()], 1}).KernelSources().empty();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace nablacl::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size > 0) nablacl::test::PlansEquation(data[0], {data + 1, data + size});
  return 0;
}
