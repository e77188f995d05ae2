nablacl_add_executable(fft_derivative derivative.cpp)
target_link_libraries(fft_derivative PRIVATE nablacl::fft)

nablacl_add_executable(fft_bands bands.cpp)
target_link_libraries(fft_bands PRIVATE nablacl::fft)

if(TARGET nablacl_mpi)
  nablacl_add_executable(fft_distributed distributed.cpp)
  target_link_libraries(fft_distributed PRIVATE nablacl::fft nablacl::mpi)
endif()

# The tests run the Fortran example, so they need its compiler. Other builds do without.
include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER OR NABLACL_TESTS)
  enable_language(Fortran)
  add_executable(fft_plane_wave nablacl_fft.f90 plane_wave.f90)
  target_link_libraries(fft_plane_wave PRIVATE nablacl::c)
endif()
