include_directories(${CMAKE_CURRENT_SOURCE_DIR})

add_subdirectory(backend)
add_subdirectory(fft)
add_subdirectory(spectral)
