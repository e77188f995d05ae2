#include <fftw3.h>

#include <boost/test/unit_test.hpp>
#include <complex>
#include <random>

#include "line/cpu/cpu_transform.hpp"
#include "line/gpu/gpu_transform.hpp"
#include "nablacl/backend/opencl_backend.hpp"

// Whole transforms between hooks, against FFTW. Any device can run both shapes.
namespace nablacl::line {
namespace {

using Complex = std::complex<double>;
using Values = std::vector<Complex>;

/// The arrays are [element][line]. The hooks reverse the input and double the result, to show that they run.
constexpr int kLines = 4;

const OpenclBackend& Backend() {
  static const OpenclBackend backend("auto");
  return backend;
}

Values ByFftw(const Values& input, int length, Direction direction) {
  Values values(input.size());
  for (int i = 0; i < length * kLines; ++i) values[i] = 2.0 * input[(length - 1 - i / kLines) * kLines + i % kLines];
  auto* data = reinterpret_cast<fftw_complex*>(values.data());
  fftw_plan plan = fftw_plan_many_dft(1, &length, kLines, data, nullptr, kLines, 1, data, nullptr, kLines, 1,
                                      direction == Direction::kForward ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return values;
}

Buffer<double> Upload(const Values& values) {
  const auto* first = reinterpret_cast<const double*>(values.data());
  const Buffer<double> buffer(Backend().Allocate("values", values.size() * sizeof(Complex)));
  Backend().Write(buffer, std::vector(first, first + 2 * values.size()));
  return buffer;
}

/// Runs the kernel `run(in, out, tables, scratch)` in one work-group.
void CheckAgainstFftw(const LineSource& source, int length, Direction direction, std::size_t items) {
  std::mt19937 engine(length);
  std::normal_distribution<double> normal;
  Values input(static_cast<std::size_t>(length) * kLines);
  for (Complex& value : input) value = {normal(engine), normal(engine)};
  const std::array buffers = {Upload(input), Upload(Values(input.size())), Upload(source.Tables()),
                              Upload(Values(static_cast<std::size_t>(cpu::RoomFor(length)) * kLines))};
  const Kernel kernel = Backend().CompileSource(source.Text(), CompileOption().AddFlags("-w")).CreateKernel("run");
  for (unsigned index = 0; index < buffers.size(); ++index) kernel.SetArgument(index, buffers[index]);
  Backend().Enqueue(kernel, {items}, {items});

  const std::vector<double> found = Backend().Read(buffers[1]);
  const Values expected = ByFftw(input, length, direction);
  for (std::size_t i = 0; i < expected.size(); ++i)
    BOOST_REQUIRE_SMALL(std::abs(Complex(found[2 * i], found[2 * i + 1]) - expected[i]), 1e-12);
}

constexpr const char* kKernel =
    "kernel void run(global const real* in, global real* out, global const pair* tables, global cplx* scratch)";
const std::pair<int, Direction> kCases[] = {
    {7, Direction::kInverse}, {210, Direction::kInverse}, {256, Direction::kForward}};

}  // namespace

BOOST_AUTO_TEST_CASE(OneCoreTransformsALineInEachLane) {
  for (const auto& [length, direction] : kCases) {
    BOOST_TEST_INFO_SCOPE(length << " points");
    LineSource source({.lanes = kLines});
    source.Define({{"SKIPS_FETCHES", false}});
    source.Include({"line/cpu/cache.cl"});
    source.Append(
        "INLINE cplx parted(double8 v) { return make(v.even, v.odd); }\n"
        "INLINE double8 paired(cplx z) { return ((double8)(z.x, z.y)).s04152637; }\n");
    cpu::AppendTransform(source, "transform", cpu::RadicesOf(length), direction,
                         {.parameters = "global const real* in, global real* out",
                          .load = fmt::format("parted(vload8({} - index, in))", length - 1),
                          .store = "vstore8(2 * paired(value), index, out)"});
    source.Append(fmt::format("{} {{ transform(in, out, scratch, tables, ahead_of(scratch, 1, 0)); }}\n", kKernel));
    CheckAgainstFftw(source, length, direction, 1);
  }
}

BOOST_AUTO_TEST_CASE(WorkItemsShareInterleavedLines) {
  for (const auto& [length, direction] : kCases) {
    BOOST_TEST_INFO_SCOPE(length << " points");
    const gpu::Shape shape{
        .length = length, .line = ShareLine(length, 8), .interleave = kLines, .local_pairs = length * kLines};
    LineSource source({});
    source.Include({"line/gpu/shared_line.cl"});
    gpu::AppendTransform(source, "transform", shape, direction,
                         {.parameters = "global const real* in, global real* out, uint w",
                          .load = fmt::format("vload2(({} - index) * {} + w, in)", length - 1, kLines),
                          .store = fmt::format("vstore2(2 * value, index * {} + w, out)", kLines)});
    source.Append(
        fmt::format("{0} {{\n  local pair shared[{1}];\n  const uint w = get_local_id(0) % {2};\n"
                    "  transform(in, out, w, (local real*)(shared + w), get_local_id(0) / {2}, tables);\n}}\n",
                    kKernel, shape.local_pairs, kLines));
    CheckAgainstFftw(source, length, direction, static_cast<std::size_t>(shape.line.threads) * kLines);
  }
}

}  // namespace nablacl::line
