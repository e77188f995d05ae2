#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

#include "backend/memory_account.hpp"
#include "backend/profiler.hpp"
#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::detail {

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

/// The end of a message about a name that `table` lacks.
std::string SuggestFrom(std::string_view unknown, const auto& table) {
  std::vector<std::string> names;
  for (const auto& [name, value] : table) names.push_back(name);
  return SuggestName(unknown, names);
}

struct QueueState {
  std::string name;
  cl::CommandQueue handle;
};

struct NamedBuffer {
  DeviceMemory memory;
  ElementType type;
};

/// What the copies of an OpenclBackend share.
struct BackendState {
  BackendState(cl_context context_handle, cl_device_id device_handle, const BackendOptions& backend_options);
  /// Waits for the queues, since drivers crash if the process exits under work in flight.
  ~BackendState();

  cl::CommandQueue NewQueue() const;
  /// A queue for the backend's own short, blocking commands, which must not wait behind the user's.
  const cl::CommandQueue& ServiceQueue();

  const BackendOptions options;
  const cl::Device device;
  const cl::Context context;
  const DeviceInfo info;
  const DiskCache cache;
  const std::shared_ptr<MemoryLedger> ledger;
  std::optional<Profiler> profiler;

  std::recursive_mutex log_mutex;

  std::mutex queues_mutex;
  ByName<QueueState> queues;
  cl::CommandQueue service_queue;

  std::mutex kernels_mutex;
  ByName<Kernel> kernels;

  std::mutex buffers_mutex;
  ByName<NamedBuffer> buffers;

  std::recursive_mutex attachments_mutex;
  std::vector<std::pair<std::type_index, std::shared_ptr<void>>> attachments;
};

}  // namespace nablacl::detail
