// Transposes a square of LANES vectors: lane j of vector i becomes lane i of vector j.
//
// Builds on: codegen/numbers.cl

// Lane by lane, which compilers turn into one shuffle; `.even` and `.odd` become several.
INLINE lanes every_other(lanes a, lanes b, int first) {
  const Lanes from[2] = {{a}, {b}};
  Lanes result = {a};
  UNROLL for (int i = 0; i < LANES; ++i) result.each[i] = from[(2 * i + first) / LANES].each[(2 * i + first) % LANES];
  return result.all;
}

// The reverse: one half of the vector in which the lanes of `a` and `b` alternate.
INLINE lanes in_turn(lanes a, lanes b, int part) {
  const Lanes from[2] = {{a}, {b}};
  Lanes result = {a};
  UNROLL for (int i = 0; i < LANES; ++i) result.each[i] = from[i % 2].each[(part * LANES + i) / 2];
  return result.all;
}

INLINE void transpose(lanes* v) {
  UNROLL for (int round = 1; round < LANES; round *= 2) {
    lanes t[LANES];
    UNROLL for (int i = 0; i < LANES / 2; ++i) {
      t[i] = every_other(v[2 * i], v[2 * i + 1], 0);
      t[i + LANES / 2] = every_other(v[2 * i], v[2 * i + 1], 1);
    }
    UNROLL for (int i = 0; i < LANES; ++i) v[i] = t[i];
  }
}

INLINE void transpose_block(cplx* block) {
  lanes x[LANES], y[LANES];
  UNROLL for (int i = 0; i < LANES; ++i) {
    x[i] = block[i].x;
    y[i] = block[i].y;
  }
  transpose(x);
  transpose(y);
  UNROLL for (int i = 0; i < LANES; ++i) block[i] = make(x[i], y[i]);
}
