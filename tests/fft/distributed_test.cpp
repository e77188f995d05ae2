#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "fft/conformance.hpp"
#include "nablacl/fft/distributed_fft_plan.hpp"
#include "support/check_throws.hpp"
#include "support/world.hpp"

namespace nablacl::test {
namespace {

// With the disk cache, through which the ranks share their kernels. Never destroyed: Oclgrind is gone before static
// destructors run.
const OpenclBackend& RankBackend() {
  static const auto& backend = *new OpenclBackend("auto", {.rank_on_node = World().Info().rank_on_node});
  return backend;
}

/// One side of a transform on this rank, between guard regions.
template <class R>
class SlabArray {
 public:
  SlabArray(const FftSpec& spec, bool spectrum, bool transposed, Slab slab)
      : parts_(spectrum || spec.kind == kComplex ? 2 : 1) {
    const std::vector<std::size_t> extents = Extents(spec, spectrum);
    const std::size_t nz = extents[1], ny = extents[2], nx = extents[3];
    for (std::size_t outer = slab.first; outer < slab.first + slab.count; ++outer) {
      for (std::size_t inner = 0; inner < (transposed ? nz : ny); ++inner) {
        const std::size_t row = transposed ? inner * ny + outer : outer * ny + inner;
        for (std::size_t x = 0; x < nx; ++x) positions_.push_back(row * nx + x);
      }
    }
    buffer_ = Buffer<R>(RankBackend().Allocate("slab", Bytes() + 2 * kGuard * sizeof(R)));
    RankBackend().Fill(buffer_, kMark);
  }

  std::size_t Bytes() const { return positions_.size() * parts_ * sizeof(R); }
  FftBuffer Device() const {
    return positions_.empty() ? FftBuffer(nullptr) : FftBuffer(buffer_(), kGuard * sizeof(R));
  }
  void Write(const Values& whole) const { RankBackend().Write(buffer_, ImageOf(whole)); }

  /// The largest difference from `whole` or in the guards, relative to the largest element. NaN if there is one.
  double ErrorFrom(const Values& whole) const {
    const std::vector<R> found = RankBackend().Read(buffer_), expected = ImageOf(whole);
    double error = 0, size = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (std::isnan(found[i])) return NAN;
      error = std::max<double>(error, std::abs(found[i] - expected[i]));
    }
    for (const std::complex<double>& value : whole) size = std::max(size, std::abs(value));
    return error / size;
  }

 private:
  static constexpr std::size_t kGuard = 32;
  static constexpr R kMark = 12345;

  std::vector<R> ImageOf(const Values& whole) const {
    std::vector<R> image(kGuard, kMark);
    for (const std::size_t at : positions_) {
      image.push_back(static_cast<R>(whole[at].real()));
      if (parts_ == 2) image.push_back(static_cast<R>(whole[at].imag()));
    }
    image.resize(buffer_.size(), kMark);
    return image;
  }

  std::size_t parts_;
  std::vector<std::size_t> positions_;  // in the whole array
  Buffer<R> buffer_;
};

/// The same on every rank. A real transform's spectrum is not Hermitian, to show that the inverse ignores as NumPy
/// does.
Values RandomInput(const FftSpec& spec, bool inverse) {
  const std::vector<std::size_t> extents = Extents(spec, inverse);
  std::mt19937 random(inverse ? 1 : 2);
  Values values = RandomValues(extents[1] * extents[2] * extents[3], random);
  if (spec.kind == kReal && !inverse) std::ranges::for_each(values, [](std::complex<double>& value) { value.imag(0); });
  return values;
}

template <class R>
void CheckAgainstFftw(FftSpec spec, std::size_t chunks, const Communicator& ranks = World()) {
  spec.precision = std::is_same_v<R, double> ? kDouble : kSingle;
  for (const bool transposed : {false, true}) {
    DistributedFftPlan plan(RankBackend(), ranks, spec, {transposed, chunks});
    const SlabArray<R> signal(spec, false, false, plan.SignalSlab());
    const SlabArray<R> spectrum(spec, true, transposed, plan.SpectrumSlab());
    BOOST_TEST(plan.SignalSlab().first == ranks.SlabOf(spec.shape[0]).first);
    BOOST_TEST(plan.SpectrumSlab().count == ranks.SlabOf(spec.shape[transposed ? 1 : 0]).count);
    BOOST_TEST(plan.SignalBytes() == signal.Bytes());
    BOOST_TEST(plan.SpectrumBytes() == spectrum.Bytes());
    for (const bool inverse : {false, true}) {
      BOOST_TEST_INFO_SCOPE(Describe(spec) << ", transposed " << transposed << ", inverse " << inverse);
      const SlabArray<R>&input = inverse ? spectrum : signal, &output = inverse ? signal : spectrum;
      const Values values = RandomInput(spec, inverse);
      input.Write(values);
      inverse ? plan.Inverse(input.Device(), output.Device()) : plan.Forward(input.Device(), output.Device());
      BOOST_TEST(output.ErrorFrom(Oracle(spec, inverse, values)) < 20 * std::numeric_limits<R>::epsilon());
      BOOST_TEST(input.ErrorFrom(values) == 0);
    }
  }
}

// With 3 ranks the last chunks are short. 5 leave one without planes or columns.
const FftSpec kUneven{.shape = {8, 7, 10}, .kind = kReal, .forward_factor = 3, .inverse_factor = -0.5};

/// Chunks of two planes, so that all counts of ranks share most kernels.
std::size_t PairsOfPlanes(const Communicator& ranks = World()) { return (ranks.ShareOf(kUneven.shape[0]) + 1) / 2; }

}  // namespace

BOOST_AUTO_TEST_SUITE(distributed)

BOOST_AUTO_TEST_CASE(RealInDouble) { CheckAgainstFftw<double>(kUneven, PairsOfPlanes()); }

BOOST_AUTO_TEST_CASE(OneRankNeedsNoMpi) { CheckAgainstFftw<double>(kUneven, PairsOfPlanes({}), {}); }

BOOST_AUTO_TEST_CASE(ComplexInSingle) {
  CheckAgainstFftw<float>({.shape = {13, 2, 3}, .scaling = FftScaling::kOrthonormal}, 99);
}

BOOST_AUTO_TEST_CASE(TheOutputMayReplaceTheInput) {
  DistributedFftPlan plan(RankBackend(), World(), kUneven, {.transposed = true, .chunks = PairsOfPlanes()});
  std::vector<double> values(std::max(plan.SignalBytes(), plan.SpectrumBytes()) / sizeof(double) + 1);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<double>(i * i + World().Rank()));
  const Buffer<double> data(RankBackend().Allocate("data", values.size() * sizeof(double)));
  RankBackend().Write(data, values);
  plan.Forward(data(), data());
  plan.Inverse(data(), data());
  const std::vector<double> found = RankBackend().Read(data);
  for (std::size_t i = 0; i < plan.SignalBytes() / sizeof(double); ++i)
    BOOST_TEST(std::abs(found[i] + 1.5 * values[i]) < 1e-14);
}

// Only rank 0 makes the calls, so any communication would never end.
BOOST_AUTO_TEST_CASE(BadInputIsRefusedBeforeAnyCommunication) {
  DistributedFftPlan plan(RankBackend(), World(), kUneven, {.transposed = true, .chunks = PairsOfPlanes()});
  if (World().Rank() != 0) return;
  const DeviceMemory signal = RankBackend().Allocate("signal", plan.SignalBytes());
  const DeviceMemory spectrum = RankBackend().Allocate("spectrum", plan.SpectrumBytes());
  CheckThrows([&] { plan.Forward({signal, 8}, spectrum); }, {"signal is too small"});
  CheckThrows([&] { plan.Forward(signal, {spectrum, 16}); }, {"spectrum is too small"});
  CheckThrows([&] { plan.Inverse(spectrum, nullptr); }, {"signal is a null buffer"});
  CheckThrows([&] { plan.Inverse(Buffer<float>(spectrum), signal); }, {"spectrum must hold complex numbers in double"});

  const std::vector<std::size_t> cube = {4, 4, 4};
  const std::vector<std::pair<FftSpec, std::string_view>> refusals = {
      {{.shape = {4, 4}}, "3 axes, not 2"},
      {{.shape = {4, 0, 4}}, "length of 0"},
      {{.shape = cube, .kind = kDct2}, "not dct2"},
      {{.shape = cube, .precision = kHalf}, "not half"},
      {{.shape = cube, .batch = 2}, "`batch`"},
      {{.shape = cube, .axes = {0}}, "`axes`"},
      {{.shape = cube, .forward_factor = NAN}, "finite"},
      {{.shape = cube, .spectrum = {.split = true}}, "layouts"},
      {{.shape = cube, .in_place = true}, "`in_place`"},
      {{.shape = cube, .vkfft = {.reorder_four_step = false}}, "`reorder_four_step`"}};
  for (const auto& refusal : refusals)
    CheckThrows([&] { return DistributedFftPlan(RankBackend(), World(), refusal.first); }, {refusal.second});
}

BOOST_AUTO_TEST_CASE(RanksThatDisagreeAllSaySo) {
  CheckThrows([] { return DistributedFftPlan(RankBackend(), World(), kUneven, {.transposed = World().Rank() == 1}); },
              {"ranks 0 and 1 differ"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
