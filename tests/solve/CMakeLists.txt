find_package(FFTW REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

nablacl_add_test(engines SOURCES engines_test.cpp language_test.cpp LIBRARIES nablacl::spectral FFTW::Double)
nablacl_add_test(solve SOURCES fuzz_target.cpp noise_test.cpp problem_test.cpp stepper_test.cpp LIBRARIES nablacl::spectral FFTW::Double)
target_include_directories(solve_test SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})

# Oclgrind reports races and stray accesses on its output, not in its exit status.
find_program(OCLGRIND oclgrind REQUIRED)
add_test(NAME engines_oclgrind
  COMMAND ${OCLGRIND} --data-races --uniform-writes $<TARGET_FILE:engines_test> --run_test=engines/GpuShapeHasNoRace)
set_tests_properties(engines_oclgrind PROPERTIES
  ENVIRONMENT "NABLACL_CACHE_DIR=off;NABLACL_DEVICE=auto" FAIL_REGULAR_EXPRESSION "data race;Invalid (read|write);divergence")

# scripts/fuzz builds this one, with Clang.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  nablacl_add_executable(expression_fuzzer EXCLUDE_FROM_ALL fuzz_target.cpp)
  target_link_libraries(expression_fuzzer PRIVATE nablacl::spectral -fsanitize=fuzzer)
endif()
