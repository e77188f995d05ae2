// read_array() and write_array() of spectral/arrays.cl, for one array that lies in several buffers.
//
// Builds on: spectral/round.cl
// Parameters:
//   READ            the name of the function that reads
//   WRITE           the name of the function that writes
//   ELEMENT(index)  an element of the array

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
