// A 1-D problem has no other rows to fill the lanes with. So its row is treated as a table of LINE_CELLS cells by LANES
// lanes (the four-step FFT): one transform runs down the cells, and after a twiddle factor and a transposition another
// runs across the lanes. This file has the ends of the first, for spectral/cpu/columns.cl.
//
// Builds on: spectral/fused/row.cl
// Parameters:
//   NAME(suffix)   makes the names of those functions
//   ROW_PITCH      the cells from one line in scratch to the next
//   LANE_ROOTS     where exp(-2πi k / X_AXIS.length) starts in `tables`, for k = cell * LANES + lane
//   LANE_TWIDDLES  where exp(-2πi cell * lane / ROW_LENGTH) starts

// The axis down the cells.
#define CELL_AXIS ((Axis){LINE_CELLS, LINE_CELLS, LINE_CELLS / 2, LINE_CELLS, 0, 0, 0})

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

// pair_modes() for a cell of `modes`. The mirrors of its modes lie in two other cells, in reverse order.
INLINE cplx pair_cell(global const pair* tables, global const cplx* modes, int cell, bool forward) {
  const cplx upper = modes[LINE_CELLS - cell], lower = modes[max(LINE_CELLS - cell - 1, 0)];
  return pair_modes(from_lane_table(tables, LANE_ROOTS, cell), forward, modes[cell],
                    make(reversed_across(upper.x, lower.x), reversed_across(upper.y, lower.y)));
}

INLINE bool NAME(is_odd)(int field) { return false; }

INLINE cplx NAME(inverse_input)(PARAMETERS, int field, int cell, int slot, int outer) {
  return swapped(pair_cell(tables, line_modes(scratch), slot, false));
}
INLINE cplx NAME(forward_input)(PARAMETERS, int field, int cell, int point, int outer, int slab) {
  return product(*NAME(point)(ARGUMENTS, field, 0, point, 0, 0), from_lane_table(tables, LANE_TWIDDLES, point));
}
INLINE cplx NAME(forward_output)(PARAMETERS, int field, int mode, cplx value) { return value; }
