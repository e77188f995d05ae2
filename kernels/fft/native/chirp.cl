// Bluestein's algorithm: a transform of any length, as a convolution with a chirp at a longer, smooth length. It takes
// and leaves the elements in their natural order. The generator supplies in_frequency() and in_time() of that length.
//
// Builds on: line/cpu/cache.cl
// Parameters:
//   POINTS  the length of the transform
//   PADDED  that of the convolution
//   CHIRP   where exp(-πi n² / POINTS) starts in `tables`
//   FILTER  where the spectrum of its conjugate starts there, scaled, in the order that in_frequency() leaves

INLINE void transform(global cplx* line, global const pair* tables, Ahead* ahead) {
  NO_UNROLL for (int n = 0; n < POINTS; ++n) line[spaced(PADDED, n)] =
      times(line[spaced(PADDED, n)], tables[CHIRP + n]);
  NO_UNROLL for (int n = POINTS; n < PADDED; ++n) line[spaced(PADDED, n)] = zero();
  in_frequency(line, tables, ahead);
  NO_UNROLL for (int n = 0; n < PADDED; ++n) line[spaced(PADDED, n)] =
      swapped(times(line[spaced(PADDED, n)], tables[FILTER + n]));
  in_time(line, tables, ahead);
  NO_UNROLL for (int n = 0; n < POINTS; ++n) line[spaced(PADDED, n)] =
      times(swapped(line[spaced(PADDED, n)]), tables[CHIRP + n]);
}
