// A column along y or z in the slots of a GPU's work-items. A column too long for one group is shared by SPLIT of them:
// each reads all of it, and computes the results whose index leaves its own residue.
// Given: what spectral/fused/column.cl needs, IS_INVERSE, TRANSFORM, LINE, LINE_LENGTH, SEATS, ENTRY_RADIX and EXIT_RADIX (those
// of the first and last stages), SPLIT, PART_ROOTS.

// Whether a slot may hold a kept mode, if its element e stands for number `step * e + offset` of the column.
INLINE bool NAME(may_keep)(int radix, int slot, int step, int offset) {
  return may_hold(LINE, radix, slot, -offset, (AXIS.limit - offset) / step) ||
         may_hold(LINE, radix, slot, (AXIS.length - AXIS.limit - offset) / step, AXIS.length);
}

INLINE void NAME(load)(PARAMETERS, cplx* v, Place p, int field) {
  UNROLL for (int s = 0; s < SEATS; ++s) v[s] = zero();
  UNROLL for (int offset = 0; offset < SPLIT * LINE_LENGTH; offset += LINE_LENGTH) {
    UNROLL for (int s = 0; s < SEATS; ++s) {
      if (!is_held(LINE, ENTRY_RADIX, 0, s) || (IS_INVERSE && !NAME(may_keep)(ENTRY_RADIX, s, 1, offset))) continue;
      const uint index = offset + held_element(LINE, ENTRY_RADIX, p.t, s);
      const cplx value = IS_INVERSE ? NAME(inverse_input)(ARGUMENTS, field, p.cell, index, p.outer)
                                    : NAME(forward_input)(ARGUMENTS, field, p.cell, index, p.outer, p.slab);
      v[s] = offset == 0 ? value : plus(v[s], times(value, tables[PART_ROOTS + p.residue * offset % AXIS.length]));
    }
  }
}

INLINE void NAME(transform)(cplx (*v)[SEATS], local real* tile, Place p, global const pair* tables) {
  UNROLL for (int s = 0; s < SEATS && SPLIT > 1; ++s) {
    v[0][s] = times(v[0][s], tables[PART_ROOTS + p.residue * held_element(LINE, ENTRY_RADIX, p.t, s)]);
  }
  TRANSFORM(v, tile, p.t, 0, tables);
}

// After a forward transform.
INLINE int NAME(result_mode)(Place p, int slot) {
  return mode_in_slot(AXIS, element_in(LINE, EXIT_RADIX, p.t, slot) * SPLIT + p.residue);
}
INLINE bool NAME(stores)(Place p, int slot) {
  return slot < SEATS && NAME(may_keep)(EXIT_RADIX, slot, SPLIT, 0) && is_held(LINE, EXIT_RADIX, p.t, slot) &&
         is_stored(AXIS, NAME(result_mode)(p, slot));
}
INLINE Mode NAME(result_at)(Place p, int slot) { return NAME(mode)(p.cell, NAME(result_mode)(p, slot), p.outer); }
INLINE cplx NAME(result)(PARAMETERS, Place p, int field, int slot, cplx value) {
  return NAME(forward_output)(ARGUMENTS, field, NAME(result_mode)(p, slot), value);
}
