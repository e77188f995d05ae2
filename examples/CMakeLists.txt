add_subdirectory(backend)
add_subdirectory(fft)
add_subdirectory(spectral)
