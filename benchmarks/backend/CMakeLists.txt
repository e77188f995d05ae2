find_package(Boost 1.74 REQUIRED)

nablacl_add_executable(backend_benchmark backend_benchmark.cpp)
target_link_libraries(backend_benchmark PRIVATE nablacl::backend Boost::headers fmt::fmt)
# GCC 16 sees an overrun in Boost.Compute's parameter cache that is not there.
target_compile_options(backend_benchmark PRIVATE -Wno-array-bounds)

nablacl_add_executable(startup_benchmark startup_benchmark.cpp)
target_link_libraries(startup_benchmark PRIVATE hydro_solver fmt::fmt)
