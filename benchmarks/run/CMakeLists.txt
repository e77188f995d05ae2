nablacl_add_executable(run_benchmark run_benchmark.cpp)
target_link_libraries(run_benchmark PRIVATE nablacl::run fmt::fmt)

nablacl_add_executable(write_kernels write_kernels.cpp)
target_include_directories(write_kernels PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(write_kernels PRIVATE nablacl::run fmt::fmt)
