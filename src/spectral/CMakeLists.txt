nablacl_add_library(spectral
  balancer.cpp band.cpp butterfly.cpp clusters.cpp compiled_task.cpp cpu_passes.cpp device_arrays.cpp form.cpp
  fused_passes.cpp gpu_columns.cpp gpu_passes.cpp gpu_shape.cpp gpu_transform.cpp kernel_source.cpp layout.cpp
  library_arrays.cpp library_passes.cpp line_plan.cpp lowering.cpp packed_uniforms.cpp parseval.cpp piece_code.cpp
  piece_transfers.cpp point_array.cpp register.cpp round_builder.cpp round_functions.cpp round_parameters.cpp
  round_update.cpp schedule.cpp setup.cpp spectral_operator.cpp staging.cpp state_modes.cpp task.cpp)
target_compile_features(nablacl_spectral PUBLIC cxx_std_20)
target_link_libraries(nablacl_spectral PUBLIC nablacl::expr nablacl::backend nablacl::fft nablacl::parallel PRIVATE fmt::fmt)

# kernel_source.cpp finds each file of kernels/spectral by name, through this table.
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/kernels/spectral/*.cl)
nablacl_embed_kernels(nablacl_spectral ${kernels})
list(TRANSFORM kernels REPLACE "spectral/(.+)" "{\"\\1\",\n#include \"kernels/spectral/\\1.inc\"\n},\n")
list(JOIN kernels "" table)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/spectral_kernels.inc CONTENT "${table}")
