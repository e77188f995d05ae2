find_package(fmt 9 REQUIRED)

nablacl_add_library(core grid.cpp text.cpp)
target_compile_features(nablacl_core PUBLIC cxx_std_17)
target_link_libraries(nablacl_core PRIVATE fmt::fmt)
