// Where the CPU's forward pass along the last axis leaves a column of each field: after the line that it works in.
// Given: HANDS_OVER (whether the next round's inverse pass takes them from there, with no update), hand_over().

INLINE global cplx* results_of(global cplx* scratch, int field) {
  return own_scratch(scratch) + spaced(LAST_AXIS.length, LAST_AXIS.length) + 1 + field * (LAST_AXIS.modes | 1);
}

#if HANDS_OVER
INLINE cplx handed_over(PARAMETERS, int field, Mode m) {
  cplx values[FORWARDS];
  const int row = row_of(LAST_AXIS, DIMENSIONS == 3 ? m.z : m.y);
  UNROLL for (int f = 0; f < FORWARDS; ++f) values[f] = results_of(scratch, f)[row];
  return hand_over(ARGUMENTS, field, m, values);
}
#define source_next handed_over
#endif
