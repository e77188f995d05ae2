include_directories(${CMAKE_CURRENT_SOURCE_DIR})

nablacl_add_layers(.)
