#include "support/world.hpp"

#include <boost/test/unit_test.hpp>

#include "nablacl/parallel/mpi.hpp"

namespace nablacl::test {

struct WithMpi : boost::unit_test::test_observer {
  WithMpi() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    boost::unit_test::framework::register_observer(*this);
    World() = MpiCommunicator(MPI_COMM_WORLD);
  }
  ~WithMpi() override {
    boost::unit_test::framework::deregister_observer(*this);
    MPI_Finalize();
  }

  // The other ranks would wait for this one for ever.
  void test_unit_aborted(const boost::unit_test::test_unit& /*unit*/) override { MPI_Abort(MPI_COMM_WORLD, 1); }
};

BOOST_TEST_GLOBAL_FIXTURE(WithMpi);

}  // namespace nablacl::test
