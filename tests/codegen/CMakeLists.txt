nablacl_add_test(codegen SOURCES emit_test.cpp program_source_test.cpp LIBRARIES nablacl::codegen fmt::fmt)

# The templates of all layers, and the programs that are made of them.
find_program(NABLACL_CLANG clang REQUIRED)
nablacl_add_test(kernels SOURCES declarations_test.cpp warnings_test.cpp LIBRARIES nablacl::spectral fmt::fmt)
target_compile_definitions(kernels_test PRIVATE
  NABLACL_CLANG="${NABLACL_CLANG}" NABLACL_KERNELS_DIR="${CMAKE_CURRENT_BINARY_DIR}/kernels")
