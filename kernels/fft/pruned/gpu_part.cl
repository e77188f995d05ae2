// Parts the pairs of real bands on a GPU.
//
// Builds on: fft/pruned/lines.cl

kernel void part_kernel(KERNEL_PARAMETERS) {
  const size_t group = get_global_id(0) / call.extents.modes;
  if (group < (size_t)call.groups) part_bands(ARGUMENTS, group, get_global_id(0) % call.extents.modes);
}
