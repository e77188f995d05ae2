#include "fft/conformance.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstring>
#include <numeric>

#include "backend/fixtures.hpp"

namespace nablacl::test {
namespace {

// The index of each element of a side, in row-major order.
std::vector<std::size_t> Positions(const FftSpec& spec, bool spectrum) {
  const FftLayout& layout = spectrum ? spec.spectrum : spec.signal;
  const std::vector<std::size_t> extents = Extents(spec, spectrum);
  std::vector<std::size_t> room = extents;
  if (spec.in_place && spec.kind == FftKind::kReal && !spectrum)
    room[HalvedAxis(spec)] = (room[HalvedAxis(spec)] | 1) + 1;
  std::vector<std::size_t> strides(extents.size());
  std::size_t size = 1;
  for (std::size_t a = extents.size() - 1; a > 0; --a) {
    strides[a] = layout.strides.empty() ? size : layout.strides[a - 1];
    size = std::max(size, strides[a] * room[a]);
  }
  strides[0] = layout.batch_distance != 0 ? layout.batch_distance : size;

  std::vector<std::size_t> positions = {0};
  for (std::size_t a = 0; a < extents.size(); ++a) {
    std::vector<std::size_t> finer;
    for (const std::size_t start : positions) {
      for (std::size_t i = 0; i < extents[a]; ++i) finer.push_back(start + i * strides[a]);
    }
    positions = std::move(finer);
  }
  return positions;
}

// One side of a transform within the host's image of a buffer.
class Array {
 public:
  Array(const FftSpec& spec, bool spectrum)
      : precision_(spec.precision),
        positions_(Positions(spec, spectrum)),
        parts_(spec.kind == FftKind::kComplex || (spec.kind == FftKind::kReal && spectrum) ? 2 : 1),
        split_((spectrum ? spec.spectrum : spec.signal).split) {}

  std::size_t Count() const { return positions_.size(); }
  std::size_t ElementBytes() const { return BytesOf(precision_) * (split_ ? 1 : parts_); }
  std::size_t Bytes() const { return (std::ranges::max(positions_) + 1) * ElementBytes(); }
  void PlaceAt(std::size_t real, std::size_t imaginary) { offsets_ = {real, imaginary}; }

  FftBuffer In(const cl::Buffer& buffer) const {
    return split_ ? FftBuffer::Split({buffer, offsets_[0]}, {buffer, offsets_[1]}) : FftBuffer(buffer, offsets_[0]);
  }

  void Store(const Values& values, std::vector<char>& image) const {
    ForEach([&](std::size_t i, int part, std::size_t at) {
      const double value = part == 0 ? values[i].real() : values[i].imag();
      const auto single = static_cast<float>(value);
      const cl_half half = cl_half_from_float(single, CL_HALF_RTE);
      const void* forms[] = {&half, &single, &value};
      std::memcpy(&image[at], forms[static_cast<int>(precision_)], BytesOf(precision_));
    });
  }

  Values Load(const std::vector<char>& image) const {
    Values values(Count());
    ForEach([&](std::size_t i, int part, std::size_t at) {
      cl_half half = 0;
      float single = 0;
      double value = 0;
      void* forms[] = {&half, &single, &value};
      std::memcpy(forms[static_cast<int>(precision_)], &image[at], BytesOf(precision_));
      value += cl_half_to_float(half) + single;
      part == 0 ? values[i].real(value) : values[i].imag(value);
    });
    return values;
  }

  void Erase(std::vector<char>& image) const {
    ForEach([&](std::size_t, int, std::size_t at) { std::memset(&image[at], 0, BytesOf(precision_)); });
  }

 private:
  template <class Action>
  void ForEach(const Action& action) const {
    for (std::size_t i = 0; i < Count(); ++i) {
      const std::size_t at = positions_[i] * ElementBytes();
      for (int part = 0; part < parts_; ++part) {
        action(i, part, at + (split_ ? offsets_[part] : offsets_[0] + part * BytesOf(precision_)));
      }
    }
  }

  Precision precision_;
  std::vector<std::size_t> positions_;
  int parts_;
  bool split_;
  std::array<std::size_t, 2> offsets_{};
};

std::string FindFaultOneWay(const OpenclBackend& backend, const FftPlan& plan, bool inverse, std::size_t guard) {
  const FftSpec& spec = plan.Spec();
  Array input(spec, inverse);
  Array output(spec, !inverse);
  if ((inverse ? output : input).Bytes() != plan.SignalBytes()) return "SignalBytes is wrong";
  if ((inverse ? input : output).Bytes() != plan.SpectrumBytes()) return "SpectrumBytes is wrong";

  // One buffer holds all four parts, so that a stray write to any of them shows. All bits set is a NaN.
  const std::size_t element = std::max(input.ElementBytes(), output.ElementBytes());
  const std::size_t region = (std::max(input.Bytes(), output.Bytes()) / 16 + 1 + 2 * guard) * 16;
  const std::size_t input_offset = guard * (spec.in_place ? element : input.ElementBytes());
  const std::size_t output_offset = spec.in_place ? input_offset : region + guard * output.ElementBytes();
  input.PlaceAt(input_offset, input_offset + 2 * region);
  output.PlaceAt(output_offset, output_offset + 2 * region);
  std::vector<char> before((spec.signal.split || spec.spectrum.split ? 4 : 2) * region, -1);
  std::mt19937 random(guard);
  input.Store(RandomValues(input.Count(), random), before);
  const Values expected = Oracle(spec, inverse, input.Load(before));

  const Buffer<char> buffer(backend.Allocate("conformance", before.size()));
  backend.Write(buffer, before);
  const FftCall call = {.queue = backend.Queue()};
  inverse ? plan.Inverse(input.In(buffer), output.In(buffer), call)
          : plan.Forward(input.In(buffer), output.In(buffer), call);
  std::vector<char> after = backend.Read(buffer);

  const double error = RelativeError(output.Load(after), expected);
  const double tolerance = std::array{1e-3, 4e-6, 1e-14}[static_cast<int>(spec.precision)];
  if (!(error < tolerance)) return fmt::format("the error is {}", error);
  for (std::vector<char>* image : {&before, &after}) {
    output.Erase(*image);
    if (spec.in_place || !spec.keep_input) input.Erase(*image);
  }
  return before == after ? "" : "memory outside the output has changed";
}

template <class T>
T Pick(std::mt19937& random, const std::vector<T>& choices) {
  return choices[random() % choices.size()];
}

// Axes in any order, with gaps between any of them.
FftLayout RandomLayout(std::mt19937& random, const std::vector<std::size_t>& extents) {
  std::vector<std::size_t> order(extents.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (random() % 2 == 0) std::swap(order[random() % order.size()], order[random() % order.size()]);
  std::vector<std::size_t> strides(extents.size());
  std::size_t size = random() % 6 == 0 ? 2 : 1;
  for (const std::size_t axis : order) {
    strides[axis] = size;
    size = size * extents[axis] + Pick<std::size_t>(random, {0, 0, 1, 4});
  }
  return {{strides.begin() + 1, strides.end()}, strides[0]};
}

std::vector<std::size_t> RandomShape(std::mt19937& random, bool smooth, std::size_t least) {
  std::vector<std::size_t> shape(1 + random() % 3);
  for (std::size_t& length : shape) length = least + random() % (shape.size() == 3 ? 12 : 48);
  if (random() % 3 == 0)
    shape[random() % shape.size()] =
        least + random() % Pick<std::size_t>(random, {300, 20000 / shape.size() / shape.size()});
  for (std::size_t& length : shape) length = smooth && length > 16 ? NextFastSize(length) : length;
  return shape;
}

}  // namespace

const OpenclBackend& Backend() {
  static const OpenclBackend& backend = *new OpenclBackend(NewBackend({.cache_directory = "off"}));
  return backend;
}

std::string Describe(const FftSpec& spec) {
  const auto layout = [](const FftLayout& l) {
    return fmt::format("{{{{{}}}, {}, {}}}", fmt::join(l.strides, ", "), l.batch_distance, l.split);
  };
  return fmt::format(
      "{} {} {} {} batch {} axes [{}] scaling {} factors {} {} signal {} spectrum {} in_place {} keep {}",
      NameOf(spec.provider), NameOf(spec.kind), NameOf(spec.precision), fmt::join(spec.shape, "x"), spec.batch,
      fmt::join(spec.axes, ","), static_cast<int>(spec.scaling), spec.forward_factor, spec.inverse_factor,
      layout(spec.signal), layout(spec.spectrum), spec.in_place, spec.keep_input);
}

Values RandomValues(std::size_t count, std::mt19937& random) {
  Values values(count);
  const auto draw = [&] { return static_cast<double>(random()) / 2147483648.0 - 1; };
  for (std::complex<double>& value : values) value = {draw(), draw()};
  return values;
}

double RelativeError(const Values& found, const Values& expected) {
  double difference = 0;
  double norm = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    difference += std::norm(found.at(i) - expected[i]);
    norm += std::norm(expected[i]);
  }
  return std::sqrt(difference / norm);
}

std::string FindFault(const OpenclBackend& backend, const FftPlan& plan, std::size_t guard) {
  for (const bool inverse : {false, true}) {
    const std::string fault = FindFaultOneWay(backend, plan, inverse, guard);
    if (!fault.empty()) return fmt::format("{}: {}: {}", Describe(plan.Spec()), inverse ? "inverse" : "forward", fault);
  }
  return "";
}

void CheckConforms(const FftSpec& spec, std::size_t guard) {
  BOOST_TEST_CHECKPOINT(Describe(spec));
  try {
    const FftPlan plan(Backend(), spec);
    BOOST_TEST(FindFault(Backend(), plan, guard) == "");
    if (spec.provider != FftProvider::kAuto || plan.Provider() != FftProvider::kNative) return;
    // Any setting for VkFFT makes `kAuto` choose as on a GPU.
    FftSpec as_on_gpu = spec;
    as_on_gpu.vkfft.keep_source = true;
    BOOST_TEST(FindFault(Backend(), FftPlan(Backend(), as_on_gpu), guard) == "");
  } catch (const Error& error) {
    BOOST_ERROR(Describe(spec) << ": " << error.what());
  }
}

void CheckAllConform(FftSpec spec, std::size_t guard) {
  for (const FftProvider provider : {FftProvider::kNative, FftProvider::kVkfft, FftProvider::kClfft}) {
    // Oclgrind cannot run the native provider's kernels, which have no work-groups to race in.
    if (provider == FftProvider::kNative && Backend().Info().platform == "Oclgrind") continue;
    spec.provider = provider;
    CheckConforms(spec, guard);
  }
}

FftSpec RandomSpec(std::mt19937& random, FftProvider provider) {
  const bool clfft = provider == FftProvider::kClfft;
  FftSpec spec{.provider = provider};
  spec.kind = static_cast<FftKind>(random() % (clfft || random() % 2 == 0 ? 2 : 10));
  spec.shape = RandomShape(random, clfft, spec.kind == FftKind::kDct1 ? 2 : 1);
  spec.precision = Pick<Precision>(
      random, {Precision::kHalf, Precision::kSingle, Precision::kSingle, Precision::kDouble, Precision::kDouble});
  spec.batch = Pick<std::size_t>(random, {1, 1, 2, 3, 7});
  for (int axis = 0; axis < static_cast<int>(spec.shape.size()); ++axis) {
    if (random() % 2 == 0) spec.axes.insert(random() % 4 == 0 ? spec.axes.begin() : spec.axes.end(), axis);
  }
  // Other scalings can take a long transform out of the range of halves.
  spec.scaling = spec.precision == Precision::kHalf ? FftScaling::kOrthonormal : static_cast<FftScaling>(random() % 4);
  spec.forward_factor = Pick<double>(random, {1, 1, -0.3});
  spec.inverse_factor = Pick<double>(random, {1, 1, 2.5});
  spec.in_place = random() % 3 == 0;
  spec.keep_input = random() % 3 != 0;
  if (random() % 2 == 0) spec.signal = RandomLayout(random, Extents(spec, false));
  if (random() % 2 == 0) spec.spectrum = RandomLayout(random, Extents(spec, true));
  spec.signal.split = spec.kind == FftKind::kComplex && random() % 5 == 0;
  spec.spectrum.split = spec.kind <= FftKind::kReal && random() % 5 == 0;
  return spec;
}

}  // namespace nablacl::test
