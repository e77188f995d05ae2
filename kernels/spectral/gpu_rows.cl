// The GPU pass along x: to the grid points, through the pointwise terms and back, all in registers.
// `part` is the first plane of the launch.
// Given: INVERSE, FORWARD (transforms), LINE, THREADS, LINES (rows in a group), SLOTS, TILE_PAIRS, MODE_RADIX,
// POINT_RADIX, SLABS, INVERSE_BATCH and FORWARD_BATCH (the fields that each call transforms).
#define ROW_STORED min(BAND.layout.cells, PAIRED ? ROW_LENGTH : X_AXIS.modes)

INLINE cplx load_row_mode(PARAMETERS, int field, int k, int y, int slab) {
  return row_mode(ARGUMENTS, field, k, source_x(ARGUMENTS, field, mode_at(stored_mode(X_AXIS, k), y, slab)));
}

INLINE cplx load_row_element(PARAMETERS, int field, uint t, int slot, int y, int slab) {
  const int k = is_held(LINE, MODE_RADIX, t, slot) ? element_in(LINE, MODE_RADIX, t, slot) : 0;
  cplx mode = zero(), mirror = zero();
  if (may_hold(LINE, MODE_RADIX, slot, 0, X_AXIS.limit)) mode = load_row_mode(ARGUMENTS, field, k, y, slab);
  if (may_hold(LINE, MODE_RADIX, slot, ROW_LENGTH - X_AXIS.limit, ROW_LENGTH)) {
    mirror = load_row_mode(ARGUMENTS, field, ROW_LENGTH - k, y, slab);
  }
  if (!PAIRED) return plus(mode, conjugate(mirror));
  pair_modes(tables, k, false, &mode, &mirror);
  return mode;
}

INLINE void store_row(PARAMETERS, int field, const cplx* v, local real* tile, uint t, bool active, int y, int slab) {
  cplx mirrors[SLOTS];
  UNROLL for (int s = 0; s < SLOTS; ++s) mirrors[s] = v[s];
  UNROLL for (int turn = 0; turn < 2; ++turn) {
    if (!PAIRED || turn == LINE.parts) continue;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < SLOTS; ++s) {
      if (!may_hold(LINE, MODE_RADIX, s, ROW_LENGTH - ROW_STORED + 1, ROW_LENGTH)) continue;
      if (is_held(LINE, MODE_RADIX, t, s)) put_local(LINE, tile, element_in(LINE, MODE_RADIX, t, s), turn, v[s]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < SLOTS; ++s) {
      const int k = element_in(LINE, MODE_RADIX, t, s);
      if (!may_hold(LINE, MODE_RADIX, s, 0, ROW_STORED - 1)) continue;
      if (k > 0 && k < ROW_STORED) get_local(LINE, tile, ROW_LENGTH - k, turn, &mirrors[s]);
    }
  }
  UNROLL for (int s = 0; s < SLOTS; ++s) {
    const int k = element_in(LINE, MODE_RADIX, t, s);
    if (!may_hold(LINE, MODE_RADIX, s, 0, ROW_STORED - 1)) continue;
    if (!active || !is_held(LINE, MODE_RADIX, t, s) || k >= ROW_STORED) continue;
    cplx mode = v[s];
    if (PAIRED) pair_modes(tables, k, true, &mode, &mirrors[s]);
    *in_rows(ARGUMENTS, field, mode_at(k, y, slab)) = row_output(ARGUMENTS, field, k, mode);
    if (X_AXIS.limit == ROW_LENGTH && k == 0) {
      *in_rows(ARGUMENTS, field, mode_at(ROW_LENGTH, y, slab)) = row_output(ARGUMENTS, field, ROW_LENGTH, mirrors[s]);
    }
  }
}

INLINE void transform_rows(PARAMETERS, local pair* shared) {
  const uint t = get_local_id(0) % THREADS, line = get_local_id(1) % LINES, rows_here = SLABS * Y_AXIS.points;
  local real* tile = (local real*)(shared + line * TILE_PAIRS);
  const bool active = rows_here % LINES == 0 || get_group_id(0) * LINES + line < rows_here;
  const uint row = active ? get_group_id(0) * LINES + line : get_group_id(0) * LINES;
  const int y = row % Y_AXIS.points, slab = row / Y_AXIS.points;

  cplx v[VALUES][SLOTS];
  UNROLL for (int s = 0; s < SLOTS; ++s) {
    UNROLL for (int f = 0; f < VALUES; ++f) {
      v[f][s] = f < INVERSES ? swapped(load_row_element(ARGUMENTS, f, t, s, y, slab)) : zero();
    }
  }
  UNROLL for (int f = 0; f < INVERSES; f += INVERSE_BATCH) INVERSE(v + f, tile, t, tables);

  Totals totals = no_totals();
  UNROLL for (int s = 0; s < SLOTS; ++s) {
    if (!active || !is_held(LINE, POINT_RADIX, t, s)) continue;
    cplx values[VALUES];
    UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = v[f][s];
    visit_element(ARGUMENTS, element_in(LINE, POINT_RADIX, t, s), y, DIMENSIONS == 3 ? part + slab : 0, values,
                  &totals);
    UNROLL for (int f = 0; f < FORWARDS; ++f) v[f][s] = values[f];
  }

  barrier(CLK_GLOBAL_MEM_FENCE);  // the rows are overwritten in place
  UNROLL for (int f = 0; f < FORWARDS; ++f) {
    if (f % FORWARD_BATCH == 0) FORWARD(v + f, tile, t, tables);
    store_row(ARGUMENTS, f, v[f], tile, t, active, y, slab);
  }
  const index_t job = part / SLABS * get_num_groups(0) + get_group_id(0);
  write_partials(partials, job, &totals, (local real*)shared, line * THREADS + t, LINES * THREADS);
}

kernel GROUP(THREADS, LINES) void x_rows(PARAMETERS) {
  local pair shared[TILE_PAIRS * LINES];
#if RUNS_STAGES
  FOR_STAGES {
    transform_rows(ARGUMENTS, shared);
    update_row(ARGUMENTS, get_local_id(0), THREADS);
  }
#else
  transform_rows(ARGUMENTS, shared);
#endif
}
