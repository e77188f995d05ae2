#include <utility>

#include "array_fft.hpp"
#include "binding.hpp"
#include "nablacl/run/settings.hpp"
#include "nablacl/spectral/spectral_operator.hpp"

// What works on the caller's own arrays: FFTs and spectral operators. An event goes to Python with its reference.
namespace nablacl::python {
namespace {

using Extents = std::vector<std::size_t>;

std::uintptr_t Released(cl::Event event) { return reinterpret_cast<std::uintptr_t>(std::exchange(event(), nullptr)); }

void BindFfts(nb::module_& module) {
  nb::enum_<FftKind> kinds(module, "FftKind");
  for (int kind = 0; kind <= std::to_underlying(FftKind::kDst4); ++kind)
    kinds.value(std::string(NameOf(static_cast<FftKind>(kind))).c_str(), static_cast<FftKind>(kind));
  nb::enum_<FftScaling>(module, "Scaling")
      .value("backward", FftScaling::kBackward)
      .value("ortho", FftScaling::kOrthonormal)
      .value("forward", FftScaling::kForward);
  module.def("next_fast_size", NextFastSize);

  nb::class_<ArrayForm>(module, "ArrayForm")
      .def(nb::init<Extents, std::vector<std::int64_t>, std::string, std::size_t, bool>());
  nb::class_<ArrayFft::Job>(module, "FftJob")
      .def(nb::init<Extents, std::vector<int>, FftKind, bool, FftScaling, Precision, bool>());
  nb::class_<ArrayFft>(module, "ArrayFft")
      .def_static(
          "plan",
          [](const OpenclBackend& backend, const ArrayForm& input, const ArrayFft::Job& job) {
            return ArrayFft(backend, input, job);
          },
          OnDevice())
      .def(
          "run",
          [](const ArrayFft& self, std::uintptr_t input, std::int64_t input_offset, std::uintptr_t output,
             std::size_t output_offset) {
            return Released(
                self.Run(Retained<cl::Buffer>(input), input_offset, Retained<cl::Buffer>(output), output_offset));
          },
          OnDevice())
      .def(
          "run_on_host",
          [](const ArrayFft& self, const HostInput& input, const HostOutput& output) {
            self.RunOnHost(BytesIn(input), BytesIn(output));
          },
          nb::arg("input"), nb::arg("output").noconvert(), OnDevice());
}

void BindOperators(nb::module_& module) {
  nb::class_<View>(module, "View")
      .def("__init__", [](View* self, std::uintptr_t buffer, const Extents& points, const Extents& strides,
                          std::size_t offset, std::size_t members, std::size_t member_stride) {
        new (self) View(Retained<cl::Buffer>(buffer), {.points = points,
                                                       .members = members,
                                                       .offset = offset,
                                                       .strides = strides,
                                                       .member_stride = member_stride});
      });

  nb::class_<SpectralOperator, Scope>(module, "SpectralOperator")
      .def("__init__",
           [](SpectralOperator* self, const OpenclBackend& backend, const Settings& settings) {
             new (self) SpectralOperator(backend, settings.grid, {settings.precision, settings.engine});
           })
      .def("input",
           [](SpectralOperator& self, const std::string& name, bool vector, bool complex, bool modes) {
             return vector ? self.VectorInput(name, {complex, modes}) : self.Input(name, {complex, modes});
           })
      .def("symbol", [](SpectralOperator& self, const std::string& name, bool complex,
                        bool whole) { return self.SymbolInput(name, {complex, whole}); })
      .def("kernel", &SpectralOperator::KernelArray)
      .def("set_kernel", &SpectralOperator::SetKernel, OnDevice())
      .def(
          "set_outputs",
          [](SpectralOperator& self, const std::vector<std::pair<Expr, bool>>& values) {
            std::vector<SpectralOperator::Output> outputs;
            outputs.reserve(values.size());
            for (const auto& [value, modes] : values) outputs.push_back({value, {value.IsComplex(), modes}});
            self.SetOutputs(outputs);
          },
          OnDevice())
      .def(
          "apply",
          [](SpectralOperator& self, const OpenclBackend& backend, const std::vector<View>& inputs,
             const std::vector<View>& outputs) {
            self.Apply(inputs, outputs);
            return Released(backend.Marker());
          },
          OnDevice());
}

}  // namespace

void BindTransforms(nb::module_& module) {
  BindFfts(module);
  BindOperators(module);
}

}  // namespace nablacl::python
