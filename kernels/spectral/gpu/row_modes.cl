// Which modes of a row a work-item's slots hold, in the GPU pass along x. Given: LINE, THREADS, MODE_RADIX.

INLINE int row_element(uint t, int slot) { return held_element(LINE, MODE_RADIX, t, slot); }

// Whether the slot holds a kept mode, or its mirror is one, in no work-item (0), in some (1) or in all (2).
INLINE int keeping(int slot, bool of_mirror) {
  const int cut = of_mirror ? ROW_LENGTH - X_AXIS.limit - 1 : X_AXIS.limit;
  const bool below = may_hold(LINE, MODE_RADIX, slot, 0, cut),
             above = may_hold(LINE, MODE_RADIX, slot, cut + 1, ROW_LENGTH);
  if (!(of_mirror ? above : below)) return 0;
  return below != above && is_held(LINE, MODE_RADIX, THREADS - 1, slot) ? 2 : 1;
}

INLINE cplx load_row_mode(PARAMETERS, int field, int k, int kept, int y, int slab) {
  return kept == 0 ? zero() : source_x(ARGUMENTS, field, mode_at(kept == 2 ? k : stored_mode(X_AXIS, k), y, slab));
}
