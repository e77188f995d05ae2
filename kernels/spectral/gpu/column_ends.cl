// Loads a column along y or z into the seats of a GPU's work-items, transforms it, and tells which result each seat
// then holds. A column that is too long for one work-group has several parts, each with a group. Every part reads the
// whole column, folds it to LINE_LENGTH elements, and computes the results whose index, modulo COLUMN_PARTS, is its
// `residue`.
//
// Builds on: spectral/fused/column.cl
// Parameters:
//   LINE          the `Line`
//   SEATS         the elements of one line that a work-item holds
//   LINE_LENGTH   LINE.length, as a number
//   IS_INVERSE    whether the pass goes from modes to points
//   TRANSFORM     the function that runs all levels
//   ENTRY_RADIX   the radix of the first level
//   EXIT_RADIX    the radix of the last level
//   COLUMN_PARTS  the work-groups that share a column
//   PART_ROOTS    if they are several, where exp(-2πi k / AXIS.length) starts in `tables`

// Whether a seat may hold a kept mode, if its element e stands for number `step * e + offset` of the column.
INLINE bool NAME(may_keep)(int radix, int seat, int step, int offset) {
  return may_hold(LINE, radix, seat, -offset, (AXIS.limit - offset) / step) ||
         may_hold(LINE, radix, seat, (AXIS.length - AXIS.limit - offset) / step, AXIS.length);
}

INLINE void NAME(load)(PARAMETERS, cplx* v, Place p, int field) {
  UNROLL for (int s = 0; s < SEATS; ++s) v[s] = zero();
  UNROLL for (int offset = 0; offset < COLUMN_PARTS * LINE_LENGTH; offset += LINE_LENGTH) {
    UNROLL for (int s = 0; s < SEATS; ++s) {
      if (!is_held(LINE, ENTRY_RADIX, 0, s) || (IS_INVERSE && !NAME(may_keep)(ENTRY_RADIX, s, 1, offset))) continue;
      const uint index = offset + held_element(LINE, ENTRY_RADIX, p.t, s);
      const cplx value = IS_INVERSE ? NAME(inverse_input)(ARGUMENTS, field, p.cell, index, p.outer)
                                    : NAME(forward_input)(ARGUMENTS, field, p.cell, index, p.outer, p.slab);
      v[s] = offset == 0 ? value : plus(v[s], times(value, tables[PART_ROOTS + p.residue * offset % AXIS.length]));
    }
  }
}

INLINE void NAME(transform)(cplx (*v)[SEATS], local real* local_line, Place p, global const pair* tables) {
  UNROLL for (int s = 0; s < SEATS && COLUMN_PARTS > 1; ++s) {
    v[0][s] = times(v[0][s], tables[PART_ROOTS + p.residue * held_element(LINE, ENTRY_RADIX, p.t, s)]);
  }
  TRANSFORM(v, local_line, p.t, 0, tables);
}

// The mode that a seat holds after a forward transform.
INLINE int NAME(result_mode)(Place p, int seat) {
  return mode_in_slot(AXIS, element_in(LINE, EXIT_RADIX, p.t, seat) * COLUMN_PARTS + p.residue);
}
INLINE bool NAME(stores)(Place p, int seat) {
  return seat < SEATS && NAME(may_keep)(EXIT_RADIX, seat, COLUMN_PARTS, 0) && is_held(LINE, EXIT_RADIX, p.t, seat) &&
         is_stored(AXIS, NAME(result_mode)(p, seat)) && NAME(is_live)(p.cell, NAME(result_mode)(p, seat), p.outer);
}
INLINE Mode NAME(result_at)(Place p, int seat) { return NAME(mode)(p.cell, NAME(result_mode)(p, seat), p.outer); }
INLINE cplx NAME(result)(PARAMETERS, Place p, int field, int seat, cplx value) {
  return NAME(forward_output)(ARGUMENTS, field, NAME(result_mode)(p, seat), value);
}
