cmake_minimum_required(VERSION 3.25)
project(nablacl VERSION 0.1.0 DESCRIPTION "An OpenCL compute backend for simulation codes" LANGUAGES C CXX)

option(NABLACL_TESTS "Build the tests" OFF)
option(NABLACL_BENCHMARKS "Build the benchmarks" OFF)
option(NABLACL_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(NablaclTargets)

add_subdirectory(src/core)

if(NABLACL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
