nablacl_add_executable(first_program first_program.cpp)
target_link_libraries(first_program PRIVATE nablacl::backend)

add_library(hydro_solver STATIC hydro/equation_of_state.cpp hydro/flows.cpp hydro/solver.cpp)
nablacl_configure_target(hydro_solver)
nablacl_embed_kernels(hydro_solver hydro/evolve.cl hydro/fluid.cl)
target_include_directories(hydro_solver PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hydro_solver PUBLIC nablacl::backend)

if(NOT NABLACL_BACKEND_ONLY)
  find_package(yaml-cpp REQUIRED)
  nablacl_add_executable(hydro hydro/main.cpp hydro/settings.cpp)
  target_link_libraries(hydro PRIVATE hydro_solver yaml-cpp)
endif()
