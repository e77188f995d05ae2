#pragma once

// The interface that CLVisc's solvers expect of their "opencl_backend.h", on top of nablacl::OpenclBackend.

// CLVisc chooses its precision in Config.h, and some of its files reach that only through this header.
#if __has_include("Config.h")
#include "Config.h"
#endif

// The solvers rely on this header for these.
#include <algorithm>
#include <ctime>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"

// The inner namespace keeps files of different precision from sharing these classes' code.
#ifdef USE_SINGLE_PRECISION
#define NABLACL_CLVISC_PRECISION single_precision
#define NABLACL_CLVISC_REAL(lanes) cl_float##lanes
#else
#define NABLACL_CLVISC_PRECISION double_precision
#define NABLACL_CLVISC_REAL(lanes) cl_double##lanes
#endif

namespace clvisc {
inline namespace NABLACL_CLVISC_PRECISION {

using cl_real = NABLACL_CLVISC_REAL();
using cl_real2 = NABLACL_CLVISC_REAL(2);
using cl_real3 = NABLACL_CLVISC_REAL(3);
using cl_real4 = NABLACL_CLVISC_REAL(4);
using cl_real8 = NABLACL_CLVISC_REAL(8);

class CompileOption {
 public:
  std::stringstream opt;

  /// The kernels get the host's precision.
  CompileOption() : CompileOption(sizeof(cl_real) == sizeof(cl_float), /*optimize=*/true) {}
  CompileOption(bool use_single_precision, bool optimize) { opt << Options(use_single_precision, optimize).str(); }

  std::string str() const { return opt.str(); }
  /// "NAME" or "NAME=VALUE".
  void Define(const std::string& definition) { opt << Options().AddFlags("-D " + definition).str(); }
  void SetIntConst(const std::string& name, std::int64_t value) { opt << Options().SetIntConst(name, value).str(); }
  void SetFloatConst(const std::string& name, float value) { opt << Options().SetFloatConst(name, value).str(); }
  void SetDoubleConst(const std::string& name, double value) { opt << Options().SetDoubleConst(name, value).str(); }
  void KernelIncludePath(const std::string& path) { opt << Options().KernelIncludePath(path).str(); }

 private:
  using Options = nablacl::CompileOption;
};

class OpenclBackend {
  nablacl::OpenclBackend backend_;

 public:
  cl::Context context_ = backend_.Context();
  cl::CommandQueue queue_ = backend_.Queue();
  std::map<std::string, cl::Program> programs;
  std::map<std::string, cl::Kernel> kernel_funcs;
  std::map<std::string, cl::Buffer> buffers;

  OpenclBackend(const std::string& device_type, int device_id) : backend_(Open(device_type, device_id)) {}

  /// The way to the rest of nablacl, on the same context and queue.
  const nablacl::OpenclBackend& Backend() const { return backend_; }
  cl::Context Context() const { return context_; }
  cl::CommandQueue Queue() const { return queue_; }
  cl_int DeviceType() const {
    return static_cast<cl_int>(backend_.Device().getInfo<CL_DEVICE_TYPE>() & ~CL_DEVICE_TYPE_DEFAULT);
  }
  void DeviceInfo() const {
    for (const nablacl::DeviceInfo& device : nablacl::ListDevices()) std::cout << device.Summary() << '\n';
  }

  cl::Program BuildProgram(const std::string& file, const std::string& options) const {
    try {
      return backend_.CompileFile(file, nablacl::CompileOption().AddFlags(options)).Handle();
    } catch (const nablacl::OpenclError& error) {
      // Callers rethrow a cl::Error by value, and it has no room for the log.
      std::cerr << error.what() << '\n';
      throw cl::Error(error.Code(), "clBuildProgram");
    }
  }
  cl::Kernel CreateKernel(const cl::Program& program, const std::string& name) const { return {program, name.c_str()}; }

  cl::Buffer CreateBuffer(std::size_t bytes) const {
    const nablacl::Buffer<cl_uchar> buffer(backend_.Allocate("CreateBuffer", bytes));
    backend_.Fill(buffer, 0).wait();
    return buffer;
  }
  template <class T>
  cl::Buffer CreateBufferByCopyVector(const std::vector<T>& values, bool read_only) const {
    const nablacl::Buffer<T> buffer(
        backend_.Allocate("CreateBufferByCopyVector", values.size() * sizeof(T), Access(read_only)));
    backend_.Write(buffer, values);
    return buffer;
  }
  cl::Image2D CreateImage2DByCopyVector(const std::vector<cl_float4>& pixels, std::size_t width, std::size_t height,
                                        bool read_only) const {
    return backend_.CreateImage("CreateImage2DByCopyVector", pixels, width, height, Access(read_only));
  }

  /// Waits for the kernel. Its event is for ExcutionTime.
  cl::Event enqueue_run(const cl::Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local) const {
    cl::Event event;
    queue_.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr, &event);
    event.wait();
    return event;
  }
  /// In seconds.
  float ExcutionTime(const cl::Event& event) const {
    event.wait();
    return 1e-9f * static_cast<float>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                      event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
  }

  template <class T>
  void enqueue_copy(const std::vector<T>& from, const cl::Buffer& to) const {
    backend_.Write(View<T>("the destination", to), NotEmpty(from), 0);
  }
  template <class T>
  void enqueue_copy(const cl::Buffer& from, std::vector<T>& to) const {
    backend_.ReadInto(View<T>("the source", from), NotEmpty(to), 0);
  }
  void enqueue_copy(const cl::Buffer& from, const cl::Buffer& to, std::size_t bytes) const {
    backend_.Copy(View<cl_uchar>("the source", from), 0, View<cl_uchar>("the destination", to), 0, bytes).wait();
  }

 private:
  static nablacl::OpenclBackend Open(const std::string& device_type, int device_id) {
    // An unknown type is a DeviceError; only a bad number is out of range.
    nablacl::SelectDevice(device_type, nablacl::ListDevices());
    nablacl::BackendOptions options;
    options.timed_events = true;
    try {
      return {device_type, device_id, options};
    } catch (const nablacl::DeviceError& error) {
      throw std::out_of_range(error.what());
    }
  }

  static cl_mem_flags Access(bool read_only) { return read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE; }

  template <class T>
  nablacl::Buffer<T> View(const char* label, const cl::Buffer& buffer) const {
    return nablacl::Buffer<T>(backend_.Adopt(label, buffer()));
  }

  template <class Vector>
  static Vector& NotEmpty(Vector& vector) {
    if (vector.empty()) throw nablacl::InputError("enqueue_copy got an empty vector; give it its size first");
    return vector;
  }
};

}  // namespace NABLACL_CLVISC_PRECISION
}  // namespace clvisc

#undef NABLACL_CLVISC_PRECISION
#undef NABLACL_CLVISC_REAL
