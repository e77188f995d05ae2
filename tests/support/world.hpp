#pragma once

#include "nablacl/parallel/communicator.hpp"

namespace nablacl::test {

/// All ranks of a test that nablacl_add_mpi_test made. Each of them runs every case.
const Communicator& World();

}  // namespace nablacl::test
