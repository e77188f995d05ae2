# Finds the header-only VkFFT, set up for OpenCL. Target: VkFFT::VkFFT. Variable: VkFFT_VERSION.

find_path(VkFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT)
if(EXISTS ${VkFFT_INCLUDE_DIR}/vkFFT.h)
  # VkFFTGetVersion() returns 10304 for 1.3.4.
  file(STRINGS ${VkFFT_INCLUDE_DIR}/vkFFT.h line REGEX "return [0-9][0-9][0-9][0-9][0-9];" LIMIT_COUNT 1)
  string(REGEX MATCH "([0-9])([0-9][0-9])([0-9][0-9])" line "${line}")
  if(line)
    math(EXPR minor "1${CMAKE_MATCH_2} - 100")
    math(EXPR patch "1${CMAKE_MATCH_3} - 100")
    set(VkFFT_VERSION ${CMAKE_MATCH_1}.${minor}.${patch})
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(VkFFT REQUIRED_VARS VkFFT_INCLUDE_DIR VkFFT_VERSION VERSION_VAR VkFFT_VERSION)

if(VkFFT_FOUND AND NOT TARGET VkFFT::VkFFT)
  add_library(VkFFT::VkFFT INTERFACE IMPORTED)
  set_target_properties(VkFFT::VkFFT PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES ${VkFFT_INCLUDE_DIR} INTERFACE_COMPILE_DEFINITIONS VKFFT_BACKEND=3)
endif()
