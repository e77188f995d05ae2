#include <fmt/core.h>

#include <chrono>

#include "binding.hpp"
#include "nablacl/solve/simulation.hpp"

namespace nablacl::python {
namespace {

void ThrowIfBlownUp(Simulation& simulation) {
  if (const std::optional<std::string> field = simulation.NonFiniteField()) {
    throw StepError(fmt::format("the field '{}' is no longer finite at t = {:g}, step {}. {}", *field,
                                simulation.Time(), simulation.GetClock().steps, simulation.ExplainBlowUp()));
  }
}

/// Steps towards `limit`, up to step number `last_step`, but returns after a tenth of a second, so that Python can see
/// signals and show progress. Ranks return at different steps, so looks at the state go by the step's number.
void Advance(Simulation& simulation, double limit, std::int64_t last_step) {
  constexpr std::int64_t kStepsPerLook = 256;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  const Clock& clock = simulation.GetClock();
  while (clock.time != limit && clock.steps < last_step && std::chrono::steady_clock::now() < deadline) {
    try {
      simulation.Step(limit);
    } catch (const StepError& error) {
      ThrowIfBlownUp(simulation);
      throw StepError(fmt::format("{}. {}", error.what(), simulation.ExplainBlowUp()));
    }
    if (clock.time == limit || clock.steps % kStepsPerLook == 0) ThrowIfBlownUp(simulation);
  }
}

template <class Action>
Numbers Computed(const Action& action) {
  std::vector<double> values;
  {
    const DeviceCall call;
    values = action();
  }
  return ToNumpy(std::move(values));
}

}  // namespace

void BindSimulations(nb::module_& module) {
  using Number = std::optional<double>;
  nb::class_<Stepping>(module, "Stepping")
      .def(
          "__init__",
          [](Stepping* self, const std::string& stepper, Number step, Number cfl, const std::optional<Expr>& velocity,
             Number tolerance,
             bool exact_coupling) { new (self) Stepping{stepper, step, cfl, velocity, tolerance, 0, exact_coupling}; },
          nb::arg("stepper"), nb::arg("step").none(), nb::arg("cfl").none(), nb::arg("velocity").none(),
          nb::arg("tolerance").none(), nb::arg("exact_coupling"));

  nb::class_<Simulation>(module, "Simulation")
      .def_static(
          "plan",
          [](const Problem& problem, const std::optional<Stepping>& stepping) { return Simulation(problem, stepping); },
          nb::arg("problem"), nb::arg("stepping").none(), OnDevice())
      .def_prop_ro("time", &Simulation::Time)
      .def_prop_ro("steps", [](const Simulation& self) { return self.GetClock().steps; })
      .def("advance", Advance, OnDevice())
      .def("set_parameter", &Simulation::SetParameterOfMembers)
      .def(
          "read_into",
          [](Simulation& self, const Expr& value, const HostOutput& host) { self.ReadInto(value, BytesIn(host)); },
          nb::arg("value"), nb::arg("host").noconvert(), OnDevice())
      .def(
          "write",
          [](Simulation& self, const std::string& field, const HostInput& host) { self.Write(field, BytesIn(host)); },
          OnDevice())
      .def("measure", [](Simulation& self,
                         const std::vector<Expr>& values) { return Computed([&] { return self.Measure(values); }); })
      .def(
          "spectrum",
          [](Simulation& self, const Expr& a, const std::optional<Expr>& b, std::optional<int> axis) {
            return Computed([&] { return b ? self.CrossSpectrum(a, *b, axis) : self.ShellEnergy(a, axis); });
          },
          nb::arg("a"), nb::arg("b").none(), nb::arg("axis").none())
      .def(
          "stopped_members",
          [](Simulation& self) {
            std::map<std::size_t, double> times;
            for (const StoppedMember& stopped : self.StoppedMembers()) times[stopped.member] = stopped.time;
            return times;
          },
          OnDevice());
}

}  // namespace nablacl::python
