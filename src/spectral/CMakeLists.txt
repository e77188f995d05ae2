nablacl_add_library(spectral
  spectral_operator.cpp
  basis/band.cpp basis/green_function.cpp
  lower/balancer.cpp lower/dependence.cpp lower/form.cpp lower/lowering.cpp lower/parseval.cpp lower/shifts.cpp
  lower/task.cpp
  columns/boundary_problem.cpp columns/column_jobs.cpp columns/column_program.cpp columns/solenoidal_flow.cpp
  schedule/carry.cpp schedule/clusters.cpp schedule/cost.cpp schedule/schedule.cpp
  plan/arguments.cpp plan/carried_fields.cpp plan/column_plan.cpp plan/cpu_passes.cpp plan/describe.cpp plan/fused_arrays.cpp
  plan/fused_passes.cpp plan/gpu_passes.cpp plan/gpu_shape.cpp plan/layout.cpp plan/library_passes.cpp
  plan/pass_plan.cpp plan/point_layout.cpp plan/pointwise_plan.cpp plan/rank_split.cpp plan/row_stream.cpp
  plan/setup.cpp plan/shared_launch.cpp plan/stream_order.cpp plan/update_plan.cpp plan/workload.cpp
  emit/fused_code.cpp emit/kernel_source.cpp emit/load_code.cpp emit/piece_code.cpp emit/pointwise_code.cpp
  emit/round_code.cpp emit/shared_commands.cpp emit/source_code.cpp emit/update_code.cpp emit/written_loops.cpp
  engines/columns.cpp engines/round_program.cpp
  engines/cpu/cpu_commands.cpp engines/cpu/cpu_kernels.cpp
  engines/gpu/gpu_commands.cpp engines/gpu/gpu_kernels.cpp engines/gpu/gpu_transform.cpp
  engines/library/library_commands.cpp engines/library/library_kernels.cpp
  runtime/compiled_round.cpp runtime/compiled_task.cpp runtime/device_arrays.cpp runtime/packed_uniforms.cpp
  runtime/piece_transfers.cpp runtime/point_array.cpp runtime/state_copy.cpp runtime/state_modes.cpp
  runtime/member_uniforms.cpp
  runtime/kernel_array.cpp runtime/ports.cpp runtime/shell_sums.cpp runtime/task_plan.cpp runtime/workspace.cpp)
target_compile_features(nablacl_spectral PUBLIC cxx_std_20)
target_link_libraries(nablacl_spectral PUBLIC nablacl::expr nablacl::backend nablacl::line nablacl::fft nablacl::parallel PRIVATE fmt::fmt)
nablacl_embed_templates(spectral)
