#include "backend/fixtures.hpp"
#include "nablacl/clvisc.hpp"

namespace clvisc {

static_assert(std::is_same_v<cl_real, cl_double> && std::is_same_v<cl_real4, cl_double4>);

BOOST_AUTO_TEST_CASE(Fault6ADoubleHostGetsDoubleKernels) {
  const nablacl::test::TemporaryFolder folder;
  const std::string file = folder.Write("third.cl", R"(
    #ifdef USE_SINGLE_PRECISION
    typedef float real;
    #else
    typedef double real;
    #endif
    kernel void third(global real* x) { *x /= 3; })");
  const OpenclBackend backend("auto", 0);
  cl::Kernel kernel(backend.BuildProgram(file, CompileOption().str()), "third");
  std::vector<cl_real> x = {1};
  const cl::Buffer buffer = backend.CreateBufferByCopyVector(x, false);
  kernel.setArg(0, buffer);
  backend.enqueue_run(kernel, cl::NDRange(1), cl::NullRange);
  backend.enqueue_copy(buffer, x);
  BOOST_TEST(x[0] == 1.0 / 3);
}

}  // namespace clvisc
