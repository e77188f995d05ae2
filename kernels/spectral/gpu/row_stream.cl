// The GPU pass along x for more fields than the registers hold; see spectral/plan/row_stream.hpp. Each step transforms
// one field to the points, works with it there, and transforms one finished sum back. It has the same ends as
// spectral/gpu/rows.cl. The steps are a loop, so the code of the transforms is there once.
//
// Builds on: spectral/gpu/row_modes.cl
// Parameters:
//   CHOOSE_FIELD(n, call)  a statement that calls the macro `call` with field number n, as a constant
//   CHOOSE_STEP(n, call)   the same for the number of a step
//   KEEP_APART(step)       a statement that keeps the compiler from merging the ends of steps

INLINE void load_field(PARAMETERS, int field, RowPlace row, cplx* v) {
  UNROLL for (int s = 0; s < SEATS; ++s) v[s] = seat_mode(ARGUMENTS, field, row.t, s, row.y, row.slab);
  UNROLL for (int s = 0; s < SEATS; ++s) v[s] = seat_input(ARGUMENTS, field, row.t, s, v[s], row.y, row.slab);
}

INLINE void visit_seats(PARAMETERS, int step, RowPlace row, cplx* v, cplx (*slots)[SLOTS], Totals* totals) {
  UNROLL for (int s = 0; s < SEATS; ++s) {
    if (!row.active || !is_held(LINE, POINT_RADIX, row.t, s)) continue;
    slots[s][0] = v[s];
    visit_element(ARGUMENTS, step, element_in(LINE, POINT_RADIX, row.t, s), row.y,
                  DIMENSIONS == 3 ? selector + row.slab : 0, slots[s], totals);
    v[s] = slots[s][0];
  }
}

INLINE void transform_rows(PARAMETERS, local real* local_line, RowPlace row, Totals* totals) {
  cplx slots[SEATS][SLOTS];
  UNROLL for (int n = 0; n < SEATS * SLOTS; ++n) slots[n / SLOTS][n % SLOTS] = zero();
  NO_UNROLL for (int step = 0; step < STEPS; ++step) {
    const int inverse = kStepInverse[step], forward = kStepForward[step];
    cplx v[SEATS];
    UNROLL for (int s = 0; s < SEATS; ++s) v[s] = zero();
    if (inverse >= 0) {
#define LOAD(field) load_field(ARGUMENTS, field, row, v)
      CHOOSE_FIELD(inverse, LOAD);
#undef LOAD
      INVERSE(&v, local_line, row.t, 0, tables);
    }
#define VISIT(step)                                      \
  {                                                      \
    visit_seats(ARGUMENTS, step, row, v, slots, totals); \
    KEEP_APART(step);                                    \
  }
    CHOOSE_STEP(step, VISIT);
#undef VISIT
    if (forward >= 0) {
      barrier(CLK_GLOBAL_MEM_FENCE);  // the rows are overwritten in place
      FORWARD(&v, local_line, row.t, 0, tables);
      store_row(ARGUMENTS, forward, v, local_line, row.t, row.active, row.y, row.slab);
    }
  }
}
