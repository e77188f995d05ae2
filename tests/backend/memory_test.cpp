#include <array>
#include <random>

#include "backend/fixtures.hpp"

namespace nablacl::test {
namespace {

/// A box within a random array, with the place of each of its elements as plain loops find them.
struct RandomBox {
  RandomBox(std::mt19937& random, const Range& extent) {
    std::array<std::size_t, 3> origin{}, shape{};
    for (unsigned axis = 0; axis < 3; ++axis) {
      origin[axis] = random() % 3;
      shape[axis] = origin[axis] + extent[axis] + random() % 3;
    }
    corner = {{shape[0], shape[1], shape[2]}, {origin[0], origin[1], origin[2]}};
    size = shape[0] * shape[1] * shape[2];
    for (std::size_t z = origin[2]; z < origin[2] + extent[2]; ++z) {
      for (std::size_t y = origin[1]; y < origin[1] + extent[1]; ++y) {
        for (std::size_t x = origin[0]; x < origin[0] + extent[0]; ++x)
          places.push_back((z * shape[1] + y) * shape[0] + x);
      }
    }
  }

  BoxCorner corner;
  std::size_t size;
  std::vector<std::size_t> places;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(memory, WithBackend)

BOOST_AUTO_TEST_CASE(KeepsBuffersByNameAndType) {
  backend.Write(backend.CreateBuffer<double>("rho", 2), {1.5, 2.5});
  const Buffer<double> rho = OpenclBackend(backend).GetBuffer<double>("rho");
  BOOST_TEST(backend.Read(rho) == (std::vector{1.5, 2.5}));
  BOOST_TEST(static_cast<const cl::Buffer&>(rho).getInfo<CL_MEM_SIZE>() == 16u);
  CheckThrows([&] { backend.GetBuffer<double>("roh"); }, {"unknown buffer 'roh'", "did you mean 'rho'?"});
  CheckThrows([&] { backend.GetBuffer<cl_float2>("rho"); }, {"holds double, not float2"});
  CheckThrows([&] { backend.CreateBuffer<double>("rho", 2); }, {"'rho' already exists"});
  CheckThrows([&] { backend.CreateBuffer<double>("none", 0); }, {"'none' would be empty"});

  backend.ReleaseBuffer("rho");
  CheckThrows([&] { backend.GetBuffer<double>("rho"); }, {"unknown buffer"});
  BOOST_TEST(backend.Read(rho)[1] == 2.5);
}

BOOST_AUTO_TEST_CASE(NewBuffersHoldZeros) {
  for (const std::size_t size : {4096, 4095, 4096, 1}) {
    const auto buffer = backend.CreateBuffer<char>("reused", size);
    BOOST_CHECK(backend.OnQueue("other").Read(buffer) == std::vector<char>(size));
    backend.Fill(buffer, 'x').wait();
  }
}

BOOST_AUTO_TEST_CASE(AccountsForMemoryAndShowsItWhenFull) {
  backend = NewBackend({.memory_limit_bytes = 10 << 10});
  backend.CreateBuffer<float>("rho", 1024);
  std::vector scratch = {backend.Allocate("scratch", 1024), backend.Allocate("scratch", 2048)};
  BOOST_TEST(backend.MemoryInUse() == 7u << 10);
  BOOST_TEST(backend.MemoryAccount().at(1).count == 2u);
  CheckThrows<OutOfMemoryError>(
      [&] { backend.CreateBuffer<double>("u", 512); },
      {"'u' needs 4.00 KiB", "only 3.00 KiB", "4.00 KiB  rho", "3.00 KiB  scratch (2 buffers)"});
  scratch.clear();
  backend.ReleaseBuffer("rho");
  BOOST_TEST(backend.MemoryInUse() == 0u);
  BOOST_TEST(backend.MemoryAccount().empty());
  BOOST_TEST(backend.PeakMemory() == 7u << 10);
}

BOOST_AUTO_TEST_CASE(RefusesWhatTheDeviceCannotHoldBeforeAllocating) {
  const DeviceInfo& device = backend.Info();
  CheckThrows<OutOfMemoryError>([&] { backend.Allocate("big", device.max_allocation_bytes + 1); }, {"'big' needs"});
  CheckThrows<OutOfMemoryError>([&] { backend.Allocate("big", device.global_memory_bytes + 1); }, {"are free"});
  CheckThrows<OutOfMemoryError>([&] { backend.CreateBuffer<double>("wraps", (1UL << 61) + 1); }, {"'wraps'"});
  BOOST_TEST(backend.PeakMemory() == 0u);
}

BOOST_AUTO_TEST_CASE(HandlesOutliveTheirBackend) {
  const Buffer<int> buffer = NewBackend().CreateBuffer("x", Iota<int>(3));
  const HostArray<int> pinned = NewBackend().CreatePinned<int>(3);
  backend.ReadInto(buffer, pinned);
  BOOST_TEST(pinned[2] == 2);
}

BOOST_AUTO_TEST_CASE(MovesPartsOfBuffers) {
  const auto a = backend.CreateBuffer("a", Iota<int>(8)), b = backend.CreateBuffer<int>("b", 8);
  backend.Copy(a, b);
  backend.Fill(b, -1, 1, 2);
  backend.Write(b, std::array{50, 60}, 5);
  backend.Copy(b, 5, b, 3, 1);
  backend.Write(b, std::vector<int>(), 8);
  BOOST_TEST(backend.Read(b) == (std::vector{0, -1, -1, 50, 4, 50, 60, 7}));

  CheckThrows([&] { backend.Write(a, Iota<int>(7)); }, {"'a' holds 8 elements", "holds 7"});
  CheckThrows([&] { backend.Write(a, Iota<int>(7), 2); }, {"7 elements from offset 2", "'a'"});
  CheckThrows([&] { backend.Read(a, 2, SIZE_MAX); }, {"do not fit"});
  CheckThrows([&] { backend.Fill(a, 0, SIZE_MAX, 2); }, {"do not fit"});
  CheckThrows([&] { backend.Copy(a, backend.CreateBuffer<int>("c", 9)); }, {"'c' holds 9"});
  CheckThrows([&] { backend.Copy(a, 0, a, 2, 3); }, {"overlap in 'a'"});
}

BOOST_AUTO_TEST_CASE(FillsElementsOfAnySize) {
  using Triple = std::array<int, 3>;
  const auto buffer = backend.CreateBuffer<Triple>("triples", 13);
  backend.Fill(buffer, {1, 2, 3}, 1, 11);
  std::vector expected(13, Triple{1, 2, 3});
  expected.front() = expected.back() = {};
  BOOST_CHECK(backend.Read(buffer) == expected);
}

BOOST_AUTO_TEST_CASE(BoxesMoveAsPlainLoopsWould) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 50; ++trial) {
    const Range extent{1 + random() % 4, 1 + random() % 4, 1 + random() % 4};
    const RandomBox from(random, extent), to(random, extent);
    const auto source = backend.CreateBuffer("source", Iota<std::size_t>(from.size));
    const auto copied = backend.CreateBuffer<std::size_t>("copied", to.size);
    const auto written = backend.CreateBuffer<std::size_t>("written", to.size);
    std::vector<std::size_t> expected(to.size);
    for (std::size_t i = 0; i < to.places.size(); ++i) expected[to.places[i]] = from.places[i];

    BOOST_TEST(backend.ReadBox(source, from.corner, extent) == from.places);
    backend.CopyBox(source, from.corner, copied, to.corner, extent);
    BOOST_TEST(backend.Read(copied) == expected);
    backend.WriteBox(written, to.corner, extent, from.places);
    BOOST_TEST(backend.Read(written) == expected);
  }
}

BOOST_AUTO_TEST_CASE(FillsAPeriodicHaloWithinOneBuffer) {
  const auto u = backend.CreateBuffer("u", Iota<int>(8));
  const Range shape{4, 2};
  backend.CopyBox(u, {shape, {2, 0}}, u, {shape, {0, 0}}, {1, 2});
  backend.CopyBox(u, {shape, {1, 0}}, u, {shape, {3, 0}}, {1, 2});
  BOOST_TEST(backend.Read(u) == (std::vector{2, 1, 2, 1, 6, 5, 6, 5}));

  CheckThrows([&] { backend.ReadBox(u, {shape, {3, 0}}, {2, 1}); }, {"{2, 1} at {3, 0} in 'u'", "along axis 0"});
  CheckThrows([&] { backend.ReadBox(u, {shape, {0, -1}}, {1, 1}); }, {"along axis 1"});
  CheckThrows([&] { backend.ReadBox(u, {{4, 3}, {0, 0}}, {1, 1}); }, {"beyond the buffer's 8"});
  CheckThrows([&] { backend.ReadBox(u, {shape, {0, 0}}, {1}); }, {"same number of axes"});
  CheckThrows([&] { backend.WriteBox(u, {shape, {0, 0}}, {1, 2}, {7}); }, {"holds 2 elements", "holds 1"});
}

BOOST_AUTO_TEST_CASE(AMappingShowsAndChangesTheBuffer) {
  const auto x = backend.CreateBuffer<int>("x", 3);
  backend.Fill(x, 5);
  for (int& value : backend.Map(x)) value *= 2;
  BOOST_TEST(backend.Read(x) == (std::vector{10, 10, 10}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
