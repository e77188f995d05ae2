#include "nablacl/backend/opencl_backend.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backend/devices.hpp"
#include "backend/query.hpp"
#include "backend/state.hpp"

namespace nablacl {

using detail::Create;
using detail::Query;

namespace detail {

BackendState::BackendState(cl_context context_handle, cl_device_id device_handle, const BackendOptions& backend_options)
    : options(backend_options),
      device(device_handle, /*retainObject=*/true),
      context(context_handle, /*retainObject=*/true),
      info(InfoOf(device_handle)),
      cache(options.cache_directory, options.cache_limit_bytes,
            fmt::format("{}\n{}\n{}\n{}\n{}", info.name, QueryText(clGetDeviceInfo, device_handle, CL_DEVICE_VERSION),
                        info.platform, info.platform_version, info.driver_version)),
      ledger(std::make_shared<MemoryLedger>(
          info, std::min(info.global_memory_bytes, options.memory_limit_bytes.value_or(SIZE_MAX)))) {
  if (options.profile) profiler.emplace();
}

BackendState::~BackendState() {
  for (const auto& [name, queue] : queues) clFinish(queue.handle());
  while (!attachments.empty()) attachments.pop_back();
}

cl::CommandQueue BackendState::NewQueue() const {
  // Timing makes every launch dearer, so it is on only when asked for.
  const cl_command_queue_properties properties =
      options.profile || options.timed_events ? CL_QUEUE_PROFILING_ENABLE : 0;
  return Create<cl::CommandQueue>("creating a queue", clCreateCommandQueue, context(), device(), properties);
}

const cl::CommandQueue& BackendState::ServiceQueue() {
  const std::scoped_lock lock(queues_mutex);
  if (!service_queue()) service_queue = NewQueue();
  return service_queue;
}

}  // namespace detail

OpenclBackend::OpenclBackend(std::string_view device, const BackendOptions& options) {
  cl_device_id id = detail::FindDevice(device, options.rank_on_node, options.precision);
  const auto platform = Query<cl_platform_id>(clGetDeviceInfo, id, CL_DEVICE_PLATFORM);
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform),
                                              0};
  const auto context = Create<cl::Context>(fmt::format("opening the device '{}'", detail::InfoOf(id).name),
                                           clCreateContext, properties, 1, &id, nullptr, nullptr);
  Open(context(), id, nullptr, options);
}

OpenclBackend::OpenclBackend(std::string_view type, int index, const BackendOptions& options)
    : OpenclBackend(index == 0 ? std::string(type) : fmt::format("{}:{}", type, index), options) {}

OpenclBackend::OpenclBackend(cl_command_queue queue, const BackendOptions& options) {
  if (!queue) throw InputError("the queue to adopt is null");
  const auto properties = Query<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
    throw InputError("the queue to adopt is out of order; pass an in-order queue, or its context and device");
  }
  if ((options.profile || options.timed_events) && !(properties & CL_QUEUE_PROFILING_ENABLE)) {
    throw InputError("the queue to adopt cannot be timed: it was made without CL_QUEUE_PROFILING_ENABLE");
  }
  Open(Query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
       Query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), queue, options);
}

OpenclBackend::OpenclBackend(cl_context context, cl_device_id device, const BackendOptions& options) {
  if (!context || !device) throw InputError("the context or device to adopt is null");
  Open(context, device, nullptr, options);
}

void OpenclBackend::Open(cl_context context, cl_device_id device, cl_command_queue queue,
                         const BackendOptions& options) {
  state_ = std::make_shared<detail::BackendState>(context, device, options);
  if (queue) state_->queues["main"] = {"main", cl::CommandQueue(queue, /*retainObject=*/true)};
  queue_ = OnQueue("main").queue_;
}

const DeviceInfo& OpenclBackend::Info() const {
  return state_->options.described_as ? *state_->options.described_as : state_->info;
}
const cl::Device& OpenclBackend::Device() const { return state_->device; }
const cl::Context& OpenclBackend::Context() const { return state_->context; }
const cl::CommandQueue& OpenclBackend::Queue() const { return queue_->handle; }
const DiskCache& OpenclBackend::Cache() const { return state_->cache; }

OpenclBackend OpenclBackend::OnQueue(std::string_view name) const {
  const std::scoped_lock lock(state_->queues_mutex);
  auto queue = state_->queues.find(name);
  if (queue == state_->queues.end()) {
    queue = state_->queues.emplace(name, detail::QueueState{std::string(name), state_->NewQueue()}).first;
  }
  OpenclBackend other = *this;
  other.queue_ = &queue->second;
  return other;
}

void OpenclBackend::WaitFor(const cl::Event& event) const {
  if (!event()) return;
  // OpenCL requires that the other queue be flushed: it may otherwise never start.
  if (auto* other = Query<cl_command_queue>(clGetEventInfo, event(), CL_EVENT_COMMAND_QUEUE)) {
    CheckOpencl(clFlush(other), "flushing a queue");
  }
  CheckOpencl(clEnqueueBarrierWithWaitList(Queue()(), 1, &event(), nullptr), "making a queue wait for an event");
}

cl::Event OpenclBackend::Marker() const {
  cl::Event event;
  CheckOpencl(clEnqueueMarkerWithWaitList(Queue()(), 0, nullptr, &event()), "enqueueing a marker");
  return event;
}

void OpenclBackend::Finish() const { state_->ledger->Check(clFinish(Queue()()), "waiting for the device"); }

bool OpenclBackend::Profiling() const { return state_->profiler.has_value(); }

Profile OpenclBackend::GetProfile() const {
  if (!Profiling()) throw InputError("there is no profile: set BackendOptions::profile when making the backend");
  return state_->profiler->Collect();
}

void OpenclBackend::ResetProfile() const {
  if (Profiling()) state_->profiler->Reset();
}

void OpenclBackend::Record(std::string_view name, const cl::Event& event, const cl::Event& before) const {
  if (Profiling()) state_->profiler->Record(name, queue_->name, event, before);
}

void OpenclBackend::Log(std::string_view line) const {
  const std::scoped_lock lock(state_->log_mutex);
  if (state_->options.log) state_->options.log(line);
}

void* OpenclBackend::FindAttachment(std::type_index type, std::shared_ptr<void> (*make)()) const {
  const std::scoped_lock lock(state_->attachments_mutex);
  for (const auto& [known, attachment] : state_->attachments) {
    if (known == type) return attachment.get();
  }
  return state_->attachments.emplace_back(type, make()).second.get();
}

}  // namespace nablacl
