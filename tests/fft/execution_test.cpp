#include <boost/test/unit_test.hpp>
#include <chrono>
#include <span>
#include <thread>

#include "backend/fixtures.hpp"
#include "fft/conformance.hpp"

namespace nablacl::test {
namespace {

using Complex = std::complex<double>;

// Its inverse needs workspace.
const FftSpec kPlane = {.shape = {12, 16}, .kind = kReal};
constexpr std::size_t kPlaneModes = 12 * 9;

struct WithArrays {
  OpenclBackend backend = NewBackend({.cache_directory = "off"});
  std::mt19937 random{1};
  Values modes = RandomValues(kPlaneModes, random);
  Buffer<Complex> spectrum = backend.CreateBuffer("spectrum", modes);
  Buffer<double> signal = backend.CreateBuffer<double>("signal", 12 * 16);

  WithArrays() { backend.Finish(); }

  void CheckInverted() const {
    const std::vector<double> found = backend.Read(signal);
    BOOST_TEST(RelativeError({found.begin(), found.end()}, Oracle(kPlane, true, modes)) < 1e-15);
  }
};

template <class T>
Buffer<T> Scratch(std::size_t size) {
  return Buffer<T>(Backend().Allocate("test", size * sizeof(T)));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(execution)

BOOST_AUTO_TEST_CASE(AnOutOfOrderQueueWaitsForAUserEvent) {
  const cl::CommandQueue queue(Backend().Context(), Backend().Device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  for (const FftProvider provider : {FftProvider::kNative, FftProvider::kVkfft, FftProvider::kClfft}) {
    const FftPlan plan(Backend(), {.shape = {64, 64}, .provider = provider});
    std::mt19937 random(1);
    const Values input = RandomValues(64 * 64, random);
    const Buffer<Complex> data = Scratch<Complex>(input.size());
    cl::UserEvent gate(Backend().Context());
    cl::Event done;
    plan.Forward(data, data, {.queue = queue, .wait_for = {gate}, .done = &done});
    queue.flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    BOOST_TEST(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE);
    Backend().Write(data, input);
    gate.setStatus(CL_COMPLETE);
    done.wait();
    BOOST_TEST(RelativeError(Backend().Read(data), Oracle(plan.Spec(), false, input)) < 1e-15);
  }
}

BOOST_FIXTURE_TEST_CASE(WorkInFlightOutlivesItsPlan, WithArrays) {
  for (const FftProvider provider : {FftProvider::kNative, FftProvider::kVkfft, FftProvider::kClfft}) {
    FftSpec spec = kPlane;
    spec.provider = provider;
    backend.Fill(signal, 0);
    const std::size_t before = backend.MemoryInUse();
    cl::UserEvent gate(backend.Context());
    FftPlan(backend, spec).Inverse(spectrum, signal, {.wait_for = {gate}});
    ReleaseFftPlans(backend);
    BOOST_TEST(backend.MemoryInUse() == before);
    gate.setStatus(CL_COMPLETE);
    CheckInverted();
  }
}

BOOST_FIXTURE_TEST_CASE(PlansShareAWorkspace, WithArrays) {
  const FftWorkspace shared;
  const FftPlan small(backend, {.shape = {2, 2}, .kind = kReal}, shared);
  const FftPlan plan(backend, kPlane, shared);
  BOOST_TEST(plan.WorkspaceBytes() >= plan.SpectrumBytes());
  BOOST_TEST(
      FftPlan(backend, {.shape = kPlane.shape, .kind = kReal, .provider = FftProvider::kVkfft}).WorkspaceBytes() ==
      plan.SpectrumBytes());
  BOOST_TEST(shared.Bytes() == 0);
  const std::size_t before = backend.MemoryInUse();
  small.Inverse(spectrum, signal);
  plan.Inverse(spectrum, signal);
  BOOST_TEST(shared.Bytes() == plan.WorkspaceBytes());
  BOOST_TEST(backend.MemoryInUse() == before + shared.Bytes());
  CheckInverted();
}

BOOST_FIXTURE_TEST_CASE(TheCallerSuppliesTheWorkspace, WithArrays) {
  const std::size_t bytes = FftPlan(backend, kPlane).WorkspaceBytes();
  const FftPlan plan(backend, kPlane, FftWorkspace(backend.Allocate("own", bytes)));
  const std::size_t before = backend.MemoryInUse();
  plan.Inverse(spectrum, signal);
  BOOST_TEST(backend.MemoryInUse() == before);
  CheckInverted();
  CheckThrows(
      [&] { FftPlan(backend, kPlane, FftWorkspace(backend.Allocate("own", bytes - 1))).Inverse(spectrum, signal); },
      {"workspace is too small"});
  const cl::Buffer both = backend.Allocate("own", bytes);
  CheckThrows([&] { FftPlan(backend, kPlane, FftWorkspace(both)).Inverse(both, signal); }, {"workspace overlaps"});
}

BOOST_AUTO_TEST_CASE(TypedOffsetsAndSubBuffers) {
  const FftPlan plan(Backend(), {.shape = {4}});
  Buffer<Complex> whole = Scratch<Complex>(512);
  Backend().Fill(whole, 1);
  const cl_buffer_region region = {256 * sizeof(Complex), 8 * sizeof(Complex)};
  const cl::Buffer part = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  plan.Forward({whole, 3}, {part, sizeof(Complex)});
  BOOST_TEST((Backend().Read(whole, 256, 6) == Values{1, 4, 0, 0, 0, 1}));
  CheckThrows([&] { plan.Forward({whole, 258}, part); }, {"overlap"});
}

BOOST_AUTO_TEST_CASE(BadBuffersAreRefusedBeforeAnyLaunch) {
  const FftPlan plan(Backend(), {.shape = {4}});
  const FftPlan real(Backend(), {.shape = {4}, .kind = kReal});
  const FftPlan split(Backend(), {.shape = {4}, .signal = {.split = true}});
  const Buffer<Complex> a = Scratch<Complex>(8);
  const Buffer<Complex> b = Scratch<Complex>(4);
  const Buffer<double> reals = Scratch<double>(8);
  const cl::Buffer& untyped = a;
  const cl::Context other(Backend().Device());
  Backend().Fill(b, 7);
  CheckThrows([&] { plan.Forward(Scratch<Complex>(3), b); }, {"signal is too small", "64 bytes", "has 48"});
  CheckThrows([&] { plan.Inverse({a, 5}, b); }, {"spectrum is too small", "offset 80"});
  CheckThrows([&] { plan.Forward({a, SIZE_MAX / 16 + 1}, b); }, {"too small"});
  CheckThrows([&] { plan.Forward({untyped, 8}, b); }, {"no multiple of its element size"});
  CheckThrows([&] { plan.Forward(reals, b); }, {"complex numbers in double precision, not double"});
  CheckThrows([&] { plan.Forward(Scratch<std::complex<float>>(8), b); }, {"not float2"});
  CheckThrows([&] { real.Forward(Scratch<cl_long>(8), b); }, {"real numbers", "not long"});
  CheckThrows([&] { plan.Forward(a, {a, 3}); }, {"overlap"});
  CheckThrows([&] { real.Forward(untyped); }, {"needs `in_place`"});
  CheckThrows([&] { FftPlan(Backend(), {.shape = {4}, .in_place = true}).Forward(a, b); }, {"same buffer"});
  CheckThrows([&] { plan.Forward(cl::Buffer(), b); }, {"null"});
  CheckThrows([&] { plan.Forward(cl::Buffer(other, 0, 64), b); }, {"another OpenCL context"});
  CheckThrows([&] { plan.Forward(a, b, {.queue = cl::CommandQueue(other, Backend().Device())}); }, {"queue"});
  CheckThrows([&] { plan.Forward(b, Backend().Allocate("test", 64, CL_MEM_READ_ONLY)); }, {"read-only"});
  CheckThrows([&] { split.Forward(reals, b); }, {"takes two buffers"});
  CheckThrows([&] { plan.Forward(FftBuffer::Split(reals, reals), b); }, {"takes one buffer"});
  CheckThrows([&] { split.Forward(FftBuffer::Split(reals, {reals, 3}), b); }, {"parts", "overlap"});
  BOOST_TEST((Backend().Read(b) == Values(4, 7)));
}

BOOST_AUTO_TEST_CASE(HostCallsKeepGapsAndCheckTheirArrays) {
  const FftPlan plan(Backend(), {.shape = {4}, .signal = {{3}}, .spectrum = {{2}}});
  Values spectrum(8, 9);
  plan.ForwardOnHost(Values(10, 1), std::span(spectrum));
  BOOST_TEST((spectrum == Values{4, 9, 0, 9, 0, 9, 0, 9}));
  CheckThrows([&] { plan.ForwardOnHost(Values(9), spectrum); }, {"signal is too small", "host array"});
  CheckThrows([&] { plan.ForwardOnHost(std::vector<double>(20), spectrum); }, {"complex numbers"});
}

BOOST_AUTO_TEST_CASE(TheLargestBatchFillsTheMemory) {
  // The native provider has a fixed scratch for each core, which needs the larger limit.
  for (const auto& [provider, limit, share] :
       {std::tuple(FftProvider::kVkfft, 1UZ << 20, 0.98), {FftProvider::kAuto, 1UZ << 25, 0.9}}) {
    const OpenclBackend backend = NewBackend({.cache_directory = "off", .memory_limit_bytes = limit});
    FftSpec spec = kPlane;
    spec.provider = provider;
    spec.batch = MaxFftBatch(backend, spec);
    const FftPlan plan(backend, spec);
    const DeviceMemory signal = backend.Allocate("signal", plan.SignalBytes());
    const DeviceMemory spectrum = backend.Allocate("spectrum", plan.SpectrumBytes());
    plan.Inverse(spectrum, signal);
    backend.Finish();
    BOOST_TEST(static_cast<double>(backend.MemoryInUse()) > share * static_cast<double>(limit));
    BOOST_TEST(MaxFftBatch(backend, {.shape = {1 << 20, 1 << 20}}) == 0);
  }
  BOOST_TEST(MaxFftBatch(Backend(), {.shape = {4}, .spectrum = {{5}, 1}}) == 5);
}

BOOST_AUTO_TEST_CASE(PassesAppearInTheProfile) {
  const OpenclBackend backend = NewBackend({.profile = true, .cache_directory = "off"});
  const FftPlan plan(backend, {.shape = {4}});
  const auto data = backend.CreateBuffer<Complex>("data", 4);
  backend.ResetProfile();
  plan.Forward(data);
  const Profile profile = backend.GetProfile();
  BOOST_REQUIRE(profile.totals.size() == 1);
  BOOST_TEST(profile.totals[0].name == "fft pass");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
