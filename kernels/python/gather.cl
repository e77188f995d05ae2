// Copies an array of any strides and type into a dense one, cut or padded with zeros along each axis.
//
// SOURCE, TARGET    the scalar types of the two
// SOURCE_PARTS      2 if the source is complex, else 1; TARGET_PARTS likewise
// SIGN              -1 takes the conjugate
//
// `table` has three numbers for each axis, the fastest first: the target's extent, the source's, and the source's
// stride in bytes.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

kernel void gather(global const char* source, long offset, global TARGET* target, long target_offset, long count,
                   global const long* table, int axes) {
  const long element = get_global_id(0);
  if (element >= count) return;
  bool is_given = true;
  long rest = element;
  for (int axis = 0; axis < axes; ++axis) {
    const long index = rest % table[3 * axis];
    rest /= table[3 * axis];
    is_given = is_given && index < table[3 * axis + 1];
    offset += index * table[3 * axis + 2];
  }
  for (int part = 0; part < TARGET_PARTS; ++part) {
    const TARGET value = is_given && part < SOURCE_PARTS ? ((global const SOURCE*)(source + offset))[part] : 0;
    target[target_offset + TARGET_PARTS * element + part] = part == 1 ? SIGN * value : value;
  }
}
