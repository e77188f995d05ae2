// read_array() and write_array() of arrays.cl, for one array that lies in several buffers.
// Given: READ and WRITE (their names), ELEMENT(index).

INLINE lanes READ(PARAMETERS, Point p) {
  Lanes value;
  UNROLL for (int lane = 0; lane < LANES; ++lane) value.each[lane] = ELEMENT(point_index(p, lane));
  return value.all;
}

INLINE void WRITE(PARAMETERS, Point p, lanes all) {
  const Lanes value = {all};
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    if (!p.mirrored && lane < p.used) ELEMENT(point_index(p, lane)) = value.each[lane];
  }
}
