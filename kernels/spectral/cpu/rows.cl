// The CPU pass along x; the lanes are rows that are neighbours along y. The last level of the inverse transform, the
// pointwise terms and the first level of the forward transform run together, on values in registers.
//
// Builds on: spectral/fused/row.cl
// Parameters:
//   FIRST_RADIX                          the radix of the first level of the inverse transform
//   FIRST_LEVEL                          the function that does one butterfly of that level
//   MIDDLE_LEVELS(line, tables, ahead)   statements that run the levels between the first and the last
//   LAST_RADIX                           the radix of the last level
//   FORWARD_LEVELS(line, tables, ahead)  statements that run all levels of the forward transform but its first
//   kElements                            a list of the element at each place in the line, between the two transforms
//   ROW_PITCH                            the cells from one line in scratch to the next
//   Y_FIELDS                             the number of fields that the inverse pass along y carries
//   READ_ARRAYS(y, z)                    the calls of move_rows() for the arrays that the round reads
//   WRITE_ARRAYS(y, z)                   the same for those that it writes
//   POINT_UNROLL                         UNROLL or NO_UNROLL, for the loop around the pointwise terms

// All of the inverse transform but its last level.
INLINE void load_rows(PARAMETERS, global cplx* line, int field, int y, int slab) {
  global cplx* modes = own_scratch(scratch);
  NO_UNROLL for (int cell = 0; cell < BAND.cells; ++cell) {
    cplx block[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) block[i] = source_x(ARGUMENTS, field, mode_at(cell, y + i, slab));
    transpose_block(block);
    UNROLL for (int i = 0; i < LANES; ++i) modes[cell * LANES + i] = block[i];
  }
  const bool is_last = field + 1 >= Y_FIELDS;
  Ahead ahead = ahead_of(in_rows(ARGUMENTS, is_last ? 0 : field + 1, mode_at(0, is_last ? y + LANES : y, slab)), LANES,
                         ROWS_LAYOUT.tile_stride);
  NO_UNROLL for (int j = 0; j < ROW_LENGTH / FIRST_RADIX; ++j) {
    cplx v[FIRST_RADIX];
    UNROLL for (int r = 0; r < FIRST_RADIX; ++r) {
      const int k = j + r * (ROW_LENGTH / FIRST_RADIX), mirror = ROW_LENGTH - k;
      v[r] = row_input(ARGUMENTS, field, k, k <= X_AXIS.limit, mirror <= X_AXIS.limit, modes[k], modes[mirror]);
    }
    FIRST_LEVEL(v, line + spaced(ROW_LENGTH, j), j, tables, &ahead);
  }
  MIDDLE_LEVELS(line, tables, &ahead);
}

// All of the forward transform but its first level.
INLINE void store_rows(PARAMETERS, global cplx* line, int field, int y, int slab) {
  FORWARD_LEVELS(line, tables, 0);
  line[spaced(ROW_LENGTH, ROW_LENGTH)] = line[0];
  NO_UNROLL for (int cell = 0; cell < BAND.cells; ++cell) {
    cplx block[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) {
      const int k = BAND.cells * LANES > ROW_LENGTH ? min(cell * LANES + i, ROW_LENGTH) : cell * LANES + i;
      block[i] = row_output(ARGUMENTS, field, k, line[spaced(ROW_LENGTH, k)], line[spaced(ROW_LENGTH, ROW_LENGTH - k)]);
    }
    transpose_block(block);
    UNROLL for (int i = 0; i < LANES; ++i) * forward_result(ARGUMENTS, field, mode_at(cell, y + i, slab)) = block[i];
  }
}

#define ROW_BLOCKS ((Y_AXIS.points + LANES - 1) / LANES)

INLINE void transform_rows(PARAMETERS, int block, int z, int slab) {
  global cplx* lines = own_scratch(scratch) + ROW_PITCH;
  const int y = block * LANES;
  NO_UNROLL for (int f = 0; f < INVERSES; ++f) load_rows(ARGUMENTS, lines + f * ROW_PITCH, f, y, slab);
  READ_ARRAYS(y, z);
  Totals totals = no_totals();
  NO_UNROLL for (int first = 0; first < ROW_LENGTH; first += LAST_RADIX) {
    global cplx* legs = lines + spaced(ROW_LENGTH, first);
    cplx v[VALUES][LAST_RADIX];
    UNROLL for (int f = 0; f < INVERSES; ++f) {
      UNROLL for (int r = 0; r < LAST_RADIX; ++r) v[f][r] = legs[f * ROW_PITCH + r];
      PASTE(dft, LAST_RADIX)(v[f]);
    }
    POINT_UNROLL for (int r = 0; r < LAST_RADIX; ++r) {
      cplx values[VALUES];
      UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = v[f][r];
      visit_element(ARGUMENTS, 0, kElements[first + r], y, z, values, &totals);
      UNROLL for (int f = 0; f < FORWARDS; ++f) v[f][r] = values[f];
    }
    UNROLL for (int f = 0; f < FORWARDS; ++f) {
      PASTE(dft, LAST_RADIX)(v[f]);
      UNROLL for (int r = 0; r < LAST_RADIX; ++r) legs[f * ROW_PITCH + r] = v[f][r];
    }
  }
  WRITE_ARRAYS(y, z);
  NO_UNROLL for (int f = 0; f < FORWARDS; ++f) store_rows(ARGUMENTS, lines + f * ROW_PITCH, f, y, slab);
  write_partials(partials, z * ROW_BLOCKS + block, &totals, 0, 0, 1);
}
