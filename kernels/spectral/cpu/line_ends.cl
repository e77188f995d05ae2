// A 1-D problem has no other rows to fill the lanes, so its row is a table of LINE_CELLS cells: one transform runs down
// the cells, and after a twiddle and a transposition another runs across the lanes. These are the ends of the first,
// for spectral/cpu/columns.cl. Given: NAME(), ROW_PITCH, and the places in the tables of three lists with a value for each lane:
// LANE_ROOTS (ROW_ROOTS by cells), LANE_TWIDDLES, LANE_PHASES (the phases between walls).
#define AXIS ((Axis){LINE_CELLS, LINE_CELLS, LINE_CELLS / 2, LINE_CELLS, 0, 0})

INLINE cplx from_lane_table(global const pair* tables, int start, int cell) {
  global const real* first = (global const real*)(tables + start + cell * LANES);
  return make(PASTE(vload, LANES)(0, first), PASTE(vload, LANES)(1, first));
}

INLINE global cplx* line_modes(global cplx* scratch) { return scratch + ROW_PITCH; }
INLINE global cplx* NAME(point)(PARAMETERS, int field, int cell, int point, int outer, int slab) {
  return scratch + (2 + field) * ROW_PITCH + point;
}

INLINE lanes reversed_across(lanes upper, lanes lower) {
  const Lanes from[2] = {{upper}, {lower}};
  Lanes result = {upper};
  UNROLL for (int i = 1; i < LANES; ++i) result.each[i] = from[1].each[LANES - i];
  return result.all;
}

// pair_modes() for a cell of `modes`.
INLINE cplx pair_cell(global const pair* tables, global const cplx* modes, int cell, bool forward) {
  const cplx upper = modes[LINE_CELLS - cell], lower = modes[max(LINE_CELLS - cell - 1, 0)];
  return pair_modes(from_lane_table(tables, LANE_ROOTS, cell), forward, modes[cell],
                    make(reversed_across(upper.x, lower.x), reversed_across(upper.y, lower.y)));
}

INLINE cplx NAME(inverse_input)(PARAMETERS, int field, int cell, int slot, int outer) {
  return swapped(pair_cell(tables, line_modes(scratch), slot, false));
}
INLINE cplx NAME(forward_input)(PARAMETERS, int field, int cell, int point, int outer, int slab) {
  return product(*NAME(point)(ARGUMENTS, field, 0, point, 0, 0), from_lane_table(tables, LANE_TWIDDLES, point));
}
INLINE cplx NAME(forward_output)(PARAMETERS, int field, int mode, cplx value) { return value; }
