#include "binding.hpp"
#include "nablacl/run/settings.hpp"
#include "nablacl/solve/problem.hpp"

namespace nablacl::python {
namespace {

void BindExpressions(nb::module_& module) {
  using Operand = const Expr&;
  nb::class_<Expr>(module, "Expr")
      .def(nb::init<std::complex<double>>())
      .def_prop_ro("shape", &Expr::Shape)
      .def_prop_ro("is_complex", &Expr::IsComplex)
      .def("component", &Expr::operator[])
      .def("add", [](Operand a, Operand b) { return a + b; })
      .def("subtract", [](Operand a, Operand b) { return a - b; })
      .def("negative", [](Operand a) { return -a; })
      .def("multiply", [](Operand a, Operand b) { return a * b; })
      .def("divide", [](Operand a, Operand b) { return a / b; })
      .def("less", [](Operand a, Operand b) { return a < b; })
      .def("less_equal", [](Operand a, Operand b) { return a <= b; })
      .def("equal", [](Operand a, Operand b) { return a == b; })
      .def("not_equal", [](Operand a, Operand b) { return a != b; })
      .def("power", Pow);
  module.def("vector", Vector);
  module.def("call", Call);

  nb::class_<Scope>(module, "Scope")
      .def("parse", [](Scope& self, const std::string& text) { return self.Parse(text); })
      .def("adopt", &Scope::Adopt)
      .def("define", &Scope::Define)
      .def("parameter", &Scope::ParameterOfMembers)
      .def("set_parameter", &Scope::SetParameter);
}

}  // namespace

void BindEquations(nb::module_& module) {
  BindExpressions(module);
  nb::enum_<Basis>(module, "Basis")
      .value("fourier", Basis::kFourier)
      .value("sine", Basis::kSine)
      .value("cosine", Basis::kCosine)
      .value("chebyshev", Basis::kChebyshev);
  nb::enum_<Wall>(module, "Wall").value("lower", Wall::kLower).value("upper", Wall::kUpper).value("flux", Wall::kFlux);

  nb::class_<Problem, Scope>(module, "Problem")
      .def("__init__",
           [](Problem* self, const OpenclBackend& backend, const Settings& settings, const Communicator& ranks,
              std::size_t members, std::size_t first_member) {
             ProblemOptions options = settings.OptionsOfProblem(ranks);
             options.members = members;
             options.first_member = first_member;
             new (self) Problem(backend, settings.grid, options);
           })
      .def_prop_ro("slab", [](const Problem& self) { return std::pair(self.OwnSlab().first, self.OwnSlab().count); })
      .def("samples",
           [](Problem& self, const nb::ndarray<const double, nb::c_contig, nb::device::cpu>& values) {
             return self.Samples({values.data(), values.data() + values.size()});
           })
      .def("field", [](Problem& self, const std::string& name, const Expr& initial, bool complex,
                       const std::vector<std::vector<Basis>>& basis,
                       bool uniform) { return self.Field(name, initial, {complex, basis, uniform}); })
      .def("evolve", &Problem::Evolve)
      .def("condition", [](Problem& self, Wall wall, const std::string& text) { self.Condition(wall, text); })
      .def("condition",
           [](Problem& self, Wall wall, const Expr& left, const Expr& right) { self.Condition(wall, left, right); });
}

}  // namespace nablacl::python
