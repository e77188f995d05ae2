// Recurrences along a Chebyshev axis; see spectral/columns/column_program.hpp. A work-item takes one column of cells
// through the sweeps of one part. The generated read_mode() and work_at_mode() say what a sweep does at each mode.
//
// Builds on: spectral/round.cl
// Parameters:
//   WALKS(walk)   statements that call the macro `walk` with the number and the way of each sweep of `part`
//   VARIABLES     how many a part carries from mode to mode; the first is the mode's number
//   READS         the most cells that a sweep loads at a mode
//   COLUMN_COUNT  the columns that this rank has room for
//   COLUMN_GROUP  the work-items in a group

#define AHEAD 4  // the modes whose loads start together
#define WAY_DOWN 0
#define WAY_ONLY_FIRST 2

INLINE Mode in_column(Mode first, int n) {
  return DIMENSIONS == 1   ? mode_at(n, 0, 0)
         : DIMENSIONS == 2 ? mode_at(first.cell, n, 0)
                           : mode_at(first.cell, first.y, n);
}

INLINE void walk_column(PARAMETERS, int sweep, int way, Mode first, lanes* variables) {
  const int count = way == WAY_ONLY_FIRST ? 1 : LAST_AXIS.modes;
  NO_UNROLL for (int start = 0; start < count; start += AHEAD) {
    cplx old[AHEAD][READS];
    UNROLL for (int i = 0; i < AHEAD; ++i) {
      const int place = min(start + i, count - 1);
      read_mode(ARGUMENTS, sweep, in_column(first, way == WAY_DOWN ? count - 1 - place : place), old[i]);
    }
    UNROLL for (int i = 0; i < AHEAD; ++i) {
      const int n = way == WAY_DOWN ? count - 1 - start - i : start + i;
      if (i >= count || (i >= count % AHEAD && count % AHEAD > 0 && start + i >= count)) break;
      variables[0] = (lanes)(real)n;
      work_at_mode(ARGUMENTS, sweep, in_column(first, n), old[i], variables);
    }
  }
}

#define WALK(sweep, way) walk_column(ARGUMENTS, sweep, way, first, variables)

kernel GROUP(COLUMN_GROUP, 1) void walk_columns(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  const uint groups = (COLUMN_COUNT + COLUMN_GROUP - 1) / COLUMN_GROUP, cells = STATE.layout.cells;
  const uint part = get_group_id(0) / groups, column = get_group_id(0) % groups * COLUMN_GROUP + get_local_id(0);
  const Mode first = mode_at(cell_in_own(rank, column % cells), mode_in_own_row(Y_AXIS, rank, column / cells), 0);
  if (column >= COLUMN_COUNT || first.cell * LANES > X_AXIS.limit || is_unused(STATE, first)) return;
  lanes variables[VARIABLES];
  UNROLL for (int v = 0; v < VARIABLES; ++v) variables[v] = (lanes)0;
  WALKS(WALK)
}
