#include <memory>
#include <thread>

#include "backend/fixtures.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(devices)

BOOST_AUTO_TEST_CASE(SelectsByTypePositionAndName) {
  const std::vector<DeviceInfo> list = {
      {.selector = "gpu:0", .name = "NVIDIA H100", .platform = "NVIDIA CUDA", .type = DeviceType::kGpu},
      {.selector = "gpu:1", .name = "gfx90a:sramecc+", .platform = "AMD APP", .type = DeviceType::kGpu},
      {.selector = "gpu:2", .name = "NVIDIA RTX 4090", .platform = "NVIDIA CUDA", .type = DeviceType::kGpu},
      {.selector = "cpu:0", .name = "Xeon", .platform_version = "OpenCL 3.0 PoCL", .type = DeviceType::kCpu}};
  for (const auto& [selector, position] : std::vector<std::pair<std::string, std::size_t>>{{"auto", 0},
                                                                                           {"GPU", 0},
                                                                                           {"gpu:1", 1},
                                                                                           {" cpu\n", 3},
                                                                                           {"3", 3},
                                                                                           {"auto:2", 2},
                                                                                           {"4090", 2},
                                                                                           {"h100", 0},
                                                                                           {"nvidia:1", 2},
                                                                                           {"gfx90a:sramecc+", 1},
                                                                                           {"pocl", 3}}) {
    BOOST_TEST(SelectDevice(selector, list) == position, selector);
  }
  for (const char* selector : {"gpu:3", "gpu:-1", "4", "-1", "accelerator", "tpu"}) {
    CheckThrows<DeviceError>([&] { SelectDevice(selector, list); }, {selector, "gpu:1  gfx90a", "cpu:0  Xeon"});
  }
  CheckThrows<DeviceError>([] { SelectDevice("auto", {}); }, {"no OpenCL device", "pocl"});
}

BOOST_AUTO_TEST_CASE(PassesOverDevicesThatLackThePrecision) {
  const DeviceInfo card = {.name = "Radeon", .type = DeviceType::kGpu, .fp64 = true};
  const DeviceInfo arc = {.name = "Arc", .type = DeviceType::kGpu}, cpu = {.type = DeviceType::kCpu, .fp64 = true};
  BOOST_TEST(SelectDevice("auto", {arc, cpu}, 0, Precision::kDouble) == 1U);
  BOOST_TEST(SelectDevice("auto", {arc, cpu}, 0, Precision::kSingle) == 0U);
  BOOST_TEST(SelectDevice("gpu", {arc, card, card, cpu}, 1, Precision::kDouble) == 2U);
  // Where the user has named the device, or no match can run it, the refusal is that device's.
  for (const char* selector : {"gpu", "gpu:0", "0", "arc"})
    BOOST_TEST(SelectDevice(selector, {arc, cpu}, 0, Precision::kDouble) == 0U, selector);
}

BOOST_AUTO_TEST_CASE(RanksTakeEqualDevicesInTurn) {
  const DeviceInfo card = {.name = "H100", .type = DeviceType::kGpu};
  const std::vector<DeviceInfo> list = {
      card, card, card, {.name = "display", .type = DeviceType::kGpu}, {.name = "Xeon", .type = DeviceType::kCpu}};
  for (std::size_t rank = 0; rank < 7; ++rank) {
    const auto taken = [&](const char* selector) { return SelectDevice(selector, list, static_cast<int>(rank)); };
    BOOST_TEST(taken("auto") == rank % 3);
    BOOST_TEST(taken("gpu") == rank % 3);
    BOOST_TEST(taken("gpu:1") == 1U);
    BOOST_TEST(taken("cpu") == 4U);
  }
}

BOOST_AUTO_TEST_CASE(EachListedSelectorOpensItsDevice) {
  const std::vector<DeviceInfo> list = ListDevices();
  BOOST_REQUIRE(!list.empty());
  BOOST_TEST(std::ranges::is_sorted(list, {}, &DeviceInfo::type));
  for (const DeviceInfo& device : list) {
    const ScopedVariable steer("NABLACL_DEVICE", device.selector);
    const OpenclBackend backend;
    BOOST_TEST(backend.Info().Summary() == device.Summary());
    BOOST_TEST(backend.Device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() == device.compute_units);
  }
}

BOOST_AUTO_TEST_CASE(TheEnvironmentSteersOnlyAuto) {
  const ScopedVariable steer("NABLACL_DEVICE", "abacus");
  CheckThrows<DeviceError>([] { OpenclBackend("auto"); }, {"NABLACL_DEVICE", "'abacus'"});
  BOOST_TEST(OpenclBackend("cpu", 0).Info().selector == "cpu:0");
  CheckThrows<DeviceError>([] { OpenclBackend("cpu", 99); }, {"'cpu:99'"});
}

BOOST_AUTO_TEST_CASE(NamesAMissingCapability) {
  const DeviceInfo device{.name = "Mali"};
  device.Require(Precision::kSingle);
  CheckThrows<DeviceError>([&] { device.Require(Precision::kDouble); }, {"'Mali'", "double precision", "cl_khr_fp64"});
  CheckThrows<DeviceError>([&] { device.Require(Precision::kHalf); }, {"cl_khr_fp16"});
  CheckThrows<DeviceError>([&] { device.RequireImages(); }, {"'Mali'", "no images"});
}

BOOST_AUTO_TEST_CASE(NamesDriverErrors) {
  CheckThrows<OpenclError>([] { CheckOpencl(CL_OUT_OF_RESOURCES, "it"); }, {"it failed: CL_OUT_OF_RESOURCES (-5)"});
  CheckThrows<OpenclError>([] { CheckOpencl(CL_INVALID_PROPERTY, "it"); }, {"CL_INVALID_PROPERTY (-64)"});
  CheckThrows<OpenclError>([] { CheckOpencl(-9999, "it"); }, {"(-9999)"});
}

BOOST_AUTO_TEST_CASE(WorksOnTheCallersQueueAndBuffer) {
  const cl::Device device = NewBackend().Device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  std::vector<int> values = {1, 2, 3};
  const cl::Buffer own(context, CL_MEM_COPY_HOST_PTR, 3 * sizeof(int), values.data());
  {
    const OpenclBackend backend(queue);
    BOOST_TEST(backend.Queue()() == queue());
    backend.BuildSource(kAddSource);
    const Buffer<int> adopted = backend.AdoptBuffer<int>("own", own());
    backend.Launch("add", adopted.size(), adopted, 10);
    backend.Launch("add", 3, own, 100);
    backend.Launch("add", 3, own(), 1000);

    CheckThrows([&] { backend.AdoptBuffer<double>("odd", own()); }, {"12 bytes", "double"});
    CheckThrows([&] { NewBackend().AdoptBuffer<int>("own", own()); }, {"another context"});
    CheckThrows([&] { NewBackend().Read(adopted); }, {"'own'", "another backend's context"});
    CheckThrows([&] { backend.Launch("add", 1, NewBackend().Allocate("foreign", 4), 1); },
                {"'x'", "'foreign'", "context"});
  }
  queue.enqueueReadBuffer(own, CL_TRUE, 0, 3 * sizeof(int), values.data());
  BOOST_TEST(values == (std::vector{1111, 1112, 1113}));

  CheckThrows([&] { OpenclBackend(queue, {.profile = true}); }, {"CL_QUEUE_PROFILING_ENABLE"});
  const cl::CommandQueue unordered(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  CheckThrows([&] { OpenclBackend{unordered}; }, {"out of order"});
}

// On PoCL, each buffer, program, queue and event holds a reference to its context.
BOOST_AUTO_TEST_CASE(LeavesNoOpenclObjectBehind) {
  const cl::Device device = OpenclBackend("cpu").Device();
  const cl::Context context(device);
  {
    const OpenclBackend backend(context(), device(), {.profile = true});
    backend.BuildSource(kAddSource);
    BOOST_CHECK_THROW(backend.BuildSource("nonsense"), BuildError);
    const auto x = backend.CreateBuffer<int>("x", 4);
    backend.WaitFor(backend.OnQueue("other").Launch("add", 4, backend.Adopt("again", x()), 1));
    backend.CreateImage("image", Iota<float>(4), 2, 2);
    backend.Map(x)[0] = 7;
    BOOST_TEST(backend.Sum(x) == 10);
  }
  // The driver's threads let go of finished commands in their own time.
  const auto references = [&] { return context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
  for (int i = 0; i < 1000 && references() > 1; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  BOOST_TEST(references() == 1u);
}

BOOST_AUTO_TEST_CASE(AttachmentsDieWithTheLastCopy) {
  struct Slot {
    std::shared_ptr<int> token = std::make_shared<int>();
    DeviceMemory memory;
  };
  std::optional<OpenclBackend> first = NewBackend(), second = first->OnQueue("other");
  first->Attachment<Slot>().memory = first->Allocate("held", 64);
  const std::weak_ptr token = first->Attachment<Slot>().token;
  first.reset();
  BOOST_TEST(second->Attachment<Slot>().token == token.lock());
  second.reset();
  BOOST_TEST(token.expired());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
