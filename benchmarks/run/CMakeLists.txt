nablacl_add_executable(run_benchmark run_benchmark.cpp)
target_link_libraries(run_benchmark PRIVATE nablacl::run fmt::fmt)
