nablacl_add_library(parallel communicator.cpp exchange.cpp shared_memory.cpp)
target_compile_features(nablacl_parallel PUBLIC cxx_std_20)
target_link_libraries(nablacl_parallel PUBLIC nablacl::backend)

# The only library that links MPI.
add_subdirectory(mpi)
