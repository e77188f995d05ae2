nablacl_add_test(run SOURCES run_test.cpp settings_test.cpp LIBRARIES nablacl::run)

# Inputs as physicists type them, which must come out right with no further setting. Each suite is a CTest entry.
set(suites coupling divergence forms formulas invariance noise range spelling steps truncation walls)
list(TRANSFORM suites REPLACE "(.+)" "defaults/\\1_test.cpp" OUTPUT_VARIABLE sources)
find_package(FFTW REQUIRED)
nablacl_add_executable(defaults_test ${sources})
target_link_libraries(defaults_test PRIVATE nablacl_test_main nablacl::run fmt::fmt FFTW::Double)
foreach(suite IN LISTS suites)
  add_test(NAME defaults_${suite} COMMAND defaults_test --run_test=${suite})
  set_tests_properties(defaults_${suite} PROPERTIES ENVIRONMENT_MODIFICATION NABLACL_CACHE_DIR=set:off)
endforeach()
