#include <complex>

#include "backend/fixtures.hpp"

namespace nablacl::test {

struct Pair {
  cl_int a;
  cl_float b;
};

constexpr std::string_view kLaunchSource = R"(
  typedef float real;
  typedef real real2 __attribute__((ext_vector_type(2)));
  typedef struct { int a; float b; } Pair;

  kernel void numbers(global double* out, uchar small, unsigned int count, long wide, real x, double y) {
    out[0] = small; out[1] = count; out[2] = wide; out[3] = x; out[4] = y;
  }
  kernel void compound(global real2* out, constant Pair* pairs, Pair pair, real2 z, float3 v) {
    *out = z * pair.b + (real2)(pairs[1].a, v.z);
  }
  kernel void place(global int* out) {
    const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    out[(z * get_global_size(1) + y) * get_global_size(0) + x] = 100 * z + 10 * y + x;
  }
  kernel __attribute__((reqd_work_group_size(4, 1, 1))) void reverse(global int* x, local int* tile) {
    tile[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = tile[3 - get_local_id(0)];
  }
  kernel void sample(read_only image2d_t table, sampler_t sampler, global float4* out) {
    *out = read_imagef(table, sampler, (int2)(2, 1));
  })";

struct WithKernels : WithBackend {
  Program program = backend.BuildSource(kLaunchSource);
  Buffer<double> doubles = backend.CreateBuffer<double>("doubles", 5);
  Buffer<int> ints = backend.CreateBuffer("ints", Iota<int>(12));
};

BOOST_FIXTURE_TEST_SUITE(launches, WithKernels, *boost::unit_test::label("small"))

BOOST_AUTO_TEST_CASE(ConvertsNumbersThatFit) {
  backend.Launch("numbers", 1, doubles, true, std::size_t{4'000'000'000}, -7, 0.1, 3).wait();
  BOOST_TEST(backend.Read(doubles) == (std::vector<double>{1, 4e9, -7, 0.1f, 3}));
}

BOOST_AUTO_TEST_CASE(NamesTheArgumentAtFault) {
  const auto refuses = [&](std::initializer_list<std::string_view> parts, const auto&... arguments) {
    CheckThrows([&] { backend.Launch("numbers", 1, arguments...); }, parts);
  };
  refuses({"'numbers' takes 6 arguments (out, small, count, wide, x, y), but got 2"}, doubles, 1);
  refuses({"argument 1 ('out')", "expected a buffer of double, but got a buffer of int ('ints')"}, ints, 1, 1, 1, 1, 1);
  refuses({"'out'", "but got double"}, 1.0, 1, 1, 1, 1, 1);
  refuses({"'out'", "empty handle"}, Buffer<double>(), 1, 1, 1, 1, 1);
  refuses({"'small'", "256 is out of the range of uchar"}, doubles, 256, 1, 1, 1, 1);
  refuses({"'count'", "-1 is out of the range of uint"}, doubles, 1, -1, 1, 1, 1);
  refuses({"'count'", "but got float"}, doubles, 1, 1.5f, 1, 1, 1);
  refuses({"'wide'", "18446744073709551615 is out"}, doubles, 1, 1, UINT64_MAX, 1, 1);
  refuses({"'wide'", "but got a buffer"}, doubles, 1, 1, doubles, 1, 1);
  refuses({"'x'", "out of the range of float"}, doubles, 1, 1, 1, 1e300, 1);
  refuses({"argument 6 ('y')", "but got float2"}, doubles, 1, 1, 1, 1, cl_float2{});
}

BOOST_AUTO_TEST_CASE(PassesVectorsStructsAndComplexNumbers) {
  using Complex = std::complex<float>;
  const auto out = backend.CreateBuffer<Complex>("out", 1);
  const auto pairs = backend.CreateBuffer("pairs", std::vector<Pair>{{1, 0}, {100, 0}});
  const cl_float3 v{{0, 0, 200}};
  backend.Launch("compound", 1, out, pairs, Pair{0, 2}, Complex(3, 4), v);
  BOOST_TEST(backend.Read(out)[0] == Complex(106, 208));
  CheckThrows([&] { backend.Launch("compound", 1, out, pairs, cl_int4{}, Complex(), v); },
              {"a struct of 8 bytes (Pair)"});
  CheckThrows([&] { backend.Launch("compound", 1, out, pairs, 0.5, Complex(), v); }, {"'pair'", "but got double"});
  CheckThrows([&] { backend.Launch("compound", 1, doubles, pairs, Pair{}, Complex(), v); }, {"float2 (real2)"});
}

BOOST_AUTO_TEST_CASE(RangesListTheFastestAxisFirst) {
  const int nx = 3;
  backend.Launch("place", {nx, 2u, std::size_t{2}}, {nx, 1, 2}, ints);
  BOOST_TEST(backend.Read(ints) == (std::vector{0, 1, 2, 10, 11, 12, 100, 101, 102, 110, 111, 112}));
}

BOOST_AUTO_TEST_CASE(RefusesImpossibleRanges) {
  const auto refuses = [&](Range global, Range local, std::string_view fault) {
    CheckThrows([&] { backend.Launch("place", global, local, ints); }, {"'place'", fault});
  };
  const std::size_t most = backend.Info().max_work_group_size;
  refuses({}, {}, "must be positive");
  refuses({4, 0}, {}, "must be positive");
  refuses({-4, -1}, {}, "{-4, -1}");
  refuses({1L << 32, 1L << 32}, {}, "below 2^63");
  refuses({4, 3}, {4}, "same number of axes");
  refuses({12}, {5}, "12 is not a multiple of 5");
  refuses({12}, {0}, "takes 1 to");
  refuses({most, 2}, {most, 2}, "at most");
}

BOOST_AUTO_TEST_CASE(GivesLocalMemoryAndTheRequiredWorkGroup) {
  backend.Launch("reverse", 8, ints, Local<int>(4));
  backend.Submit("reverse", {4}, {4}, ints, cl::Local(16));
  BOOST_TEST(backend.Read(ints, 0, 8) == (std::vector{0, 1, 2, 3, 7, 6, 5, 4}));
  CheckThrows([&] { backend.Launch("reverse", {8}, {2}, ints, Local<int>(4)); }, {"requires work-groups of {4, 1, 1}"});
  CheckThrows([&] { backend.Launch("reverse", 6, ints, Local<int>(4)); }, {"6 is not a multiple of 4"});
  CheckThrows([&] { backend.Launch("reverse", 8, ints, Local<float>(4)); }, {"'tile'", "local memory of int"});
  CheckThrows([&] { backend.Launch("reverse", 8, ints, Local<int>(1 << 28)); }, {"'tile'", "must take 1 to"});
  CheckThrows([&] { backend.Submit("reverse", 8, ints, ints); }, {"'tile'", "but got a buffer"});
}

BOOST_AUTO_TEST_CASE(ReadsImages) {
  std::vector<cl_float4> pixels(6);
  pixels[5] = {{1, 2, 3, 4}};
  const Image table = backend.CreateImage("table", pixels, 3, 2);
  const cl::Sampler sampler(backend.Context(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
  const auto out = backend.CreateBuffer<float>("out", 4);
  backend.Launch("sample", 1, table, sampler, out);
  BOOST_TEST(backend.Read(out) == (std::vector<float>{1, 2, 3, 4}));
  backend.Launch("sample", 1, backend.CreateImage("grey", Iota<float>(6), 3, 2), sampler, out);
  BOOST_TEST(backend.Read(out)[0] == 5);

  CheckThrows([&] { backend.Launch("sample", 1, out, sampler, out); }, {"'table'", "expected an image"});
  CheckThrows([&] { backend.CreateImage("table", pixels, 3, 3); }, {"needs 9 values", "holds 6"});
  CheckThrows([&] { backend.CreateImage("table", pixels, 1 << 30, 1); }, {"at most"});
  CheckThrows([&] { backend.CreateImage("table", Iota<double>(6), 3, 2); }, {"not double"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
