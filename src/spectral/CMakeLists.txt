nablacl_add_library(spectral
  butterfly.cpp line_plan.cpp spectral_operator.cpp
  basis/band.cpp
  emit/kernel_source.cpp emit/piece_code.cpp emit/round_builder.cpp emit/round_functions.cpp emit/round_parameters.cpp
  emit/round_update.cpp emit/written_loops.cpp
  engines/fused_passes.cpp
  engines/cpu/cpu_passes.cpp
  engines/gpu/gpu_columns.cpp engines/gpu/gpu_passes.cpp engines/gpu/gpu_shape.cpp engines/gpu/gpu_transform.cpp
  engines/library/library_arrays.cpp engines/library/library_passes.cpp
  lower/balancer.cpp lower/form.cpp lower/lowering.cpp lower/parseval.cpp lower/task.cpp
  plan/layout.cpp plan/setup.cpp
  runtime/compiled_task.cpp runtime/device_arrays.cpp runtime/packed_uniforms.cpp runtime/piece_transfers.cpp
  runtime/point_array.cpp runtime/register.cpp runtime/state_modes.cpp
  schedule/clusters.cpp schedule/schedule.cpp schedule/staging.cpp)
target_compile_features(nablacl_spectral PUBLIC cxx_std_20)
target_link_libraries(nablacl_spectral PUBLIC nablacl::expr nablacl::backend nablacl::fft nablacl::parallel PRIVATE fmt::fmt)

# kernel_source.cpp finds each file of kernels/spectral by name, through this table.
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/kernels/spectral/*.cl)
nablacl_embed_kernels(nablacl_spectral ${kernels})
list(TRANSFORM kernels REPLACE "spectral/(.+)" "{\"\\1\",\n#include \"kernels/spectral/\\1.inc\"\n},\n")
list(JOIN kernels "" table)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/spectral_kernels.inc CONTENT "${table}")
