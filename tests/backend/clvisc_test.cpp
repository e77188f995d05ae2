// What a CLVisc solver has defined by the time it includes its backend.
#define __CL_ENABLE_EXCEPTIONS
#define BSZ
#define USE_SINGLE_PRECISION
#include "nablacl/clvisc.hpp"

#include <cmath>

#include "backend/fixtures.hpp"

namespace clvisc {

struct Config {};  // CLVisc's own, which the header must leave free

namespace {

using nablacl::test::CheckThrows;
using nablacl::test::Contains;

struct Solver {
  OpenclBackend backend{"auto", 0};
  nablacl::test::TemporaryFolder folder;

  /// Runs a kernel whose body fills `out`.
  std::vector<cl_real> Run(const std::string& body, const CompileOption& options, std::size_t size) const {
    const std::string file = folder.Write("k.cl", "kernel void k(global float* out) {\n" + body + "\n}");
    cl::Kernel kernel = backend.CreateKernel(backend.BuildProgram(file, options.str()), "k");
    const cl::Buffer out = backend.CreateBuffer(size * sizeof(cl_real));
    kernel.setArg(0, out);
    backend.enqueue_run(kernel, cl::NDRange(1), cl::NullRange);
    std::vector<cl_real> result(size);
    backend.enqueue_copy(out, result);
    return result;
  }
};

/// Collects what a stream gets while it lives.
struct Capture {
  std::ostream& stream;
  std::ostringstream text;
  std::streambuf* const old = stream.rdbuf(text.rdbuf());
  ~Capture() { stream.rdbuf(old); }
};

}  // namespace

static_assert(std::is_same_v<cl_real, cl_float> && std::is_same_v<cl_real8, cl_float8>);

BOOST_FIXTURE_TEST_SUITE(single_precision_host, Solver)

BOOST_AUTO_TEST_CASE(OptionsReadAsCallersExpect) {
  CompileOption options;
  options.Define("USE_SINGLE_PRECISION");
  options.SetIntConst("NX", 200);
  options.KernelIncludePath("clvisc_kernel/");
  options.opt << "-D OWN=3 ";
  BOOST_TEST(options.str() == "-D USE_SINGLE_PRECISION -D USE_SINGLE_PRECISION -D NX=200 -I clvisc_kernel/ -D OWN=3 ");
  BOOST_TEST(Run("*out = NX + OWN;", options, 1)[0] == 203);

  const cl::Program program = backend.BuildProgram(folder.Write("plain.cl", "kernel void k() { int unused; }"), "");
  BOOST_TEST(!Contains(program.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>().at(0).second, "-"));
}

BOOST_AUTO_TEST_CASE(CopiesShareOneContextAndQueue) {
  const OpenclBackend& original = backend;
  const OpenclBackend copy = original;  // NOLINT(performance-unnecessary-copy-initialization)
  BOOST_TEST(copy.Context()() == backend.context_());
  BOOST_TEST(copy.Queue()() == backend.queue_());
  backend.buffers["a"] = copy.CreateBufferByCopyVector(std::vector<cl_real4>{{{1, 2, 3, 4}}}, /*read_only=*/true);
  const cl::Buffer b = backend.CreateBuffer(4 * sizeof(cl_real));
  backend.enqueue_copy(backend.buffers["a"], b, 3 * sizeof(cl_real));
  backend.enqueue_copy(std::vector<cl_real>{9}, b);
  std::vector<cl_real> first(2), all(4);
  copy.enqueue_copy(b, first);
  copy.enqueue_copy(b, all);
  BOOST_TEST(first == (std::vector<cl_real>{9, 2}));
  BOOST_TEST(all == (std::vector<cl_real>{9, 2, 3, 0}));
}

BOOST_AUTO_TEST_CASE(Fault1TurningOptimisationOffBuilds) {
  const CompileOption options(true, false);
  BOOST_TEST(options.str() == "-D USE_SINGLE_PRECISION -cl-opt-disable ");
  BOOST_TEST(Run("*out = 1;", options, 1)[0] == 1);
}

BOOST_AUTO_TEST_CASE(Fault2AFailedBuildThrowsAtOnceAndShowsItsLog) {
  const Capture errors{std::cerr};
  BOOST_CHECK_EXCEPTION(Run("*out = typo;", {}, 1), cl::Error,
                        [](const cl::Error& error) { return error.err() == CL_BUILD_PROGRAM_FAILURE; });
  BOOST_TEST(Contains(errors.text.str(), "k.cl:2:"));
  CheckThrows<std::runtime_error>([&] { backend.BuildProgram("absent.cl", ""); }, {"absent.cl"});
}

BOOST_AUTO_TEST_CASE(Fault3ConstantsKeepTheirDigitsAndType) {
  const nablacl::test::GermanNumbers locale;
  CompileOption options;
  options.SetFloatConst("TINY", 1e-7f);
  options.SetDoubleConst("ONE", 1.0);
  options.SetFloatConst("ENDLESS", INFINITY);
  options.SetIntConst("ROWS", 155500);
  BOOST_TEST(Run("out[0] = TINY; out[1] = ONE / 2; out[2] = ENDLESS; out[3] = ROWS;", options, 4) ==
             (std::vector<cl_real>{1e-7f, 0.5f, INFINITY, 155500}));
}

BOOST_AUTO_TEST_CASE(Fault4EveryDeviceIsReachedAndABadChoiceThrows) {
  BOOST_TEST(OpenclBackend("CPU", 0).DeviceType() == CL_DEVICE_TYPE_CPU);
  CheckThrows<std::runtime_error>([] { OpenclBackend("abacus", 0); }, {"'abacus'", "cpu:0"});
  CheckThrows<std::out_of_range>([] { OpenclBackend("cpu", 99); }, {"cpu:99"});
  CheckThrows<std::out_of_range>([] { OpenclBackend("cpu", -1); }, {"cpu:-1"});
  const Capture output{std::cout};
  backend.DeviceInfo();
  std::map<nablacl::DeviceType, int> seen;
  for (const nablacl::DeviceInfo& device : nablacl::ListDevices()) {
    BOOST_TEST(OpenclBackend(std::string(NameOf(device.type)), seen[device.type]++).Backend().Info().selector ==
               device.selector);
    BOOST_TEST(Contains(output.text.str(), device.name));
  }
}

BOOST_AUTO_TEST_CASE(Fault5ShortAndEmptyVectorsAreRefused) {
  std::vector<cl_float4> table(1555 * 100), none;
  table.back().s[3] = 7;
  const cl::Image2D image = backend.CreateImage2DByCopyVector(table, 1555, 100, true);
  table.back().s[3] = 0;
  cl_float4 last{};
  backend.queue_.enqueueReadImage(image, CL_TRUE, {1554, 99, 0}, {1, 1, 1}, 0, 0, &last);
  BOOST_TEST(last.s[3] == 7);

  const cl::Buffer small = backend.CreateBuffer(16);
  CheckThrows([&] { backend.CreateImage2DByCopyVector(table, 1555, 101, true); }, {"needs 157055", "holds 155500"});
  CheckThrows([&] { backend.CreateImage2DByCopyVector(none, 0, 0, true); }, {"empty"});
  CheckThrows([&] { backend.CreateBufferByCopyVector(none, true); }, {"empty"});
  CheckThrows([&] { backend.enqueue_copy(small, none); }, {"empty"});
  CheckThrows([&] { backend.enqueue_copy(table, small); }, {"do not fit"});
}

BOOST_AUTO_TEST_CASE(Fault7IncludePathsMayHoldSpaces) {
  folder.Write("my kernels - copy/outer.h", "#include <inner.h>");
  folder.Write("my kernels - copy/inner.h", "*out = 4;");
  CompileOption options, by_hand;
  options.KernelIncludePath(folder.Path() + "/my kernels - copy");
  by_hand.opt << "-I " << folder.Path() << "/my kernels - copy -D AFTER ";
  BOOST_TEST(Run("#include \"outer.h\"", options, 1)[0] == 4);
  BOOST_TEST(Run("#include \"outer.h\"", by_hand, 1)[0] == 4);
}

BOOST_AUTO_TEST_CASE(Fault8ALaunchCanBeTimed) {
  const cl::Kernel kernel(backend.BuildProgram(folder.Write("idle.cl", "kernel void k() {}"), ""), "k");
  const cl::Event event = backend.enqueue_run(kernel, cl::NDRange(4), cl::NDRange(2));
  BOOST_TEST(event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE);
  const double nanoseconds =
      event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  BOOST_TEST(nanoseconds > 0);
  BOOST_TEST(backend.ExcutionTime(event) * 1e9 == nanoseconds, boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace clvisc
