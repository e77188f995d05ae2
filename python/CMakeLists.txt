# The Python package's compiled parts. Only pip builds them; see pyproject.toml.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

function(nablacl_add_module name)
  nanobind_add_module(${name} NB_DOMAIN nablacl NB_SUPPRESS_WARNINGS ${ARGN})
  nablacl_configure_target(${name})
  # Another extension may bring its own copy of a library that is linked here.
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  install(TARGETS ${name} LIBRARY DESTINATION nablacl)
endfunction()

nablacl_add_module(_core
  src/array_fft.cpp src/devices.cpp src/equations.cpp src/module.cpp src/runs.cpp src/simulations.cpp src/transforms.cpp)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(_core PRIVATE nablacl::run fmt::fmt)
nablacl_embed_kernels(_core python/gather.cl)
nanobind_add_stub(core_stub MODULE _core OUTPUT _core.pyi PYTHON_PATH $<TARGET_FILE_DIR:_core> DEPENDS _core)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION nablacl)

# A module of its own, so that only a program that passes a communicator loads MPI.
if(TARGET nablacl_mpi)
  nablacl_add_module(_mpi src/mpi.cpp)
  target_link_libraries(_mpi PRIVATE nablacl::mpi)
endif()

install(TARGETS nablacl RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
set_target_properties(nablacl_c PROPERTIES EXCLUDE_FROM_ALL ON)
