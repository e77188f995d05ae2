nablacl_add_library(line butterfly.cpp line_source.cpp radices.cpp cpu/cpu_transform.cpp gpu/gpu_transform.cpp)
nablacl_embed_templates(line)
target_link_libraries(nablacl_line PUBLIC nablacl::codegen PRIVATE fmt::fmt)
