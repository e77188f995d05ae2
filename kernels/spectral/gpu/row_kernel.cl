// The kernel of the GPU pass along x, around transform_rows(). `selector` is the first plane or row of the chunk.
//
// Builds on: spectral/gpu/row_modes.cl
// Parameters:
//   LINES         the rows of a work-group, times TEAMS
//   LOCAL_PAIRS   the local memory for each of those, in complex numbers
//   CHUNK_GROUPS  the work-groups for a whole chunk

// The work of one group. `t` numbers the work-items that share a line, and `place` the lines.
INLINE void x_group(PARAMETERS, local pair* shared, uint number, uint t, uint place) {
  const uint group_rows = LINES / TEAMS, plane_rows = Y_AXIS.points - TWIN;
  const uint rows_here = chunk_size(selector) * (DIMENSIONS == 3 ? plane_rows : 1);
  const uint first_row = number * group_rows, line = place % group_rows;
  const bool active = rows_here % group_rows == 0 || first_row + line < rows_here;
  const uint index = active ? first_row + line : first_row;
  const RowPlace row = {t, place / group_rows, active, (SPLITS_X ? chunk_start(selector) : 0) + index % plane_rows,
                        index / plane_rows};
  Totals totals = no_totals();
  transform_rows(ARGUMENTS, (local real*)(shared + place * LOCAL_PAIRS), row, &totals);
  const index_t job = (index_t)chunk_start(selector) / CHUNK * CHUNK_GROUPS + number;
  write_partials(partials, job, &totals, (local real*)shared, place * THREADS + t, LINES * THREADS);
}

#if !RUNS_STAGES || DIMENSIONS == 1
kernel GROUP(THREADS, LINES) void x_rows(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  local pair shared[LOCAL_PAIRS * LINES];
  const uint t = get_local_id(0) % THREADS, place = get_local_id(1) % LINES;
#if RUNS_STAGES
  FOR_STAGES {
    x_group(ARGUMENTS, shared, 0, t, place);
    update_row(ARGUMENTS, t, THREADS);
  }
#else
  x_group(ARGUMENTS, shared, group_from_the_end(), t, place);
#endif
}
#endif
