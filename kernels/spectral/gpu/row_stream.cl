// The GPU pass along x for more fields than the registers hold; see spectral/plan/row_stream.hpp. Each step transforms
// one field to the points, works with it there, and transforms one finished sum back. It has the same ends as
// spectral/gpu/rows.cl. The steps are a loop, so the code of the transforms is there once.
//
// Builds on: spectral/gpu/row_modes.cl
// Parameters:
//   CHOOSE_FIELD(n, call)  a statement that calls the macro `call` with field number n, as a constant
//   CHOOSE_STEP(n, call)   the same for the number of a step
//   kFetchOrder            a list of the carried fields, in the order in which the steps first read them
//   kFetchStarts           a list of where each step starts in that; it fetches for a later step
//   FETCH(address)         a statement that starts to bring memory into the cache

// One work-item for each 64 bytes of the row, and of its twin.
INLINE void fetch_row(PARAMETERS, int field, RowPlace row) {
  const int run = 64 / sizeof(cplx), runs = (BAND.cells + run - 1) / run;
  UNROLL for (int first = 0; first < runs * (TWIN > 0 ? 2 : 1); first += THREADS) {
    const int n = min(first + (int)row.t, runs * (TWIN > 0 ? 2 : 1) - 1);
    FETCH(in_rows(ARGUMENTS, field, mode_at(n % runs * run, row.y + n / runs * TWIN, row.slab)));
  }
}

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
    NO_UNROLL for (int n = kFetchStarts[step]; n < kFetchStarts[step + 1]; ++n)
        fetch_row(ARGUMENTS, kFetchOrder[n], row);
    cplx v[SEATS];
    UNROLL for (int s = 0; s < SEATS; ++s) v[s] = zero();
    if (inverse >= 0) {
#define LOAD(field) load_field(ARGUMENTS, field, row, v)
      CHOOSE_FIELD(inverse, LOAD);
#undef LOAD
      INVERSE(&v, local_line, row.t, 0, tables);
    }
#define VISIT(step) visit_seats(ARGUMENTS, step, row, v, slots, totals)
    CHOOSE_STEP(step, VISIT);
#undef VISIT
    if (forward >= 0) {
      barrier(CLK_GLOBAL_MEM_FENCE);  // the rows are overwritten in place
      FORWARD(&v, local_line, row.t, 0, tables);
      store_row(ARGUMENTS, forward, v, local_line, row.t, row.active, row.y, row.slab);
    }
  }
}
