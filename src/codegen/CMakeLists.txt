nablacl_add_library(codegen device_profile.cpp emit.cpp kernel_template.cpp program_source.cpp)
nablacl_embed_templates(codegen)
target_compile_features(nablacl_codegen PUBLIC cxx_std_20)
target_link_libraries(nablacl_codegen PUBLIC nablacl::expr nablacl::backend PRIVATE fmt::fmt)
