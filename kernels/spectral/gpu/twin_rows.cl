// The ends of the GPU pass along x where rows y and y + TWIN of one field are the real and imaginary parts of one
// transform. The y passes have joined them already (see spectral/fused/column.cl): row y holds the modes of that
// transform from 0 up, and the twin row those from 0 down, with real and imaginary parts swapped. So each value is
// moved once, and none is exchanged between work-items.
//
// Builds on: spectral/gpu/row_modes.cl

INLINE bool is_negative(uint t, int seat) {
  const int middle = ROW_LENGTH / 2;
  if (!may_hold(LINE, MODE_RADIX, seat, middle + 1, ROW_LENGTH)) return false;
  return !may_hold(LINE, MODE_RADIX, seat, 0, middle) || row_element(t, seat) > middle;
}
INLINE int mode_size(uint t, int seat) {
  const int k = row_element(t, seat);
  return is_negative(t, seat) ? ROW_LENGTH - k : k;
}
// Mode 0 and the Nyquist mode lie in both rows.
INLINE bool is_in_both(uint t, int seat) {
  const int k = row_element(t, seat), nyquist = 2 * X_AXIS.limit == ROW_LENGTH ? X_AXIS.limit : 0;
  return (may_hold(LINE, MODE_RADIX, seat, 0, 0) && k == 0) ||
         (may_hold(LINE, MODE_RADIX, seat, nyquist, nyquist) && k == nyquist);
}
INLINE int twin_keeping(int seat) { return max(keeping(seat, false), keeping(seat, true)); }

INLINE cplx seat_mode(PARAMETERS, int field, uint t, int seat, int y, int slab) {
  return load_row_mode(ARGUMENTS, field, mode_size(t, seat), twin_keeping(seat), y + is_negative(t, seat) * TWIN, slab);
}

INLINE cplx seat_input(PARAMETERS, int field, uint t, int seat, cplx mode, int y, int slab) {
  const int k = mode_size(t, seat), kept = twin_keeping(seat);
  const bool odd = kInverseOdd[field] & 1;
  if (kept == 0) return zero();
  if (kept == 1 || X_AXIS.walls) mode = into_slot(X_AXIS, tables, k, odd, mode);
  if (is_in_both(t, seat)) {
    const cplx twin = into_slot(X_AXIS, tables, k, odd, load_row_mode(ARGUMENTS, field, k, 2, y + TWIN, slab));
    mode = make((mode.x + twin.y) / 2, (mode.y + twin.x) / 2);
  }
  return is_negative(t, seat) ? mode : swapped(mode);
}

INLINE void store_row(PARAMETERS, int field, const cplx* v, local real* local_line, uint t, bool active, int y,
                      int slab) {
  const int last = BAND.cells - 1;
  const bool odd = kForwardOdd[field] & 1;
  UNROLL for (int s = 0; s < SEATS; ++s) {
    const int k = mode_size(t, s);
    if (!may_hold(LINE, MODE_RADIX, s, 0, last) && !may_hold(LINE, MODE_RADIX, s, ROW_LENGTH - last, ROW_LENGTH))
      continue;
    if (!active || !is_held(LINE, MODE_RADIX, t, s) || k > last) continue;
    *in_rows(ARGUMENTS, field, mode_at(k, y + is_negative(t, s) * TWIN, slab)) =
        out_of_slot(X_AXIS, tables, k, odd, is_negative(t, s) ? swapped(v[s]) : v[s]);
    if (!is_in_both(t, s)) continue;
    *in_rows(ARGUMENTS, field, mode_at(k, y + TWIN, slab)) = out_of_slot(X_AXIS, tables, k, odd, swapped(v[s]));
  }
}
