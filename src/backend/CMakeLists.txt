nablacl_find_dependency(fmt 9)
nablacl_find_dependency(Threads)
nablacl_find_dependency(OpenCL)
nablacl_find_dependency(OpenCLHeaders)
nablacl_find_dependency(OpenCLHeadersCpp)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

nablacl_add_library(backend
  compile_option.cpp devices.cpp disk_cache.cpp element_type.cpp errors.cpp launch.cpp memory.cpp memory_account.cpp
  opencl_backend.cpp profiler.cpp program.cpp reals.cpp reduction.cpp signature.cpp source.cpp strided.cpp
  transfer.cpp)
nablacl_embed_kernels(nablacl_backend backend/reduce.cl)
target_include_directories(nablacl_backend SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(nablacl_backend PUBLIC nablacl::core OpenCL::OpenCL OpenCL::HeadersCpp PRIVATE fmt::fmt Threads::Threads)
