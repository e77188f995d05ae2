nablacl_add_test(backend
  SOURCES cache_test.cpp device_test.cpp hydro_test.cpp launch_test.cpp memory_test.cpp program_test.cpp queue_test.cpp
          reduction_test.cpp
  LIBRARIES nablacl::backend hydro_solver)

# CLVisc compiles as C++17, which also proves that the backend's headers do.
nablacl_add_test(clvisc SOURCES clvisc_test.cpp clvisc_double_test.cpp LIBRARIES nablacl::backend)
set_target_properties(clvisc_test PROPERTIES CXX_STANDARD 17 UNITY_BUILD OFF)

# Oclgrind presents itself as a GPU, so this also covers the GPU shape of the reductions.
find_program(OCLGRIND oclgrind REQUIRED)
add_test(NAME backend_races COMMAND ${OCLGRIND} --data-races --uniform-writes $<TARGET_FILE:backend_test> --run_test=@small)
set_tests_properties(backend_races PROPERTIES FAIL_REGULAR_EXPRESSION "data race|Invalid (read|write)|divergence")

add_test(NAME first_program COMMAND first_program)
set_tests_properties(first_program PROPERTIES PASS_REGULAR_EXPRESSION "pi = 3.14159 ")
set(commands backend_races first_program)

if(TARGET hydro)
  add_test(NAME hydro_command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hydro_command_test.sh $<TARGET_FILE:hydro>
                                      ${PROJECT_SOURCE_DIR}/config/hydro)
  list(APPEND commands hydro_command)
endif()
set_tests_properties(${commands} PROPERTIES ENVIRONMENT "NABLACL_CACHE_DIR=off;NABLACL_DEVICE=auto")
