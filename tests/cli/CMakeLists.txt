set(readers ${PROJECT_BINARY_DIR}/readers)
add_test(NAME cli_readers COMMAND ${PROJECT_SOURCE_DIR}/scripts/install_readers ${readers})
set_tests_properties(cli_readers PROPERTIES FIXTURES_SETUP readers)

set(topics commands ensembles analysis fields output initial_files described_files typing restart rewind changes failures limits)
if(TARGET nablacl_mpi)
  list(APPEND topics ranks launchers)
endif()
foreach(topic IN LISTS topics)
  add_test(NAME cli_${topic}
    COMMAND ${readers}/bin/python -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(cli_${topic} PROPERTIES FIXTURES_REQUIRED readers ENVIRONMENT NABLACL=$<TARGET_FILE:nablacl>)
endforeach()
if(TARGET nablacl_mpi)
  set_tests_properties(cli_ranks PROPERTIES COST 90)  # the longest tests start first
  set_property(TEST cli_ranks cli_launchers APPEND PROPERTY ENVIRONMENT MPIRUN=${MPIEXEC_EXECUTABLE} ${NABLACL_MPI_ENVIRONMENT})
endif()
