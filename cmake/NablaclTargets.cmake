# The settings that all of the project's targets share.

function(nablacl_configure_target target)
  if(CMAKE_UNITY_BUILD)  # GCC then takes each source for a header
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endif()
  set_target_properties(${target} PROPERTIES
    C_STANDARD 23 CXX_STANDARD 23 CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${NABLACL_WERROR})
endfunction()

# Adds FOLDER/LAYER for each layer of this build that has one. Within another project, only what that links is built.
function(nablacl_add_layers folder)
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT NABLACL_INSTALL AND folder STREQUAL "src")
    set(on_demand EXCLUDE_FROM_ALL)
  endif()
  foreach(layer IN LISTS NABLACL_LAYERS)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/${layer}/CMakeLists.txt)
      add_subdirectory(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/${layer} ${on_demand})
    endif()
  endforeach()
endfunction()

# nablacl_add_library(NAME [SHARED] SOURCE...) makes and installs nablacl_NAME, known to users as nablacl::NAME.
function(nablacl_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg SHARED "" "")
  if(arg_SHARED)
    add_library(nablacl_${name} SHARED ${arg_UNPARSED_ARGUMENTS})
    set_target_properties(nablacl_${name} PROPERTIES
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  else()
    add_library(nablacl_${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  endif()
  set_property(GLOBAL APPEND PROPERTY NABLACL_LIBRARIES ${name})
  add_library(nablacl::${name} ALIAS nablacl_${name})
  set_target_properties(nablacl_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(nablacl_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  nablacl_configure_target(nablacl_${name})
endfunction()

function(nablacl_add_executable target)
  add_executable(${target} ${ARGN})
  nablacl_configure_target(${target})
endfunction()

# nablacl_embed_kernels(TARGET FILE...) turns each FILE under kernels/ into a string literal:
#   constexpr std::string_view kSource =
#   #include "kernels/FILE.inc"
#       ;
function(nablacl_embed_kernels target)
  foreach(file IN LISTS ARGN)
    set(source ${PROJECT_SOURCE_DIR}/kernels/${file})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} text)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/kernels/${file}.inc CONTENT "R\"opencl(@text@)opencl\"\n" @ONLY)
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded)
endfunction()

# nablacl_embed_templates(LAYER) embeds all files under kernels/LAYER in nablacl_LAYER, as a list of paths and texts:
#   codegen::TemplateSet templates({
#   #include "kernels/LAYER.inc"
#   });
function(nablacl_embed_templates layer)
  set(root ${PROJECT_SOURCE_DIR}/kernels)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${root}/${layer}/*.cl)
  nablacl_embed_kernels(nablacl_${layer} ${files})
  list(TRANSFORM files REPLACE ".+" "{\"\\0\",\n#include \"kernels/\\0.inc\"\n},\n")
  list(JOIN files "" table)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/kernels/${layer}.inc CONTENT "${table}")
endfunction()

# nablacl_find_dependency(PACKAGE ARG...) is find_package(PACKAGE ARG... REQUIRED) for a package that this folder's
# libraries link to. Users of the installed library then find the package too; a cmake/FindPACKAGE.cmake is
# installed for them. Header-only packages need none of this: link those as $<BUILD_INTERFACE:target>.
macro(nablacl_find_dependency)
  find_package(${ARGV} REQUIRED)
  nablacl_declare_dependency(${ARGV})
endmacro()

# The same for an optional package that find_package has found already.
function(nablacl_declare_dependency)
  list(JOIN ARGV " " arguments)
  set_property(DIRECTORY APPEND PROPERTY NABLACL_DEPENDENCIES "${arguments}")
endfunction()
