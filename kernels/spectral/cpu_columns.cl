// CPU transforms along y or z; the lanes are columns that are neighbours along x.
// Given: what fused_column.cl needs, FIELDS (inverse transforms), TRANSFORM, POSITIONS (where it leaves each result),
// COLUMNS_PER_JOB.
#define PITCH (AXIS.length + 1)

INLINE void NAME(inverse_column)(PARAMETERS, int field, int cell, int outer, int slab) {
  global cplx* line = own_scratch(scratch);
  const int negative = max(AXIS.length - AXIS.limit, AXIS.limit + 1);
  for (int i = 0; i <= AXIS.limit; ++i) line[i] = NAME(inverse_input)(ARGUMENTS, field, cell, i, outer);
  for (int i = AXIS.limit + 1; i < negative; ++i) line[i] = zero();
  for (int i = negative; i < AXIS.length; ++i) line[i] = NAME(inverse_input)(ARGUMENTS, field, cell, i, outer);
  TRANSFORM(line, tables);
  for (int i = 0; i < AXIS.points; ++i)
    *NAME(point)(ARGUMENTS, field, cell, i, outer, slab) = swapped(line[POSITIONS[i]]);
}

INLINE void NAME(forward_column)(PARAMETERS, global cplx* line, int field, int cell, int outer, int slab) {
  for (int i = 0; i < AXIS.length; ++i) line[i] = NAME(forward_input)(ARGUMENTS, field, cell, i, outer, slab);
  TRANSFORM(line, tables);
}

INLINE cplx NAME(result)(PARAMETERS, global const cplx* line, int field, int mode) {
  return NAME(forward_output)(ARGUMENTS, field, mode, line[POSITIONS[slot_of(AXIS, mode)]]);
}

#if ALONG == DIMENSIONS - 1
#define OUTER_ROWS (ALONG == 2 ? Y_AXIS.modes : 1)
#define COLUMNS (BAND.layout.cells * OUTER_ROWS)
#define FOR_COLUMNS(column)                                        \
  FOR_JOBS(job, (COLUMNS + COLUMNS_PER_JOB - 1) / COLUMNS_PER_JOB) \
  for (int column = job * COLUMNS_PER_JOB; column < min((job + 1) * COLUMNS_PER_JOB, COLUMNS); ++column)

#if FIELDS > 0
kernel GROUP(1, 1) void inverse_columns(PARAMETERS) {
  FOR_COLUMNS(column) {
    const int cell = column / OUTER_ROWS, outer = mode_in_row(Y_AXIS, column % OUTER_ROWS);
    for (int f = 0; f < FIELDS; ++f) NAME(inverse_column)(ARGUMENTS, f, cell, outer, 0);
  }
}
#endif

#if FORWARDS > 0
kernel GROUP(1, 1) void forward_columns(PARAMETERS) {
  global cplx* lines = own_scratch(scratch);
  FOR_COLUMNS(column) {
    const int cell = column / OUTER_ROWS, outer = mode_in_row(Y_AXIS, column % OUTER_ROWS);
    for (int f = 0; f < FORWARDS; ++f) NAME(forward_column)(ARGUMENTS, lines + f * PITCH, f, cell, outer, 0);
    for (int row = 0; row < AXIS.modes; ++row) {
      const int mode = mode_in_row(AXIS, row);
      cplx values[FORWARDS];
      UNROLL for (int f = 0; f < FORWARDS; ++f) values[f] = NAME(result)(ARGUMENTS, lines + f * PITCH, f, mode);
      update(ARGUMENTS, NAME(mode)(cell, mode, outer), values, 0);
    }
  }
}
#endif
#endif
#undef PITCH
#undef AXIS
