if(TARGET nablacl_mpi)
  nablacl_add_mpi_test(parallel RANKS 2 3 SOURCES communicator_test.cpp LIBRARIES nablacl::parallel)
endif()
