find_package(FFTW REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

# These cases hold on any number of ranks.
add_library(engine_cases OBJECT engines_test.cpp language_test.cpp operator_test.cpp)
nablacl_configure_target(engine_cases)
target_link_libraries(engine_cases PUBLIC nablacl_test_main nablacl::spectral FFTW::Double)
nablacl_add_test(engines SOURCES shapes_test.cpp LIBRARIES engine_cases)
nablacl_add_test(ensemble SOURCES ensemble_test.cpp LIBRARIES nablacl::spectral FFTW::Double)
nablacl_add_test(arrays SOURCES arrays_test.cpp LIBRARIES nablacl::spectral FFTW::Double)
nablacl_add_test(limits SOURCES limits_test.cpp LIBRARIES nablacl::spectral FFTW::Double)
nablacl_add_test(profile_values SOURCES profile_values_test.cpp LIBRARIES nablacl::spectral FFTW::Double)
if(TARGET nablacl_mpi)
  nablacl_add_mpi_test(ranks SOURCES ranks_test.cpp LIBRARIES engine_cases)
  nablacl_add_mpi_test(limits_on_ranks SOURCES limits_test.cpp LIBRARIES nablacl::spectral FFTW::Double)
  nablacl_run_on_ranks(limits_on_ranks 2 --run_test=limits/PiecesChangeNothingIn3d,ValuesAtThePointsMayExceedABuffer)
  nablacl_run_on_ranks(ranks 2 --run_test=engines/AgreeOnAnUnevenGrid)
  nablacl_run_on_ranks(ranks 3 --run_test=ranks)
  nablacl_run_on_ranks(ranks 5 --run_test=spectral_operator/SolvesPoissonInEveryBasis,SolvesPoissonInFreeSpace,SolvesPoissonBetweenChebyshevWalls)
endif()

nablacl_add_test(solve SOURCES fuzz_target.cpp noise_test.cpp problem_test.cpp stepper_test.cpp LIBRARIES nablacl::spectral FFTW::Double)
target_include_directories(solve_test SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})

# Oclgrind reports races and stray accesses on its output, not in its exit status.
find_program(OCLGRIND oclgrind REQUIRED)
add_test(NAME engines_oclgrind
  COMMAND ${OCLGRIND} --data-races --uniform-writes $<TARGET_FILE:engines_test> --run_test=engines/GpuShapeHasNoRace:shapes/ClustersHaveNoRace,FieldsStreamThroughTheRows)
# Oclgrind takes any data that pass from one work-group to another for a race.
add_test(NAME shared_launch_oclgrind COMMAND ${OCLGRIND} --num-threads 1 $<TARGET_FILE:engines_test> --run_test=shapes/PassesShareALaunch)
set_tests_properties(engines_oclgrind shared_launch_oclgrind PROPERTIES
  ENVIRONMENT "NABLACL_CACHE_DIR=off;NABLACL_DEVICE=auto" FAIL_REGULAR_EXPRESSION "data race;Invalid (read|write);divergence")

nablacl_add_executable(operator_c_test operator_c_test.c)
target_link_libraries(operator_c_test PRIVATE nablacl::c m)
add_test(NAME operator_c COMMAND operator_c_test)
set_tests_properties(operator_c PROPERTIES ENVIRONMENT_MODIFICATION NABLACL_CACHE_DIR=set:off)

# scripts/fuzz builds this one, with Clang.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  nablacl_add_executable(expression_fuzzer EXCLUDE_FROM_ALL fuzz_target.cpp)
  target_link_libraries(expression_fuzzer PRIVATE nablacl::spectral -fsanitize=fuzzer)
endif()

# The longest tests start first.
set_tests_properties(engines PROPERTIES COST 150)
