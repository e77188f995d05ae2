#pragma once

#include "nablacl/parallel/communicator.hpp"

namespace nablacl::test {

/// This process alone or, in a test that nablacl_add_mpi_test made, all ranks. Each of them runs every case.
inline Communicator& World() {
  static Communicator world;
  return world;
}

}  // namespace nablacl::test
