// Between the spectrum of a long real line and that of the complex line of half its length, in place or not.
//
// Builds on: fft/native/move.cl fft/native/long_roots.cl line/real.cl
// Parameters:
//   HALF  the length of the complex line
//   SPAN  the modes for one work-item, a multiple of LANES

// Lane i holds element first + i * step. Past `count` the last repeats.
INLINE cplx load_modes(global const real* first, int step, int count) {
  Lanes x, y;
  UNROLL for (int i = 0; i < LANES; ++i) {
    x.each[i] = first[2 * step * min(i, count - 1)];
    y.each[i] = first[2 * step * min(i, count - 1) + 1];
  }
  return make(x.all, y.all);
}

INLINE void store_modes(cplx value, global real* first, int step, int count) {
  const Lanes x = {value.x}, y = {value.y};
  UNROLL for (int i = 0; i < LANES; ++i) {
    if (i < count) vstore2((pair)(x.each[i], y.each[i]), 0, first + 2 * step * i);
  }
}

INLINE void pair_cell(global const real* in, global real* out, global const pair* tables, bool forward, long k,
                      int count) {
  const cplx root = long_roots(tables, k, 1), a = load_modes(in + 2 * k, 1, count),
             b = load_modes(in + 2 * (HALF - k), -1, count);
  store_modes(pair_modes(root, forward, a, b), out + 2 * k, 1, count);
  store_modes(pair_modes(make(-root.x, root.y), forward, b, a), out + 2 * (HALF - k), -1, count);
}

kernel GROUP(1, 1) void fft_pair_long(global const real* in, global real* out, global const pair* tables, Lines lines,
                                      Array from, Array to, int forward) {
  in += line_start(&lines, &from, get_global_id(1));
  out += line_start(&lines, &to, get_global_id(1));
  long k = 1 + get_global_id(0) * SPAN;
  const long end = min(k + SPAN, HALF / 2 + 1L);
  if (k == 1) {
    const real a = in[0], b = in[forward ? 1 : 2L * HALF];
    vstore2(forward ? (pair)(2 * (a + b), 0) : (pair)(a + b, a - b), 0, out);
    if (forward) vstore2((pair)(2 * (a - b), 0), HALF, out);
  }
  NO_UNROLL for (; k + LANES <= end; k += LANES) pair_cell(in, out, tables, forward, k, LANES);
  if (k < end) pair_cell(in, out, tables, forward, k, end - k);
}
