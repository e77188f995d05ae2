nablacl_add_test(gallery SOURCES gallery_test.cpp LIBRARIES nablacl::run)

# add_example_test(EXAMPLE NAME TRUTH TOLERANCE ...) checks the last "NAME = value" that the example prints.
function(add_example_test example)
  add_test(NAME example_${example}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_figures.sh $<TARGET_FILE:${example}> ${ARGN})
  set_tests_properties(example_${example} PROPERTIES ENVIRONMENT_MODIFICATION NABLACL_CACHE_DIR=set:off)
endfunction()

add_example_test(poisson error 0 1e-13)
add_example_test(navier_stokes_2d error 0 1e-7)
# At t = 1 in the 512³ solution of the 1st International Workshop on High-Order CFD Methods (2012, case C3.5).
add_example_test(navier_stokes_3d energy 0.124515267367 1e-9 enstrophy 0.415054960369 1e-7)
# The chemical potential is from an independent dense solver.
add_example_test(gross_pitaevskii chemical_potential 6.55268310 2e-8 centre 1 1e-6)
# √(6 − 2), up to the second-order error of the finite volumes.
add_example_test(self_gravity growth_rate 2 1e-3)
if(TARGET many_devices)
  add_test(NAME example_many_devices COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:many_devices>)
  set_tests_properties(example_many_devices PROPERTIES
    ENVIRONMENT "${NABLACL_MPI_ENVIRONMENT}" PASS_REGULAR_EXPRESSION "^energy = 0.12451526[67]")
endif()

# The longest tests start first.
set_tests_properties(gallery PROPERTIES COST 100)
