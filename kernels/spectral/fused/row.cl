// Where a transform along x takes its inputs and leaves its results, for both shapes. No two fields share a transform,
// so none inherits another's rounding.
//
// Builds on: line/real.cl spectral/fused/buffers.cl spectral/point.cl
// Parameters:
//   PAIRED      whether a real row runs as a complex one of half its length: even points real, odd points imaginary
//   ROW_LENGTH  the length of the complex transform
//   ROW_ROOTS   if PAIRED, where exp(-2πi k / X_AXIS.length) starts in `tables`

// Input k of the inverse transform, from the stored modes k and ROW_LENGTH - k, each of which counts only if kept.
INLINE cplx row_input(PARAMETERS, int field, int k, bool is_kept, bool is_mirror_kept, cplx mode, cplx mirror) {
  if (X_AXIS.walls) {
    mode = into_slot(X_AXIS, tables, k, kInverseOdd[field] & 1, mode);
    mirror = into_slot(X_AXIS, tables, ROW_LENGTH - k, kInverseOdd[field] & 1, mirror);
  }
  if (!is_kept) mode = zero();
  if (!is_mirror_kept) mirror = zero();
  if (k == 0) mode.y = mirror.y = (lanes)0;  // mode 0 and the Nyquist mode of a real row are real
  return swapped(PAIRED ? pair_modes(in_all_lanes(tables[ROW_ROOTS + k]), false, mode, mirror)
                        : plus(mode, conjugate(mirror)));
}

// The stored mode k, from the forward transform's results k and ROW_LENGTH - k.
INLINE cplx row_output(PARAMETERS, int field, int k, cplx mode, cplx mirror) {
  return out_of_slot(X_AXIS, tables, k, kForwardOdd[field] & 1,
                     PAIRED ? pair_modes(in_all_lanes(tables[ROW_ROOTS + k]), true, mode, mirror) : mode);
}

// Visits the one or two points in an element of the complex row. `values` comes from the inverse transforms, with real
// and imaginary parts still swapped, and goes to the forward ones.
INLINE void visit_element(PARAMETERS, int step, int element, int y, int z, cplx* values, Totals* totals) {
  lanes even[VALUES], odd[VALUES];
  UNROLL for (int f = 0; f < (STEPS > 0 ? SLOTS : INVERSES); ++f) {
    even[f] = f < INPUTS ? values[f].y : values[f].x;
    odd[f] = f < INPUTS ? values[f].x : values[f].y;
  }
  visit_point(ARGUMENTS, step, PAIRED ? 2 * element : element, y, z, even, totals);
  if (PAIRED || TWIN > 0) visit_point(ARGUMENTS, step, PAIRED ? 2 * element + 1 : element, y + TWIN, z, odd, totals);
  UNROLL for (int f = 0; f < (STEPS > 0 ? SLOTS : FORWARDS); ++f) values[f] =
      make(even[f], PAIRED || TWIN > 0 ? odd[f] : (lanes)0);
}
