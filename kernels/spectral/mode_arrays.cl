// The caller's arrays over the modes, in the order of an FFT: mode 0, the positive modes, then the negative ones.
//
// Builds on: spectral/round.cl

INLINE size_t mode_place(View view, Mode m, int lane, bool is_opposite) {
  const int x = min(m.cell * LANES + lane, X_AXIS.limit), sign = is_opposite ? -1 : 1;
  return (size_t)slot_of(X_AXIS, sign * x) * view.x +
         (size_t)slot_of(Y_AXIS, sign * stored_mode(Y_AXIS, m.y)) * view.y +
         (size_t)slot_of(Z_AXIS, sign * stored_mode(Z_AXIS, m.z)) * view.z;
}

INLINE lanes read_mode_array(global const real* array, View view, Mode m, bool is_opposite) {
  Lanes value;
  UNROLL for (int lane = 0; lane < LANES; ++lane) value.each[lane] = array[mode_place(view, m, lane, is_opposite)];
  return value.all;
}

// The opposites that are stored modes themselves are left out.
INLINE void write_mode_array(global real* array, View view, Mode m, bool is_opposite, cplx value) {
  const Lanes re = {value.x}, im = {is_opposite ? -value.y : value.y};
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    const int x = m.cell * LANES + lane;
    if (x <= X_AXIS.limit && !(is_opposite && 2 * x % X_AXIS.length == 0))
      vstore2((pair)(re.each[lane], im.each[lane]), 0, array + mode_place(view, m, lane, is_opposite));
  }
}
