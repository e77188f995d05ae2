#include <memory>

#include "binding.hpp"
#include "nablacl/backend/errors.hpp"
#include "nablacl/solve/stepping.hpp"

namespace nablacl::python {

Numbers ToNumpy(std::vector<double> values) {
  auto held = std::make_unique<std::vector<double>>(std::move(values));
  const nb::capsule owner(held.get(), [](void* vector) noexcept { delete static_cast<std::vector<double>*>(vector); });
  std::vector<double>* const vector = held.release();
  return {vector->data(), {vector->size()}, owner};
}

}  // namespace nablacl::python

NB_MODULE(_core, module) {
  using namespace nablacl;
  using namespace nablacl::python;
  nb::set_leak_warnings(false);  // caches hold plans until the interpreter ends

  const nb::exception<Error> error(module, "Error", PyExc_RuntimeError);
  const nb::exception<InputError> input(module, "InputError", nb::make_tuple(error, nb::handle(PyExc_ValueError)));
  const nb::exception<OutOfMemoryError> memory(module, "OutOfMemoryError", input);
  const nb::exception<StepError> blow_up(module, "BlowUpError", error);
  error.attr("__doc__") = "The base of nablacl's exceptions.";
  input.attr("__doc__") = "The request is at fault, not the machine. It is a ValueError too.";
  memory.attr("__doc__") = "The request does not fit the device.";
  blow_up.attr("__doc__") = "The solution is no longer finite, or no step is short enough to go on with.";

  BindDevices(module);
  BindRuns(module);
  BindEquations(module);
  BindSimulations(module);
  BindTransforms(module);
}
