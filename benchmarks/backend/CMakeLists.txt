find_package(Boost 1.74 REQUIRED)

nablacl_add_executable(backend_benchmark backend_benchmark.cpp)
target_link_libraries(backend_benchmark PRIVATE nablacl::backend Boost::headers fmt::fmt)

nablacl_add_executable(startup_benchmark startup_benchmark.cpp)
target_link_libraries(startup_benchmark PRIVATE hydro_solver fmt::fmt)
