# The settings that all of the project's targets share.

function(nablacl_configure_target target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${NABLACL_WERROR})
endfunction()

# nablacl_add_library(NAME SOURCE...) makes nablacl_NAME, known to users as nablacl::NAME.
function(nablacl_add_library name)
  add_library(nablacl_${name} STATIC ${ARGN})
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

# nablacl_find_dependency(PACKAGE ARG...) is find_package(PACKAGE ARG... REQUIRED) for a package that the library made
# next in this folder links to. Users of the installed library then find the package too; a cmake/FindPACKAGE.cmake is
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
