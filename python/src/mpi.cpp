#include "nablacl/parallel/mpi.hpp"

#include <nanobind/nanobind.h>

#include "nablacl/core/error.hpp"

NB_MODULE(_mpi, module) {
  module.def(
      "communicator",
      [](MPI_Fint handle) {
        int has_started = 0;
        MPI_Initialized(&has_started);
        if (has_started == 0) throw nablacl::InputError("mpi4py uses another MPI library than nablacl was built on");
        return nablacl::MpiCommunicator(MPI_Comm_f2c(handle));
      },
      nanobind::call_guard<nanobind::gil_scoped_release>());
}
