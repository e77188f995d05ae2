// The CPU pass along x; the lanes are rows that are neighbours along y. In 3-D it takes a whole plane through y, x
// and y again, while the plane is in the cache.
// Given: INVERSE, FORWARD (transforms), kElements (which element INVERSE leaves at each position), ROW_PITCH, Y_FIELDS.

INLINE void transpose(lanes* v) {
#if LANES > 1
  UNROLL for (int round = 1; round < LANES; round *= 2) {
    lanes t[LANES];
    UNROLL for (int i = 0; i < LANES / 2; ++i) {
      t[i] = (lanes)(v[2 * i].even, v[2 * i + 1].even);
      t[i + LANES / 2] = (lanes)(v[2 * i].odd, v[2 * i + 1].odd);
    }
    UNROLL for (int i = 0; i < LANES; ++i) v[i] = t[i];
  }
#endif
}

INLINE void transpose_block(cplx* block) {
  lanes x[LANES], y[LANES];
  UNROLL for (int i = 0; i < LANES; ++i) {
    x[i] = block[i].x;
    y[i] = block[i].y;
  }
  transpose(x);
  transpose(y);
  UNROLL for (int i = 0; i < LANES; ++i) block[i] = make(x[i], y[i]);
}

INLINE void load_rows(PARAMETERS, global cplx* line, int field, int y, int slab) {
  for (int cell = 0; cell < BAND.layout.cells; ++cell) {
    cplx block[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) block[i] = source_x(ARGUMENTS, field, mode_at(cell, y + i, slab));
    transpose_block(block);
    UNROLL for (int i = 0; i < LANES; ++i) line[cell * LANES + i] = block[i];
  }
  for (int k = 0; 2 * k <= ROW_LENGTH; ++k) {
    cplx mode = row_mode(ARGUMENTS, field, k, k <= X_AXIS.limit, k == 0, line[k]);
    cplx mirror = row_mode(ARGUMENTS, field, ROW_LENGTH - k, ROW_LENGTH - k <= X_AXIS.limit, k == 0, line[ROW_LENGTH - k]);
    if (PAIRED) pair_modes(tables, k, false, &mode, &mirror);
    line[ROW_LENGTH - k] = swapped(PAIRED ? mirror : conjugate(mode));
    line[k] = swapped(mode);
  }
}

INLINE void store_rows(PARAMETERS, global cplx* line, int field, int y, int slab) {
  line[ROW_LENGTH] = line[0];
  for (int k = 0; 2 * k <= ROW_LENGTH && k <= X_AXIS.limit; ++k) {
    cplx mode = line[k], mirror = line[ROW_LENGTH - k];
    if (PAIRED) pair_modes(tables, k, true, &mode, &mirror);
    if (PAIRED) line[ROW_LENGTH - k] = row_output(ARGUMENTS, field, ROW_LENGTH - k, mirror);
    line[k] = row_output(ARGUMENTS, field, k, mode);
  }
  for (int cell = 0; cell < BAND.layout.cells; ++cell) {
    cplx block[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) block[i] = line[cell * LANES + i];
    transpose_block(block);
    UNROLL for (int i = 0; i < LANES; ++i) * in_rows(ARGUMENTS, field, mode_at(cell, y + i, slab)) = block[i];
  }
}

#define ROW_BLOCKS ((Y_AXIS.points + LANES - 1) / LANES)

INLINE void transform_rows(PARAMETERS, int block, int z, int slab) {
  global cplx* lines = own_scratch(scratch);
  const int y = block * LANES;
  for (int f = 0; f < INVERSES; ++f) {
    load_rows(ARGUMENTS, lines + f * ROW_PITCH, f, y, slab);
    INVERSE(lines + f * ROW_PITCH, tables);
  }
  Totals totals = no_totals();
  for (int i = 0; i < ROW_LENGTH; ++i) {
    cplx values[VALUES];
    UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = lines[f * ROW_PITCH + i];
    visit_element(ARGUMENTS, kElements[i], y, z, values, &totals);
    UNROLL for (int f = 0; f < FORWARDS; ++f) lines[f * ROW_PITCH + i] = values[f];
  }
  for (int f = 0; f < FORWARDS; ++f) {
    FORWARD(lines + f * ROW_PITCH, tables);
    store_rows(ARGUMENTS, lines + f * ROW_PITCH, f, y, slab);
  }
  write_partials(partials, z * ROW_BLOCKS + block, &totals, 0, 0, 1);
}

#if RUNS_STAGES
kernel GROUP(1, 1) void x_rows(PARAMETERS) {
  FOR_STAGES {
    transform_rows(ARGUMENTS, 0, 0, 0);
    update_row(ARGUMENTS, 0, 1);
  }
}
#elif DIMENSIONS < 3
kernel GROUP(1, 1) void x_rows(PARAMETERS) { FOR_JOBS(block, ROW_BLOCKS) transform_rows(ARGUMENTS, block, 0, 0); }
#else
kernel GROUP(1, 1) void xy_planes(PARAMETERS) {
  global cplx* line = own_scratch(scratch);
  const int slab = get_global_id(0);
  FOR_JOBS(z, Z_AXIS.points) {
    for (int cell = 0; cell < BAND.layout.cells; ++cell) {
      for (int f = 0; f < Y_FIELDS; ++f) y_inverse_column(ARGUMENTS, f, cell, z, slab);
    }
    for (int block = 0; block < ROW_BLOCKS; ++block) transform_rows(ARGUMENTS, block, z, slab);
    for (int f = 0; f < FORWARDS; ++f) {
      for (int cell = 0; cell < BAND.layout.cells; ++cell) {
        y_forward_column(ARGUMENTS, line, f, cell, z, slab);
        for (int row = 0; row < Y_AXIS.modes; ++row) {
          const int mode = mode_in_row(Y_AXIS, row);
          *in_planes(ARGUMENTS, f, mode_at(cell, mode, z)) = y_result(ARGUMENTS, line, f, mode);
        }
      }
    }
  }
}
#endif
