// The ends of the GPU pass along x where each row has a transform of its own.
//
// Builds on: spectral/gpu/row_modes.cl

#define ROW_STORED min(BAND.cells, PAIRED ? ROW_LENGTH : X_AXIS.modes)

INLINE cplx seat_mode(PARAMETERS, int field, uint t, int seat, int y, int slab) {
  return load_row_mode(ARGUMENTS, field, row_element(t, seat), keeping(seat, false), y, slab);
}

// The input of the inverse transform, from the mode that has been loaded for this seat and its mirror.
INLINE cplx seat_input(PARAMETERS, int field, uint t, int seat, cplx mode, int y, int slab) {
  const int k = row_element(t, seat), own = keeping(seat, false), other = keeping(seat, true);
  return row_input(ARGUMENTS, field, k, own == 2 || (own == 1 && k <= X_AXIS.limit),
                   other == 2 || (other == 1 && ROW_LENGTH - k <= X_AXIS.limit), mode,
                   load_row_mode(ARGUMENTS, field, ROW_LENGTH - k, other, y, slab));
}

// If PAIRED, a stored mode needs its mirror too, which another work-item holds and passes through local memory.
INLINE void store_row(PARAMETERS, int field, const cplx* v, local real* local_line, uint t, bool active, int y,
                      int slab) {
  cplx mirrors[SEATS];
  UNROLL for (int s = 0; s < SEATS; ++s) mirrors[s] = v[s];
  UNROLL for (int turn = 0; turn < TURNS * PAIRED; ++turn) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < SEATS; ++s) {
      if (!may_hold(LINE, MODE_RADIX, s, ROW_LENGTH - ROW_STORED + 1, ROW_LENGTH)) continue;
      if (is_held(LINE, MODE_RADIX, t, s)) put_local(LINE, local_line, element_in(LINE, MODE_RADIX, t, s), turn, v[s]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < SEATS; ++s) {
      const int k = element_in(LINE, MODE_RADIX, t, s);
      if (!may_hold(LINE, MODE_RADIX, s, 0, ROW_STORED - 1)) continue;
      if (k > 0 && k < ROW_STORED) get_local(LINE, local_line, ROW_LENGTH - k, turn, &mirrors[s]);
    }
  }
  UNROLL for (int s = 0; s < SEATS; ++s) {
    const int k = element_in(LINE, MODE_RADIX, t, s);
    if (!may_hold(LINE, MODE_RADIX, s, 0, ROW_STORED - 1)) continue;
    if (!active || !is_held(LINE, MODE_RADIX, t, s) || k >= ROW_STORED) continue;
    *forward_result(ARGUMENTS, field, mode_at(k, y, slab)) = row_output(ARGUMENTS, field, k, v[s], mirrors[s]);
    if (X_AXIS.limit == ROW_LENGTH && k == 0) {
      *forward_result(ARGUMENTS, field, mode_at(ROW_LENGTH, y, slab)) =
          row_output(ARGUMENTS, field, ROW_LENGTH, v[s], v[s]);
    }
  }
}
