find_package(FFTW REQUIRED)
find_package(clFFT REQUIRED)
find_package(VkFFT 1.3.4 REQUIRED)
find_package(CUDAToolkit QUIET)

nablacl_add_executable(fft_benchmark
  direct_clfft.cpp direct_cufft.cpp direct_fftw.cpp direct_vkfft.cpp fft_benchmark.cpp)
target_link_libraries(fft_benchmark PRIVATE
  nablacl::fft nablacl::c VkFFT::VkFFT clFFT::clFFT FFTW::DoubleOpenMP FFTW::FloatOpenMP fmt::fmt)
target_compile_definitions(fft_benchmark PRIVATE CL_TARGET_OPENCL_VERSION=120)
# A higher level takes minutes on VkFFT's generator, and changes nothing in its launches.
set_source_files_properties(direct_vkfft.cpp PROPERTIES COMPILE_OPTIONS "-O1;-w" SKIP_UNITY_BUILD_INCLUSION ON)
if(CUDAToolkit_FOUND)
  target_compile_definitions(fft_benchmark PRIVATE NABLACL_WITH_CUFFT)
  target_link_libraries(fft_benchmark PRIVATE CUDA::cufft CUDA::cudart_static)
endif()

nablacl_add_executable(fft_features_benchmark features_benchmark.cpp)
target_link_libraries(fft_features_benchmark PRIVATE nablacl::fft fmt::fmt)
