// The GPU pass along x: to the grid points, through the pointwise terms and back, all in registers.
// Given: INVERSE, FORWARD (transforms), LINE, PARTS, THREADS, LINES (rows in a group), SLOTS, TILE_PAIRS, MODE_RADIX,
// POINT_RADIX, CHUNK_GROUPS, INVERSE_BATCH and FORWARD_BATCH (the fields that each call transforms).
// If STASHES, the fields are too many for the registers: they take turns, and wait in private memory.
#if STASHES
#define STASH_UNROLL NO_UNROLL
#else
#define STASH_UNROLL UNROLL
#endif
#define ROW_STORED min(BAND.cells, PAIRED ? ROW_LENGTH : X_AXIS.modes)

INLINE int row_element(uint t, int slot) {
  return is_held(LINE, MODE_RADIX, t, slot) ? element_in(LINE, MODE_RADIX, t, slot) : 0;
}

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

INLINE cplx slot_mode(PARAMETERS, int field, uint t, int slot, int y, int slab) {
  return load_row_mode(ARGUMENTS, field, row_element(t, slot), keeping(slot, false), y, slab);
}

// The input of the inverse transform, from the mode that has been loaded for this slot and its mirror.
INLINE cplx slot_input(PARAMETERS, int field, uint t, int slot, cplx mode, int y, int slab) {
  const int k = row_element(t, slot), own = keeping(slot, false), other = keeping(slot, true);
  return row_input(ARGUMENTS, field, k, own == 2 || (own == 1 && k <= X_AXIS.limit),
                   other == 2 || (other == 1 && ROW_LENGTH - k <= X_AXIS.limit), mode,
                   load_row_mode(ARGUMENTS, field, ROW_LENGTH - k, other, y, slab));
}

INLINE void store_row(PARAMETERS, int field, const cplx* v, local real* tile, uint t, bool active, int y, int slab) {
  cplx mirrors[SLOTS];
  UNROLL for (int s = 0; s < SLOTS; ++s) mirrors[s] = v[s];
  UNROLL for (int turn = 0; turn < PARTS * PAIRED; ++turn) {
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
    *in_rows(ARGUMENTS, field, mode_at(k, y, slab)) = row_output(ARGUMENTS, field, k, v[s], mirrors[s]);
    if (X_AXIS.limit == ROW_LENGTH && k == 0) {
      *in_rows(ARGUMENTS, field, mode_at(ROW_LENGTH, y, slab)) = row_output(ARGUMENTS, field, ROW_LENGTH, v[s], v[s]);
    }
  }
}

INLINE void transform_rows(PARAMETERS, local pair* shared) {
  const uint t = get_local_id(0) % THREADS, line = get_local_id(1) % LINES;
  const uint rows_here = chunk_size(part) * (DIMENSIONS == 3 ? Y_AXIS.points : 1);
  local real* tile = (local real*)(shared + line * TILE_PAIRS);
  const uint first_row = group_from_the_end() * LINES;
  const bool active = rows_here % LINES == 0 || first_row + line < rows_here;
  const uint row = active ? first_row + line : first_row;
  const int y = (SPLITS_X ? chunk_start(part) : 0) + row % Y_AXIS.points, slab = row / Y_AXIS.points;

  cplx v[VALUES][SLOTS];
#if STASHES
  NO_UNROLL for (int f = 0; f < INVERSES; ++f) {
    cplx own[SLOTS];
    UNROLL for (int s = 0; s < SLOTS; ++s) own[s] =
        slot_input(ARGUMENTS, f, t, s, slot_mode(ARGUMENTS, f, t, s, y, slab), y, slab);
    INVERSE(&own, tile, t, tables);
    UNROLL for (int s = 0; s < SLOTS; ++s) v[f][s] = own[s];
  }
#else
  UNROLL for (int f = 0; f < VALUES; ++f) {
    UNROLL for (int s = 0; s < SLOTS; ++s) v[f][s] = f < INVERSES ? slot_mode(ARGUMENTS, f, t, s, y, slab) : zero();
  }
  // This keeps the loads together, so that memory's latency is paid once. The mirrors then come from the cache.
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int first = 0; first < INVERSES; first += INVERSE_BATCH) {
    UNROLL for (int s = 0; s < SLOTS; ++s) {
      UNROLL for (int f = 0; f < INVERSE_BATCH; ++f) {
        v[first + f][s] = slot_input(ARGUMENTS, first + f, t, s, v[first + f][s], y, slab);
      }
    }
    INVERSE(v + first, tile, t, tables);
  }
#endif

  Totals totals = no_totals();
  STASH_UNROLL for (int s = 0; s < SLOTS; ++s) {
    if (!active || !is_held(LINE, POINT_RADIX, t, s)) continue;
    cplx values[VALUES];
    UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = v[f][s];
    visit_element(ARGUMENTS, element_in(LINE, POINT_RADIX, t, s), y, DIMENSIONS == 3 ? part + slab : 0, values,
                  &totals);
    UNROLL for (int f = 0; f < FORWARDS; ++f) v[f][s] = values[f];
  }

  barrier(CLK_GLOBAL_MEM_FENCE);  // the rows are overwritten in place
  STASH_UNROLL for (int first = 0; first < FORWARDS; first += FORWARD_BATCH) {
    cplx own[FORWARD_BATCH][SLOTS];
    UNROLL for (int n = 0; n < FORWARD_BATCH * SLOTS; ++n) own[n / SLOTS][n % SLOTS] = v[first + n / SLOTS][n % SLOTS];
    FORWARD(own, tile, t, tables);
    UNROLL for (int f = 0; f < FORWARD_BATCH; ++f) store_row(ARGUMENTS, first + f, own[f], tile, t, active, y, slab);
  }
  const index_t job = (index_t)chunk_start(part) / CHUNK * CHUNK_GROUPS + get_group_id(0);
  write_partials(partials, job, &totals, (local real*)shared, line * THREADS + t, LINES * THREADS);
}

kernel GROUP(THREADS, LINES) void x_rows(KERNEL_PARAMETERS) {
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
