// CPU transforms along y or z; the lanes are columns that are neighbours along x.
// Given: what fused_column.cl needs, FIELDS (inverse transforms), TRANSFORM, POSITIONS (where it leaves each result),
// COLUMNS_PER_JOB, HAS_KERNEL, NEXT_FIELDS.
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

#if HAS_KERNEL
#define OUTER_ROWS (ALONG == 2 ? Y_AXIS.modes : 1)
#define COLUMNS (BAND.layout.cells * OUTER_ROWS)

// The passes along the last axis. The bits of `part` ask for the forward pass with the update (1), the inverse pass (2)
// and the next round's inverse pass (4). Together they find a column still in the cache.
kernel GROUP(1, 1) void last_columns(PARAMETERS) {
  global cplx* lines = own_scratch(scratch);
  FOR_JOBS(job, (COLUMNS + COLUMNS_PER_JOB - 1) / COLUMNS_PER_JOB) {
    for (int column = job * COLUMNS_PER_JOB; column < min((job + 1) * COLUMNS_PER_JOB, COLUMNS); ++column) {
      const int cell = column / OUTER_ROWS, outer = mode_in_row(Y_AXIS, column % OUTER_ROWS);
      if (FORWARDS > 0 && part & 1) {
        for (int f = 0; f < FORWARDS; ++f) NAME(forward_column)(ARGUMENTS, lines + f * PITCH, f, cell, outer, 0);
        for (int row = 0; row < AXIS.modes; ++row) {
          const int mode = mode_in_row(AXIS, row);
          cplx values[VALUES];
          UNROLL for (int f = 0; f < FORWARDS; ++f) values[f] = NAME(result)(ARGUMENTS, lines + f * PITCH, f, mode);
          update(ARGUMENTS, NAME(mode)(cell, mode, outer), values, 0);
        }
      }
      for (int f = 0; f < FIELDS && part & 2; ++f) NAME(inverse_column)(ARGUMENTS, f, cell, outer, 0);
#if NEXT_FIELDS > 0
      for (int f = 0; f < NEXT_FIELDS && part & 4; ++f) next_inverse_column(ARGUMENTS, f, cell, outer, 0);
#endif
    }
  }
}
#endif
#undef PITCH
#undef AXIS
