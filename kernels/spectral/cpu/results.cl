// Where the CPU's forward pass along the last axis leaves a column of each field: after the line that it works in.
// Given: HANDS_OVER (whether the next inverse pass takes its fields from there), hand_over(), HANDED, REPEATS.

INLINE global cplx* results_of(global cplx* scratch, int field) {
  return own_scratch(scratch) + spaced(LAST_AXIS.length, LAST_AXIS.length) + 1 + field * (LAST_AXIS.modes | 1);
}

INLINE int result_row(Mode m) { return row_of(LAST_AXIS, DIMENSIONS == 3 ? m.z : m.y); }

INLINE void update_results(PARAMETERS, Mode m) {
  cplx values[MODE_VALUES];
  UNROLL for (int f = 0; f < FORWARDS; ++f) values[f] = results_of(scratch, f)[result_row(m)];
  update(ARGUMENTS, m, values, 0);
  UNROLL for (int f = 0; f < HANDED; ++f) results_of(scratch, f)[result_row(m)] = values[f];
}

// A step's first stage has none before it to hand its input over.
INLINE void take_input(PARAMETERS, Mode m) {
#if REPEATS && HANDED > 0
  UNROLL for (int f = 0; f < HANDED; ++f) results_of(scratch, f)[result_row(m)] = input[address(STATE, f, m)];
#endif
}

#if HANDS_OVER
INLINE cplx handed_over(PARAMETERS, int field, Mode m) {
  cplx values[MODE_VALUES];
  UNROLL for (int f = 0; f < HANDED; ++f) values[f] = results_of(scratch, f)[result_row(m)];
  return hand_over(ARGUMENTS, field, m, values);
}
#define source_next handed_over
#endif
