#pragma once

#include <mpi.h>

#include "nablacl/parallel/communicator.hpp"

namespace nablacl {

/// The ranks of `comm`, all of which must call this, after MPI_Init. It works on duplicates, so its messages never meet
/// the caller's. Link nablacl::mpi.
Communicator MpiCommunicator(MPI_Comm comm);

}  // namespace nablacl
