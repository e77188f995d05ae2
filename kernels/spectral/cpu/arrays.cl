// The CPU shape has neighbours along y in its lanes, and arrays of values at the points have them a row apart. So a
// block of rows is transposed into a line of scratch before its points are visited, and back afterwards.
//
// Builds on: spectral/cpu/jobs.cl
// Parameters:
//   ARRAY_LINES  where those lines start in a work-item's scratch, in cells
//   ARRAY_PITCH  the cells from one array's line to the next

INLINE global lanes* array_line(global cplx* scratch, int number) {
  return (global lanes*)(own_scratch(scratch) + ARRAY_LINES + number * ARRAY_PITCH);
}

INLINE void move_rows(PARAMETERS, global real* array, Strides strides, int number, int y, int z, bool to_array) {
  Point p = {0, y + (SPLITS_X ? rank * SHARE : 0), z + (SPLITS_Y ? rank * SHARE : 0), 0, 0};
  if (p.y >= Y_AXIS.points || p.z >= Z_AXIS.points) return;
  p.used = used_lanes(0, p.y);
  global lanes* line = array_line(scratch, number);
  NO_UNROLL for (; strides.x == 1 && p.x + LANES <= X_AXIS.points; p.x += LANES) {
    lanes v[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) {
      global const real* row = array + place_of(strides, p, i);
      v[i] = to_array ? line[p.x + i] : PASTE(vload, LANES)(0, row);
    }
    transpose(v);
    UNROLL for (int i = 0; i < LANES; ++i) {
      if (!to_array) line[p.x + i] = v[i];
      if (to_array && i < p.used) PASTE(vstore, LANES)(v[i], 0, array + place_of(strides, p, i));
    }
    // Meanwhile, fetch the rows of the next block.
    Ahead ahead =
        ahead_of((global const cplx*)(array + place_of(strides, p, 0) + LANES * strides.y + p.x * (LANES - 1)), 1, 1);
    fetch_ahead(&ahead, LANES / 2);
  }
  for (; p.x < X_AXIS.points; ++p.x) {
    if (to_array) write_array(array, strides, p, line[p.x]);
    if (!to_array) line[p.x] = read_array(array, strides, p);
  }
}
