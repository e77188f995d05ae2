// Which modes of a row a work-item's seats hold, in the GPU pass along x. The mirror of mode k is mode ROW_LENGTH - k.
//
// Builds on: spectral/fused/row.cl
// Parameters:
//   LINE         the `Line`
//   SEATS        the elements of one line that a work-item holds
//   THREADS      the work-items that share a row
//   TURNS        LINE.turns, as a number
//   TEAMS        that share the fields of a row
//   MODE_RADIX   the radix of the level next to the modes
//   POINT_RADIX  the radix of the level next to the points
//   INVERSE      the function that runs all levels of the inverse transform
//   FORWARD      the same for the forward transform

INLINE int row_element(uint t, int seat) { return held_element(LINE, MODE_RADIX, t, seat); }

// In how many work-items a seat's mode, or else its mirror, is a kept one: none (0), some (1) or all (2). This is a
// compile-time constant, so only the second case costs a test.
INLINE int keeping(int seat, bool of_mirror) {
  const int cut = of_mirror ? ROW_LENGTH - X_AXIS.limit - 1 : X_AXIS.limit;
  const bool below = may_hold(LINE, MODE_RADIX, seat, 0, cut),
             above = may_hold(LINE, MODE_RADIX, seat, cut + 1, ROW_LENGTH);
  if (!(of_mirror ? above : below)) return 0;
  return below != above && is_held(LINE, MODE_RADIX, THREADS - 1, seat) ? 2 : 1;
}

INLINE cplx load_row_mode(PARAMETERS, int field, int k, int kept, int y, int slab) {
  return kept == 0 ? zero() : source_x(ARGUMENTS, field, mode_at(kept == 2 ? k : stored_mode(X_AXIS, k), y, slab));
}
