// The CPU pass of a 1-D problem; see spectral/cpu/line_ends.cl. A block is LANES cells from cell j on. After its
// transform across the lanes, its vector m holds the elements from j + m * LINE_CELLS on.
//
// Builds on: spectral/cpu/line_ends.cl
// Parameters:
//   LANE_PHASES   between walls, where the phase of each mode starts in `tables`, laid out like LANE_ROOTS
//   POINT_UNROLL  UNROLL or NO_UNROLL, for the loop around the pointwise terms

INLINE void load_line(PARAMETERS, int field) {
  global cplx* modes = line_modes(scratch);
  NO_UNROLL for (int cell = 0; cell < BAND.cells; ++cell) {
    const Mode m = mode_at(cell, 0, 0);
    cplx value = without_padding(BAND, m, source_x(ARGUMENTS, field, m));
    if (X_AXIS.walls) value = product(value, conjugate(from_lane_table(tables, LANE_PHASES, cell)));
    modes[cell] = value;
  }
  for (int cell = BAND.cells; cell <= LINE_CELLS; ++cell) modes[cell] = zero();
  // Mode 0 and the Nyquist mode of a real row are real.
  modes[0].y = choose(IOTA, modes[0].y, (lanes)0);
  modes[LINE_CELLS].y = (lanes)0;
  x_inverse_column(ARGUMENTS, field, 0, 0, 0, ahead_of(modes, 1, 0));
}

INLINE void store_line(PARAMETERS, int field) {
  global cplx* modes = line_modes(scratch);
  x_forward_column(ARGUMENTS, modes, field, 0, 0, 0, ahead_of(modes, 1, 0));
  modes[LINE_CELLS] = modes[0];
  NO_UNROLL for (int cell = 0; cell < BAND.cells; ++cell) {
    const Mode m = mode_at(cell, 0, 0);
    cplx value = pair_cell(tables, modes, cell, true);
    if (X_AXIS.walls) {
      const lanes is_there = x_modes(m) - (lanes)(kForwardOdd[field] & 1 ? 0 : ROW_LENGTH);
      value = product(value, from_lane_table(tables, LANE_PHASES, cell));
      value = make(choose(is_there, value.x, (lanes)0), choose(is_there, value.y, (lanes)0));
    }
    *forward_result(ARGUMENTS, field, m) = value;
  }
}

INLINE void visit_block(PARAMETERS, int first, Totals* totals) {
  cplx v[VALUES][LANES];
  NO_UNROLL for (int f = 0; f < INVERSES; ++f) {
    cplx block[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) {
      const int cell = LINE_CELLS % LANES == 0 ? first + i : min(first + i, LINE_CELLS - 1);
      block[i] = product(swapped(*x_point(ARGUMENTS, f, 0, cell, 0, 0)), from_lane_table(tables, LANE_TWIDDLES, cell));
    }
    transpose_block(block);
    PASTE(dft, LANES)(block);
    UNROLL for (int i = 0; i < LANES; ++i) v[f][i] = block[i];
  }
  POINT_UNROLL for (int i = 0; i < LANES; ++i) {
    cplx values[VALUES];
    UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = v[f][i];
    visit_element(ARGUMENTS, 0, first + i * LINE_CELLS, 0, 0, values, totals);
    UNROLL for (int f = 0; f < FORWARDS; ++f) v[f][i] = values[f];
  }
  NO_UNROLL for (int f = 0; f < FORWARDS; ++f) {
    cplx block[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) block[i] = v[f][i];
    PASTE(dft, LANES)(block);
    transpose_block(block);
    UNROLL for (int i = 0; i < LANES; ++i) * x_point(ARGUMENTS, f, 0, first + i, 0, 0) = block[i];
  }
}

INLINE void transform_rows(PARAMETERS, int block, int z, int slab) {
  NO_UNROLL for (int f = 0; f < INVERSES; ++f) load_line(ARGUMENTS, f);
  Totals totals = no_totals();
  NO_UNROLL for (int first = 0; first < LINE_CELLS; first += LANES) visit_block(ARGUMENTS, first, &totals);
  NO_UNROLL for (int f = 0; f < FORWARDS; ++f) store_line(ARGUMENTS, f);
  write_partials(partials, 0, &totals, 0, 0, 1);
}
