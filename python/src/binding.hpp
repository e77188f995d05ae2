#pragma once

// The module nablacl._core mirrors the C++ interface. The package's Python files give it its public face.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <span>
#include <vector>

#include "nablacl/backend/opencl.hpp"

namespace nablacl::python {

namespace nb = nanobind;

/// Lets other Python threads run during a call that may use a device. It throws in a forked process, whose OpenCL
/// driver has lost its threads.
class DeviceCall {
 public:
  DeviceCall();

 private:
  nb::gil_scoped_release release_;
};
using OnDevice = nb::call_guard<DeviceCall>;

/// Dense arrays on the host, of any type.
using HostInput = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using HostOutput = nb::ndarray<nb::c_contig, nb::device::cpu>;

inline std::span<const unsigned char> BytesIn(const HostInput& array) {
  return {static_cast<const unsigned char*>(array.data()), array.nbytes()};
}
inline std::span<unsigned char> BytesIn(const HostOutput& array) {
  return {static_cast<unsigned char*>(array.data()), array.nbytes()};
}

/// The OpenCL object behind one of PyOpenCL's `int_ptr`s.
template <class Object>
Object Retained(std::uintptr_t handle) {
  return Object(reinterpret_cast<typename Object::cl_type>(handle), true);  // NOLINT(performance-no-int-to-ptr)
}

/// A NumPy array that takes over the vector's memory.
using Numbers = nb::ndarray<nb::numpy, double, nb::ndim<1>>;
Numbers ToNumpy(std::vector<double> values);

void BindDevices(nb::module_& module);
void BindEquations(nb::module_& module);
void BindRuns(nb::module_& module);
void BindSimulations(nb::module_& module);
void BindTransforms(nb::module_& module);

}  // namespace nablacl::python
