find_package(FFTW REQUIRED OPTIONAL_COMPONENTS MPI)
find_package(OpenMP REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)

add_library(spectral_cases STATIC cases.cpp measure.cpp)
nablacl_configure_target(spectral_cases)
target_link_libraries(spectral_cases PUBLIC nablacl::run CLI11::CLI11 fmt::fmt)

nablacl_add_executable(spectral_benchmark baseline.cpp fftw_baseline.cpp run_files.cpp spectral_benchmark.cpp)
target_include_directories(spectral_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(spectral_benchmark PRIVATE spectral_cases FFTW::DoubleOpenMP FFTW::FloatOpenMP OpenMP::OpenMP_CXX)

nablacl_add_executable(step_accuracy step_accuracy.cpp)
target_link_libraries(step_accuracy PRIVATE nablacl::run fmt::fmt)

if(TARGET nablacl_mpi AND FFTW_MPI_FOUND)
  nablacl_add_executable(mpi_benchmark fftw_mpi_baseline.cpp mpi_benchmark.cpp mpi_jobs.cpp)
  target_link_libraries(mpi_benchmark PRIVATE spectral_cases FFTW::DoubleMPI FFTW::FloatMPI nablacl::mpi)
  target_compile_options(mpi_benchmark PRIVATE -fopenmp-simd)
endif()

nablacl_add_executable(embedded_benchmark embedded_benchmark.cpp embedded_fftw.cpp)
target_link_libraries(embedded_benchmark PRIVATE nablacl::spectral nablacl::c FFTW::Double OpenMP::OpenMP_CXX fmt::fmt)
find_library(SPFFT_LIBRARY spfft)
if(SPFFT_LIBRARY AND TARGET nablacl_mpi)
  target_link_libraries(embedded_benchmark PRIVATE ${SPFFT_LIBRARY} nablacl::mpi)
  target_compile_definitions(embedded_benchmark PRIVATE NABLACL_HAS_SPFFT)
endif()

# The OpenCL kernels are compiled for the processor at hand, so the baseline's loops are too.
set(NABLACL_BASELINE_ARCH native CACHE STRING "The -march of the FFTW baseline")
set_source_files_properties(embedded_fftw.cpp fftw_baseline.cpp fftw_mpi_baseline.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-march=${NABLACL_BASELINE_ARCH};-fno-math-errno;-fno-trapping-math;-ffp-contract=fast")

# CUDA 13 refuses GCC 16 as its host compiler.
if(NOT DEFINED ENV{CUDAHOSTCXX})
  find_program(CMAKE_CUDA_HOST_COMPILER NAMES g++-15 g++-14 g++-13 g++-12 g++)
endif()
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "For the cuFFT baselines")
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  add_library(cufft_baseline STATIC cufft_baseline.cu embedded_cufft.cu)
  set_target_properties(cufft_baseline PROPERTIES CUDA_STANDARD 20 POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  target_compile_options(cufft_baseline PRIVATE --expt-relaxed-constexpr --extended-lambda)
  target_link_libraries(cufft_baseline PUBLIC CUDA::cufft CUDA::cudart_static)
  foreach(benchmark spectral_benchmark embedded_benchmark)
    target_link_libraries(${benchmark} PRIVATE cufft_baseline)
    target_compile_definitions(${benchmark} PRIVATE NABLACL_HAS_CUFFT)
  endforeach()
endif()

nablacl_add_executable(coupling_benchmark coupling_benchmark.cpp)
target_link_libraries(coupling_benchmark PRIVATE nablacl::spectral fmt::fmt)
