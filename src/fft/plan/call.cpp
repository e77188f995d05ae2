#include "fft/plan/call.hpp"

#include "backend/query.hpp"

namespace nablacl::fft {

using detail::Query;

Chain ChainOn(const OpenclBackend& backend, const cl::CommandQueue& queue) {
  if (queue() == nullptr || queue() == backend.Queue()()) return Chain(backend);
  if (Query<cl_context>(clGetCommandQueueInfo, queue(), CL_QUEUE_CONTEXT) != backend.Context()() ||
      Query<cl_device_id>(clGetCommandQueueInfo, queue(), CL_QUEUE_DEVICE) != backend.Device()()) {
    throw InputError("the FFT's queue belongs to another OpenCL context or device");
  }
  const auto properties = Query<cl_command_queue_properties>(clGetCommandQueueInfo, queue(), CL_QUEUE_PROPERTIES);
  return {queue(), (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0};
}

}  // namespace nablacl::fft
