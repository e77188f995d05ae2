# The package is installed as a user would install it, but with this build's flags, so that a compiler cache serves both.
set(environment ${PROJECT_BINARY_DIR}/python)
set(settings "")
foreach(name NABLACL_MPI NABLACL_WERROR CMAKE_UNITY_BUILD CMAKE_UNITY_BUILD_BATCH_SIZE CMAKE_CXX_FLAGS_RELEASE)
  if(DEFINED ${name})
    list(APPEND settings "--config-settings=cmake.define.${name}=${${name}}")
  endif()
endforeach()
add_test(NAME python_package COMMAND ${PROJECT_SOURCE_DIR}/scripts/install_python ${environment}
         --config-settings=build-dir=${PROJECT_BINARY_DIR}-python ${settings})
set_tests_properties(python_package PROPERTIES FIXTURES_SETUP python COST 200)

foreach(topic fft operator simulation run)
  add_test(NAME python_${topic}
    COMMAND ${environment}/bin/python -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(python_${topic} PROPERTIES FIXTURES_REQUIRED python)
endforeach()
if(TARGET nablacl_mpi)
  set_property(TEST python_run APPEND PROPERTY ENVIRONMENT MPIRUN=${MPIEXEC_EXECUTABLE} ${NABLACL_MPI_ENVIRONMENT})
endif()
