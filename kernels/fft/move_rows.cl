// Moves the rows of a dense array [outer][inner][length] to or from their places in the blocks of an exchange. A
// work-group takes one row. Offsets and strides count elements.
//
// Parameters:
//   ELEMENT  a type as large as a complex number

kernel void fft_move_rows(global ELEMENT* dense, ulong dense_offset, global ELEMENT* blocks, ulong blocks_offset,
                          ulong length, ulong inner, ulong outer_stride, ulong run, ulong run_stride, int to_blocks) {
  const ulong row = get_group_id(0), i = row % inner;
  dense += dense_offset + row * length;
  blocks += blocks_offset + row / inner * outer_stride + i / run * run_stride + i % run * length;
  global const ELEMENT* restrict from = to_blocks ? dense : blocks;
  global ELEMENT* restrict to = to_blocks ? blocks : dense;
  for (ulong x = get_local_id(0); x < length; x += get_local_size(0)) to[x] = from[x];
}
