#include <boost/test/unit_test.hpp>

#include "fft/conformance.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(kinds)

BOOST_AUTO_TEST_CASE(ConventionsAreNumpys) {
  const FftPlan plan(Backend(), {.shape = {4}, .kind = kReal});
  Values spectrum(3);
  plan.ForwardOnHost(std::vector{1.0, 2.0, 3.0, 5.0}, spectrum);
  BOOST_TEST(RelativeError(spectrum, {{11, 0}, {-2, 3}, {-3, 0}}) < 1e-15);
  std::vector<double> signal(4);
  plan.InverseOnHost(spectrum, signal);
  BOOST_TEST(signal == (std::vector{1.0, 2.0, 3.0, 5.0}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(ComplexAndRealInThreeDimensions) {
  CheckAllConform({.shape = {4, 6, 8}, .batch = 2});
  CheckAllConform({.shape = {3, 5, 7}, .kind = kReal, .precision = kSingle, .batch = 2});
}

BOOST_AUTO_TEST_CASE(InPlace) {
  CheckAllConform({.shape = {4, 6, 8}, .batch = 2, .in_place = true});
  CheckAllConform({.shape = {6, 8}, .kind = kReal, .batch = 8, .in_place = true});
}

BOOST_AUTO_TEST_CASE(SineAndCosineTransforms) {
  for (const FftKind kind : {kDct1, kDct2, kDct3, kDct4, kDst1, kDst2, kDst3, kDst4}) {
    const int index = static_cast<int>(kind);
    // Contiguous and strided lines take turns.
    const FftSpec spec = {.shape = {5, 4}, .kind = kind, .axes = {index / 2 % 2}, .scaling = FftScaling::kOrthonormal};
    CheckConforms(spec);
    // The oracle's weights are right if they make each column a unit vector.
    for (const std::size_t corner : {0, 19}) {
      Values impulse(20);
      impulse[corner] = 1;
      double energy = 0;
      for (const std::complex<double> mode : Oracle(spec, false, impulse)) energy += std::norm(mode);
      BOOST_TEST(std::abs(energy - 1) < 1e-14);
    }
  }
  CheckConforms({.shape = {4, 6}, .kind = kDst2, .precision = kSingle, .batch = 3});
}

BOOST_AUTO_TEST_CASE(PrimeLengths) {
  CheckConforms({.shape = {17}, .precision = kSingle, .batch = 3});
  CheckConforms({.shape = {47}, .kind = kReal});
}

// The last work-group is not full, and the half lengths are odd and even.
BOOST_AUTO_TEST_CASE(RealLinesAtHalfLength) {
  for (const std::size_t length : {12, 18}) {
    const FftPlan plan(Backend(), {.shape = {length},
                                   .kind = kReal,
                                   .batch = 7,
                                   .in_place = length == 12,
                                   .vkfft = {.grouped_batch = 4, .keep_source = true}});
    BOOST_TEST(plan.KernelSources().at(0).find("Disentangle(held") != std::string::npos);
    BOOST_TEST(FindFault(Backend(), plan) == "");
  }
}

BOOST_AUTO_TEST_CASE(HalfPrecision) {
  CheckAllConform({.shape = {8}, .precision = kHalf, .batch = 3});
  CheckAllConform({.shape = {3, 5, 7}, .kind = kReal, .precision = kHalf, .batch = 2});
}

BOOST_AUTO_TEST_CASE(EachScalingAndAFurtherFactor) {
  for (const FftScaling scaling :
       {FftScaling::kBackward, FftScaling::kNone, FftScaling::kOrthonormal, FftScaling::kForward}) {
    CheckAllConform({.shape = {4}, .scaling = scaling});
  }
  CheckAllConform({.shape = {4}, .forward_factor = -0.3, .inverse_factor = 1e-3});
}

BOOST_AUTO_TEST_CASE(AFactorMayBeZero) {
  Values spectrum(4, 1);
  FftPlan(Backend(), {.shape = {4}, .forward_factor = 0, .provider = FftProvider::kVkfft})
      .ForwardOnHost(Values(4, 1), spectrum);
  BOOST_TEST((spectrum == Values(4)));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(layouts)

BOOST_AUTO_TEST_CASE(SubsetsOfAxes) {
  CheckAllConform({.shape = {4, 6, 8}, .batch = 2, .axes = {1}});
  CheckAllConform({.shape = {4, 6, 8}, .batch = 2, .axes = {-1, 0}});
}

BOOST_AUTO_TEST_CASE(SplitParts) {
  CheckAllConform({.shape = {4}, .signal = {.split = true}});
  CheckAllConform({.shape = {4}, .signal = {.split = true}, .spectrum = {.split = true}, .in_place = true});
  CheckAllConform({.shape = {4}, .kind = kReal, .spectrum = {.split = true}});
}

BOOST_AUTO_TEST_CASE(StridesThatDifferBetweenTheSides) {
  CheckAllConform({.shape = {4}, .signal = {{3}}, .spectrum = {{2}}});
  CheckAllConform({.shape = {6, 8}, .batch = 8, .signal = {{9, 1}, 57}}, 33);
}

BOOST_AUTO_TEST_CASE(TransposingBatchesOfPlaneWaveCodes) {
  CheckAllConform({.shape = {36}, .batch = 45, .spectrum = {{45}, 1}});
  CheckAllConform({.shape = {36}, .batch = 45, .signal = {{45}, 1}, .in_place = true});
  CheckAllConform({.shape = {6, 8}, .batch = 8, .spectrum = {{64, 8}, 1}});
}

// The array is the outer product of three lines, and so is its spectrum. A large GPU gets 5 GiB.
BOOST_AUTO_TEST_CASE(IndicesPastFourGibibytes) {
  const OpenclBackend& backend = Backend();
  const bool large = backend.Info().IsGpu() && backend.Info().max_allocation_bytes > std::size_t{6} << 30;
  const std::vector<std::size_t> shape =
      large ? std::vector<std::size_t>{640, 1024, 1024} : std::vector<std::size_t>{4, 1, 1};
  BOOST_TEST_MESSAGE((large ? "at full size" : "in miniature"));
  const Kernel add = backend
                         .BuildSource(R"(
      float2 Times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
      kernel void add_product(global float2* data, global float2* lines, float sign) {
        const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
        const size_t ny = get_global_size(1), nz = get_global_size(2);
        data[(z * ny + y) * get_global_size(0) + x] += sign * Times(Times(lines[z], lines[nz + y]), lines[nz + ny + x]);
      })")
                         .CreateKernel("add_product");
  std::mt19937 random(1);
  std::array<std::vector<std::complex<float>>, 2> lines;
  for (const std::size_t length : shape) {
    const Values line = RandomValues(length, random);
    const Values modes = Oracle({.shape = {length}, .scaling = FftScaling::kOrthonormal}, false, line);
    lines[0].insert(lines[0].end(), line.begin(), line.end());
    lines[1].insert(lines[1].end(), modes.begin(), modes.end());
  }
  const FftPlan plan(backend, {.shape = shape, .precision = kSingle, .scaling = FftScaling::kOrthonormal});
  const Buffer<std::complex<float>> data(backend.Allocate("large", plan.SignalBytes()));
  for (const int from : {0, 1}) {
    backend.Fill(data, {});
    backend.Launch(add, {shape[2], shape[1], shape[0]}, data, backend.CreateBuffer("lines", lines[from]), 1);
    from == 0 ? plan.Forward(data) : plan.Inverse(data);
    backend.Launch(add, {shape[2], shape[1], shape[0]}, data, backend.CreateBuffer("lines", lines[1 - from]), -1);
    BOOST_TEST(backend.Max(Buffer<float>(data), "fabs(x)") < 3e-5);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
