find_package(CLI11 2.1 REQUIRED)

# `nablacl init` needs no source tree: each file of the gallery becomes an entry {"name", "text"}.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/config/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})
set(gallery "")
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  file(READ ${example} text)
  string(APPEND gallery "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT gallery.inc CONTENT "@gallery@" @ONLY)

nablacl_add_executable(nablacl arguments.cpp commands.cpp console.cpp launcher.cpp main.cpp signals.cpp)
target_include_directories(nablacl PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(nablacl PRIVATE nablacl::run CLI11::CLI11 fmt::fmt)
if(TARGET nablacl_mpi)
  target_sources(nablacl PRIVATE ranks_mpi.cpp)
  target_link_libraries(nablacl PRIVATE nablacl::mpi)
else()
  target_sources(nablacl PRIVATE ranks_absent.cpp)
endif()
# Optimising CLI11 would triple its compile time, for code that runs once.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
