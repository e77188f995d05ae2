// Where the CPU's forward pass along the last axis leaves a column of each field: in scratch, after the line that it
// works in. The update reads them there, and leaves there what it hands over to the next inverse pass.
//
// Builds on: spectral/cpu/jobs.cl spectral/update.cl
// Parameters:
//   HANDED  the number of fields that it hands over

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

// No update comes before the first stage of a step, so that stage's input is copied from the state.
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
