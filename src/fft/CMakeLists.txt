nablacl_find_dependency(OpenCL)
nablacl_find_dependency(clFFT)
find_package(VkFFT 1.3.4 QUIET)

nablacl_add_library(fft
  cores.cpp fft_spec.cpp geometry.cpp location.cpp templates.cpp
  distributed/distributed_fft_plan.cpp distributed/slab_blocks.cpp
  plan/call.cpp plan/compiled_plan.cpp plan/copy.cpp plan/fft_plan.cpp plan/fft_workspace.cpp plan/max_batch.cpp
  plan/operands.cpp plan/plan_cache.cpp plan/route.cpp plan/schedule.cpp
  pruned/mode_map.cpp pruned/programs.cpp pruned/pruned_fft_plan.cpp
  providers/provider.cpp providers/test_bed.cpp
  providers/clfft/clfft_provider.cpp
  providers/native/core_transform.cpp providers/native/line_map.cpp providers/native/line_pass.cpp
  providers/native/long_lines.cpp providers/native/native_provider.cpp
  providers/vkfft/half_length.cpp providers/vkfft/kernel_text.cpp providers/vkfft/recipe.cpp providers/vkfft/tuner.cpp
  providers/vkfft/vkfft_amend.cpp providers/vkfft/vkfft_provider.cpp providers/vkfft/vkfft_settings.cpp)
nablacl_embed_templates(fft)
target_compile_definitions(nablacl_fft PRIVATE NABLACL_VERSION="${PROJECT_VERSION}")
target_compile_features(nablacl_fft PUBLIC cxx_std_20)
target_link_libraries(nablacl_fft PUBLIC nablacl::backend nablacl::parallel PRIVATE nablacl::line clFFT::clFFT fmt::fmt)

if(VkFFT_FOUND)
  target_sources(nablacl_fft PRIVATE providers/vkfft/vkfft_generator.cpp)
  target_link_libraries(nablacl_fft PRIVATE $<BUILD_INTERFACE:VkFFT::VkFFT>)
  # VkFFT only writes source code here, so optimising its 39,000 lines would gain nothing.
  set_source_files_properties(providers/vkfft/vkfft_generator.cpp PROPERTIES
    COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
else()
  set(problem "VkFFT was not found")
  if(VkFFT_VERSION)
    set(problem "VkFFT ${VkFFT_VERSION} is too old")
  endif()
  message(WARNING "${problem}, so FFTs will use clFFT: it is several times slower, and has no sine or cosine "
                  "transforms and no prime factors above 13. Install VkFFT 1.3.4: libvkfft-dev in Debian 13, in "
                  "Ubuntu 24.04 and in Debian 12's bookworm-backports.")
  target_sources(nablacl_fft PRIVATE providers/vkfft/vkfft_absent.cpp)
endif()
