# The tests spend their time in the libraries and the driver, and compile much sooner like this.
add_compile_options(-O1)

find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)

add_library(nablacl_test_main OBJECT support/main.cpp)
nablacl_configure_target(nablacl_test_main)
target_include_directories(nablacl_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(nablacl_test_main PUBLIC NABLACL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The work is in the kernels, so optimising the tests would only slow their build.
target_compile_options(nablacl_test_main PUBLIC -O0)
target_link_libraries(nablacl_test_main PUBLIC Boost::unit_test_framework nablacl::core)

# nablacl_add_test(NAME SOURCES file... LIBRARIES target...) makes the executable NAME_test and one CTest entry.
function(nablacl_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  nablacl_add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE nablacl_test_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name}_test)
  # Tests of the cache name their own folder.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION NABLACL_CACHE_DIR=set:off)
endfunction()

if(TARGET nablacl_mpi)
  add_library(nablacl_test_world OBJECT support/world.cpp)
  nablacl_configure_target(nablacl_test_world)
  target_link_libraries(nablacl_test_world PUBLIC nablacl_test_main nablacl::mpi)
  # Open MPI otherwise refuses root, and more ranks than cores, and a waiting rank takes a core from those that
  # compile. The last two let one rank compile for all.
  set(NABLACL_MPI_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    POCL_WORK_GROUP_SPECIALIZATION=0 NABLACL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
endif()

# nablacl_run_on_ranks(NAME COUNT [ARGUMENT...]) makes the CTest entry NAME_COUNT, which runs NAME_test under mpirun.
function(nablacl_run_on_ranks name ranks)
  add_test(NAME ${name}_${ranks} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:${name}_test> ${ARGN})
  set_tests_properties(${name}_${ranks} PROPERTIES ENVIRONMENT "${NABLACL_MPI_ENVIRONMENT}" TIMEOUT 600)
endfunction()

# nablacl_add_mpi_test(NAME [RANKS count...] SOURCES file... LIBRARIES target...) makes the executable NAME_test, and
# runs all its cases on each count of ranks.
function(nablacl_add_mpi_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "RANKS;SOURCES;LIBRARIES")
  nablacl_add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE nablacl_test_main nablacl_test_world ${arg_LIBRARIES})
  foreach(ranks IN LISTS arg_RANKS)
    nablacl_run_on_ranks(${name} ${ranks})
  endforeach()
endfunction()

nablacl_add_layers(.)
if(TARGET nablacl_run AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/gallery/CMakeLists.txt)
  add_subdirectory(gallery)
endif()
if(TARGET nablacl_run)
  add_subdirectory(python)
endif()
