// Launches, reductions and transfers through nablacl, raw OpenCL and Boost.Compute, on one queue of one device.
// Usage: backend_benchmark [DEVICE]

#include <fmt/core.h>

#include <functional>
#include <nablacl/backend/opencl_backend.hpp>
#include <numeric>
#include <random>

// After the backend, which sets the OpenCL version.
#include <boost/compute/algorithm/max_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/core.hpp>

#include "support/timing.hpp"

namespace {

namespace compute = boost::compute;
using nablacl::CheckOpencl;
using nablacl::OpenclBackend;

struct Contender {
  std::string name;
  std::function<void()> run;
  double bytes = 0;  // moved by one run
};

/// Times the contenders in turn, several times over, so that a drift in the machine's speed hits all alike.
void Compare(const OpenclBackend& backend, const std::string& title, const std::vector<Contender>& contenders) {
  constexpr int kRounds = 7;
  std::vector<std::array<double, kRounds>> rounds(contenders.size());
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      rounds[i][round] = nablacl::benchmark::MedianSeconds(contenders[i].run, [&] { backend.Finish(); }, 3, 0.01);
    }
  }
  for (auto& seconds : rounds) std::ranges::sort(seconds);
  const auto median = [&](std::size_t i) { return rounds[i][kRounds / 2]; };
  const auto rate = [&](std::size_t i) { return 1e-9 * contenders[i].bytes / median(i); };
  fmt::print("\n{}\n", title);
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    fmt::print("  {:<34} {:>10.2f} us", contenders[i].name, 1e6 * median(i));
    if (contenders[i].bytes > 0) {
      fmt::print(" {:>8.1f} GB/s {:>6.1f}%\n", rate(i), 100 * rate(i) / rate(0));
    } else {
      fmt::print(" {:>6.2f}x\n", median(i) / median(0));
    }
  }
}

void Launches(const OpenclBackend& backend) {
  const nablacl::Program program = backend.BuildSource(R"(
    kernel void axpy(global float* y, global const float* x, float a, int n) {
      if (get_global_id(0) < n) y[get_global_id(0)] += a * x[get_global_id(0)];
    })");
  const int n = 64;
  const std::size_t global = n;
  const float a = 1;
  const auto x = backend.CreateBuffer("x", std::vector<float>(n, 1)), y = backend.CreateBuffer<float>("y", n);
  const nablacl::Kernel kernel = program.CreateKernel("axpy");
  cl_kernel handle = kernel.Handle()();
  cl_command_queue queue = backend.Queue()();
  const auto raw = [&](cl_event* event) {
    CheckOpencl(clSetKernelArg(handle, 0, sizeof(cl_mem), &y()) | clSetKernelArg(handle, 1, sizeof(cl_mem), &x()) |
                    clSetKernelArg(handle, 2, sizeof(a), &a) | clSetKernelArg(handle, 3, sizeof(n), &n) |
                    clEnqueueNDRangeKernel(queue, handle, 1, nullptr, &global, nullptr, 0, nullptr, event),
                "a raw launch");
  };
  compute::command_queue boost_queue(queue);
  compute::kernel boost_kernel(handle);
  const compute::buffer boost_x(x()), boost_y(y());
  Compare(backend, "A launch with 4 arguments",
          {{"raw, with an event", [&] { raw(&cl::Event()()); }},
           {"raw, without", [&] { raw(nullptr); }},
           {"Boost.Compute",
            [&] {
              boost_kernel.set_args(boost_y, boost_x, a, n);
              boost_queue.enqueue_1d_range_kernel(boost_kernel, 0, global, 0);
            }},
           {"nablacl Launch, by name", [&] { backend.Launch("axpy", n, y, x, a, n); }},
           {"nablacl Launch, by handle", [&] { backend.Launch(kernel, n, y, x, a, n); }},
           {"nablacl Submit, by name", [&] { backend.Submit("axpy", n, y, x, a, n); }},
           {"nablacl Enqueue, arguments kept", [&] { backend.Enqueue(kernel, n); }}});
}

template <class T>
void Reductions(const OpenclBackend& backend, std::size_t bytes) {
  std::vector<T> values(bytes / sizeof(T));
  std::minstd_rand random;
  for (T& value : values) value = static_cast<T>(random() % 1024) / 1024;
  const auto x = backend.CreateBuffer("x", values), y = backend.CreateBuffer("y", values);
  // Every partial sum of these values is exact in double.
  const double exact = std::accumulate(values.begin(), values.end(), 0.0);
  if (backend.Sum(x) != exact) throw nablacl::Error("the sum is wrong");

  compute::command_queue boost_queue(backend.Queue()());
  const compute::buffer boost_x(x());
  const auto begin = compute::make_buffer_iterator<T>(boost_x), end = begin + values.size();
  T boost_sum = 0;
  const auto size = static_cast<double>(bytes);
  Compare(
      backend,
      fmt::format("Reducing {} MiB of {}, result on the host", bytes >> 20, nablacl::ElementTypeOf<T>().Name()),
      {{"raw copy, read plus written", [&] { backend.Queue().enqueueCopyBuffer(x, y, 0, 0, bytes); }, 2 * size},
       {"Boost.Compute reduce", [&] { compute::reduce(begin, end, &boost_sum, boost_queue); }, size},
       {"Boost.Compute max_element", [&] { compute::max_element(begin, end, boost_queue).read(boost_queue); }, size},
       {"nablacl Sum", [&] { backend.Sum(x); }, size},
       {"nablacl Max", [&] { backend.Max(x); }, size},
       {"nablacl Sum of x * y", [&] { backend.Reduce(nablacl::Reduction::kSum, x, y, "x * y"); }, 2 * size}});
  fmt::print("  Boost.Compute's sum is off by {:.1e}; nablacl's is exact\n", std::abs(boost_sum / exact - 1));
}

void Transfers(const OpenclBackend& backend, std::size_t bytes) {
  const auto buffer = backend.CreateBuffer<char>("x", bytes);
  const cl::CommandQueue& queue = backend.Queue();
  const cl::Buffer raw_pinned(backend.Context(), CL_MEM_ALLOC_HOST_PTR, bytes);
  void* raw = queue.enqueueMapBuffer(raw_pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
  const nablacl::HostArray<char> pinned = backend.CreatePinned<char>(bytes);
  std::vector<char> pageable(bytes, 1);
  std::ranges::copy(pageable, pinned.begin());
  std::ranges::copy(pageable, static_cast<char*>(raw));
  compute::command_queue boost_queue(queue());
  const compute::buffer boost_buffer(buffer());
  const auto size = static_cast<double>(bytes);
  Compare(backend, fmt::format("Writing {} MiB", bytes >> 20),
          {{"raw, pinned", [&] { queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, raw); }, size},
           {"Boost.Compute, pinned", [&] { boost_queue.enqueue_write_buffer(boost_buffer, 0, bytes, raw); }, size},
           {"nablacl, pinned", [&] { backend.Write(buffer, pinned); }, size},
           {"raw, std::vector", [&] { queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, pageable.data()); }, size},
           {"nablacl, std::vector", [&] { backend.Write(buffer, pageable); }, size}});
  Compare(backend, fmt::format("Reading {} MiB", bytes >> 20),
          {{"raw, pinned", [&] { queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, raw); }, size},
           {"Boost.Compute, pinned", [&] { boost_queue.enqueue_read_buffer(boost_buffer, 0, bytes, raw); }, size},
           {"nablacl, pinned", [&] { backend.ReadInto(buffer, pinned); }, size},
           {"raw, std::vector", [&] { queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, pageable.data()); }, size},
           {"nablacl, std::vector", [&] { backend.ReadInto(buffer, pageable); }, size}});
  queue.enqueueUnmapMemObject(raw_pinned, raw);
}

}  // namespace

int main(int argc, char** argv) {
  const OpenclBackend backend(argc > 1 ? argv[1] : "auto");
  const nablacl::DeviceInfo& device = backend.Info();
  fmt::print("{}, driver {}\n", device.Summary(), device.driver_version);
  const std::size_t bytes = std::min<std::size_t>(device.max_allocation_bytes, device.IsGpu() ? 1 << 30 : 1 << 28);
  Launches(backend);
  Reductions<float>(backend, bytes);
  if (device.fp64) Reductions<double>(backend, bytes);
  Transfers(backend, 64 << 20);
}
