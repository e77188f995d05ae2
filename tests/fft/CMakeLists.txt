find_package(FFTW REQUIRED)
find_package(clFFT REQUIRED)
find_package(VkFFT 1.3.4 REQUIRED)

add_library(fft_conformance STATIC conformance.cpp oracle.cpp)
nablacl_configure_target(fft_conformance)
target_link_libraries(fft_conformance PUBLIC nablacl::fft FFTW::Double fmt::fmt PRIVATE nablacl_test_main)

nablacl_add_executable(fft_test
  execution_test.cpp faulty_driver.cpp hazards_test.cpp kinds_test.cpp native_test.cpp provider_test.cpp
  pruned_test.cpp random_test.cpp schedule_test.cpp)
target_link_libraries(fft_test PRIVATE nablacl_test_main fft_conformance clFFT::clFFT ${CMAKE_DL_LIBS})
foreach(suite random_specifications kinds hazards long_lines caches layouts execution providers native pruned schedules)
  add_test(NAME fft_${suite} COMMAND fft_test --run_test=${suite})
  list(APPEND fft_tests fft_${suite})
endforeach()

# With this setting PoCL's binaries go into our cache, as those of other drivers do.
set_tests_properties(fft_caches PROPERTIES ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)

# A locale with a decimal comma.
add_custom_command(TARGET fft_test POST_BUILD COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
set_tests_properties(fft_hazards PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})

# The stand-in comes before the library in the link, so VkFFT stays out of the executable.
nablacl_add_test(fft_absent SOURCES absent_test.cpp ${PROJECT_SOURCE_DIR}/src/fft/providers/vkfft/vkfft_absent.cpp LIBRARIES fft_conformance)

# Oclgrind presents itself as a GPU with 32 KiB of local memory.
find_program(OCLGRIND oclgrind REQUIRED)
add_test(NAME fft_races COMMAND ${OCLGRIND} --data-races --uniform-writes $<TARGET_FILE:fft_test> --run_test=layouts:pruned/ASphereOffCentreInAnyOrder:kinds/RealLinesAtHalfLength)
set_tests_properties(fft_races PROPERTIES
  FAIL_REGULAR_EXPRESSION "data race|Invalid (read|write)|divergence" ENVIRONMENT NABLACL_DEVICE=auto)

nablacl_add_executable(fft_c_test c_api_test.c)
target_compile_definitions(fft_c_test PRIVATE NABLACL_VERSION="${PROJECT_VERSION}")
target_link_libraries(fft_c_test PRIVATE nablacl::c m)
add_test(NAME fft_c COMMAND fft_c_test)

add_test(NAME fft_fortran COMMAND fft_plane_wave)
set_tests_properties(fft_fortran PROPERTIES
  PASS_REGULAR_EXPRESSION "mode 3 2 has amplitude 48.0" FAIL_REGULAR_EXPRESSION "ERROR STOP")

# The distribution's Python, which its python3-pyopencl package serves.
find_program(NABLACL_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME fft_python COMMAND ${NABLACL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/c_api_test.py $<TARGET_FILE:nablacl_c>)

add_test(NAME fft_derivative COMMAND fft_derivative)
set_tests_properties(fft_derivative PROPERTIES PASS_REGULAR_EXPRESSION "at 0 is 3, by (native|VkFFT)")

# Mathieu's a0 = -0.45513860 and b2 = 3.91702477 at q = 1 (Abramowitz and Stegun, table 20.1).
add_test(NAME fft_bands COMMAND fft_bands)
set_tests_properties(fft_bands PROPERTIES PASS_REGULAR_EXPRESSION "= -1.365416 3.006748 3.006748 3.006748")

set_tests_properties(${fft_tests} fft_bands fft_races fft_c fft_fortran fft_python fft_derivative PROPERTIES
  ENVIRONMENT_MODIFICATION NABLACL_CACHE_DIR=set:off)

if(TARGET nablacl_mpi)
  nablacl_add_mpi_test(fft_ranks RANKS 2 3 5 SOURCES distributed_test.cpp LIBRARIES fft_conformance)
  add_test(NAME fft_distributed COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:fft_distributed>)
  set_tests_properties(fft_distributed PROPERTIES
    ENVIRONMENT "${NABLACL_MPI_ENVIRONMENT}" PASS_REGULAR_EXPRESSION "Rank 1 has mode 1 5 2, of amplitude 256")
endif()
