# Finds clFFT. Target: clFFT::clFFT.

find_path(clFFT_INCLUDE_DIR clFFT.h)
find_library(clFFT_LIBRARY clFFT)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(clFFT REQUIRED_VARS clFFT_LIBRARY clFFT_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "The Debian and Ubuntu package is libclfft-dev.")

if(clFFT_FOUND AND NOT TARGET clFFT::clFFT)
  add_library(clFFT::clFFT UNKNOWN IMPORTED)
  set_target_properties(clFFT::clFFT PROPERTIES
    IMPORTED_LOCATION ${clFFT_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${clFFT_INCLUDE_DIR})
endif()
