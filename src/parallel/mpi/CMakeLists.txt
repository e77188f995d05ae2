if(NOT NABLACL_MPI)
  return()
endif()
find_package(MPI 3.0 COMPONENTS C QUIET)
if(NOT MPI_FOUND)
  message(STATUS "MPI was not found, so runs are on one device. The Debian and Ubuntu package is libopenmpi-dev.")
  return()
endif()
nablacl_declare_dependency(MPI COMPONENTS C)

nablacl_add_library(mpi transport.cpp)
# MPI's own C++ bindings left the standard in MPI 3.
target_compile_definitions(nablacl_mpi PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(nablacl_mpi PUBLIC nablacl::parallel MPI::MPI_C)
