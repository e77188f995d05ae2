# The C interface: a shared library that exports nothing else.
find_package(OpenCL REQUIRED)
nablacl_add_library(c SHARED calls.cpp fft_c.cpp operator_c.cpp)
target_compile_definitions(nablacl_c PRIVATE NABLACL_VERSION="${PROJECT_VERSION}")
target_link_libraries(nablacl_c PUBLIC OpenCL::OpenCL PRIVATE nablacl::spectral fmt::fmt)
target_link_options(nablacl_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
