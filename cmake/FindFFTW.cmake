# Finds FFTW 3, the oracle of the tests and the CPU baseline of the benchmarks.
# Targets: FFTW::Double, FFTW::Float, and with OpenMP threads FFTW::DoubleOpenMP, FFTW::FloatOpenMP.
# The component MPI (libfftw3-mpi-dev) adds FFTW::DoubleMPI and FFTW::FloatMPI, whose users link MPI themselves.

find_path(FFTW_INCLUDE_DIR fftw3.h)
find_library(FFTW_Double_LIBRARY fftw3)
find_library(FFTW_Float_LIBRARY fftw3f)
find_library(FFTW_DoubleOpenMP_LIBRARY fftw3_omp)
find_library(FFTW_FloatOpenMP_LIBRARY fftw3f_omp)

find_path(FFTW_MPI_INCLUDE_DIR fftw3-mpi.h)
find_library(FFTW_DoubleMPI_LIBRARY fftw3_mpi)
find_library(FFTW_FloatMPI_LIBRARY fftw3f_mpi)
if(FFTW_MPI_INCLUDE_DIR AND FFTW_DoubleMPI_LIBRARY AND FFTW_FloatMPI_LIBRARY)
  set(FFTW_MPI_FOUND TRUE)
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(FFTW
  REQUIRED_VARS FFTW_Double_LIBRARY FFTW_Float_LIBRARY FFTW_DoubleOpenMP_LIBRARY FFTW_FloatOpenMP_LIBRARY
                FFTW_INCLUDE_DIR
  HANDLE_COMPONENTS
  REASON_FAILURE_MESSAGE "The Debian and Ubuntu package is libfftw3-dev.")

if(FFTW_FOUND AND NOT TARGET FFTW::Double)
  foreach(part Double Float DoubleOpenMP FloatOpenMP)
    add_library(FFTW::${part} UNKNOWN IMPORTED)
    set_target_properties(FFTW::${part} PROPERTIES
      IMPORTED_LOCATION ${FFTW_${part}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${FFTW_INCLUDE_DIR})
  endforeach()
  target_link_libraries(FFTW::DoubleOpenMP INTERFACE FFTW::Double)
  target_link_libraries(FFTW::FloatOpenMP INTERFACE FFTW::Float)
endif()

if(FFTW_FOUND AND FFTW_MPI_FOUND AND NOT TARGET FFTW::DoubleMPI)
  foreach(part Double Float)
    add_library(FFTW::${part}MPI UNKNOWN IMPORTED)
    set_target_properties(FFTW::${part}MPI PROPERTIES IMPORTED_LOCATION ${FFTW_${part}MPI_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${FFTW_MPI_INCLUDE_DIR} INTERFACE_LINK_LIBRARIES FFTW::${part})
  endforeach()
endif()
