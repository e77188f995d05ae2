// The ends of a transform along x, for both shapes. If PAIRED, a real row runs as a complex one of half its length,
// with the even points as real parts and the odd points as imaginary parts. No two fields share a transform, so
// none inherits another's rounding. Given: PAIRED, ROW_LENGTH, ROW_ROOTS (where exp(-2πi k / X_AXIS.length) starts).

// Mode 0 and the Nyquist mode of a real row are real.
INLINE cplx row_mode(PARAMETERS, int field, int k, bool kept, bool is_real, cplx stored) {
  if (!kept) return zero();
  const cplx value = X_AXIS.walls ? into_slot(X_AXIS, tables, k, kInverseOdd[field] & 1, stored) : stored;
  return is_real ? make(value.x, (lanes)0) : value;
}

// Turns the real row's modes k and ROW_LENGTH - k into the complex row's or, if `forward`, the complex row's into
// twice the real row's.
INLINE void pair_modes(global const pair* tables, int k, bool forward, cplx* mode, cplx* mirror) {
  const pair root = tables[ROW_ROOTS + k];
  const cplx sum = plus(*mode, conjugate(*mirror));
  const cplx turned = times(minus(*mode, conjugate(*mirror)), (pair)(root.y, forward ? -root.x : root.x));
  *mode = plus(sum, turned);
  *mirror = conjugate(minus(sum, turned));
}

INLINE cplx row_output(PARAMETERS, int field, int k, cplx value) {
  return out_of_slot(X_AXIS, tables, k, kForwardOdd[field] & 1, value);
}

// `values` comes from the inverse transforms, still swapped, and goes to the forward ones.
INLINE void visit_element(PARAMETERS, int element, int y, int z, cplx* values, Totals* totals) {
  lanes even[VALUES], odd[VALUES];
  UNROLL for (int f = 0; f < INVERSES; ++f) {
    even[f] = values[f].y;
    odd[f] = values[f].x;
  }
  visit_point(ARGUMENTS, PAIRED ? 2 * element : element, y, z, even, totals);
  if (PAIRED) visit_point(ARGUMENTS, 2 * element + 1, y, z, odd, totals);
  UNROLL for (int f = 0; f < FORWARDS; ++f) values[f] = make(even[f], PAIRED ? odd[f] : (lanes)0);
}
