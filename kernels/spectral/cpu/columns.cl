// CPU transforms along y or z; the lanes are columns that are neighbours along x. The first stage reads straight from
// the source and the last writes straight to the target, since a pass over the line costs as much as its arithmetic.
// Given: what spectral/fused/column.cl needs, FIELDS (inverse transforms), the macros of a transform (FIRST_RADIX, FIRST_LEVEL,
// MIDDLE_LEVELS, LAST_RADIX, LAST_FETCHES, POSITIONS), COLUMNS_PER_JOB, HAS_KERNEL, NEXT_FIELDS.
#define FIRST_SPAN (AXIS.length / FIRST_RADIX)
#define LAST_SPAN (AXIS.length / LAST_RADIX)

// Gives the results j, j + LAST_SPAN, and so on.
INLINE void NAME(last_butterfly)(cplx* v, global const cplx* line, int j, Ahead* ahead) {
  UNROLL for (int r = 0; r < LAST_RADIX; ++r) v[r] = line[spaced(AXIS.length, POSITIONS[j]) + r];
  fetch_ahead(ahead, LAST_FETCHES);
  PASTE(dft, LAST_RADIX)(v);
}

INLINE void NAME(inverse_column)(PARAMETERS, int field, int cell, int outer, int slab, Ahead ahead) {
  global cplx* line = own_scratch(scratch);
  NO_UNROLL for (int k = 0; k < FIRST_SPAN; ++k) {
    cplx v[FIRST_RADIX];
    UNROLL for (int f = 0; f < FIELDS; ++f) {
      if (f != min(field, FIELDS - 1)) continue;
      UNROLL for (int r = 0; r < FIRST_RADIX; ++r) v[r] =
          NAME(inverse_input)(ARGUMENTS, f, cell, k + r * FIRST_SPAN, outer);
    }
    FIRST_LEVEL(v, line + spaced(AXIS.length, k), k, tables, &ahead);
  }
  MIDDLE_LEVELS(line, tables, &ahead);
  NO_UNROLL for (int j = 0; j < LAST_SPAN; ++j) {
    cplx v[LAST_RADIX];
    NAME(last_butterfly)(v, line, j, &ahead);
    UNROLL for (int r = 0; r < LAST_RADIX; ++r) {
      const int point = j + r * LAST_SPAN;
      if (!is_beyond(AXIS, point)) *NAME(point)(ARGUMENTS, field, cell, point, outer, slab) = swapped(v[r]);
    }
  }
}

// Along the last axis it writes the stored modes to `results`, in their order.
INLINE void NAME(forward_column)(PARAMETERS, global cplx* results, int field, int cell, int outer, int slab,
                                 Ahead ahead) {
  global cplx* line = own_scratch(scratch);
  NO_UNROLL for (int k = 0; k < FIRST_SPAN; ++k) {
    cplx v[FIRST_RADIX];
    UNROLL for (int r = 0; r < FIRST_RADIX; ++r) v[r] =
        NAME(forward_input)(ARGUMENTS, field, cell, k + r * FIRST_SPAN, outer, slab);
    FIRST_LEVEL(v, line + spaced(AXIS.length, k), k, tables, &ahead);
  }
  MIDDLE_LEVELS(line, tables, &ahead);
  NO_UNROLL for (int j = 0; j < LAST_SPAN; ++j) {
    cplx v[LAST_RADIX];
    NAME(last_butterfly)(v, line, j, &ahead);
    UNROLL for (int r = 0; r < LAST_RADIX; ++r) {
      const int mode = mode_in_slot(AXIS, j + r * LAST_SPAN);
      if (!is_stored(AXIS, mode)) continue;
      global cplx* target = ALONG == DIMENSIONS - 1 ? results + row_of(AXIS, mode)
                                                    : in_planes(ARGUMENTS, field, mode_at(cell, mode, outer));
      *target = NAME(forward_output)(ARGUMENTS, field, mode, v[r]);
    }
  }
}

#if HAS_KERNEL
#define OUTER_ROWS (ALONG == 2 ? BAND.layout.rows : 1)
#define COLUMNS (BAND.layout.cells * OUTER_ROWS)

// The points of one field, in this column or `further` on. A forward transform fetches those that the next column will
// read, and an inverse one those that it is about to write.
INLINE Ahead points_ahead(PARAMETERS, int field, int cell, int outer, int further, bool wanted) {
  global const cplx* first =
      NAME(point)(ARGUMENTS, field, cell, 0, outer, 0) + further * (ALONG == 2 ? 1 : ROWS_LAYOUT.tile_stride);
  return ALONG == 2 ? ahead_of(first, 1, wanted ? PLANES_LAYOUT.z_stride : 0) : across_blocks(first, wanted);
}

// The passes along the last axis. The bits of `part` ask for the forward pass with the update (1), the inverse pass (2)
// and the next round's inverse pass (4). Together they find a column still in the cache.
kernel GROUP(1, 1) void last_columns(KERNEL_PARAMETERS) {
  FOR_JOBS(job, (COLUMNS + COLUMNS_PER_JOB - 1) / COLUMNS_PER_JOB) {
    for (int column = job * COLUMNS_PER_JOB; column < min((job + 1) * COLUMNS_PER_JOB, COLUMNS); ++column) {
      const int cell = cell_in_own(rank, column / OUTER_ROWS),
                outer = mode_in_own_row(Y_AXIS, rank, column % OUTER_ROWS);
      if (is_unused(BAND, mode_at(cell, outer, 0))) continue;
      if (FORWARDS > 0 && part & 1) {
        NO_UNROLL for (int f = 0; f < FORWARDS; ++f) {
          NAME(forward_column)
          (ARGUMENTS, results_of(scratch, f), f, cell, outer, 0, points_ahead(ARGUMENTS, f, cell, outer, 1, true));
        }
        NO_UNROLL for (int row = 0; row < AXIS.modes && (REPEATS || !HANDS_OVER); ++row)
            update_results(ARGUMENTS, NAME(mode)(cell, mode_in_row(AXIS, row), outer));
      }
      NO_UNROLL for (int row = 0; row < AXIS.modes && REPEATS && part == 2; ++row)
          take_input(ARGUMENTS, NAME(mode)(cell, mode_in_row(AXIS, row), outer));
      NO_UNROLL for (int f = 0; f < FIELDS && part & 2; ++f) {
        NAME(inverse_column)
        (ARGUMENTS, f, cell, outer, 0, points_ahead(ARGUMENTS, f, cell, outer, 0, f >= FORWARDS || part == 2));
      }
#if NEXT_FIELDS > 0
      NO_UNROLL for (int f = 0; f < NEXT_FIELDS && part & 4; ++f) {
        next_inverse_column(ARGUMENTS, f, cell, outer, 0, points_ahead(ARGUMENTS, f, cell, outer, 0, f >= FORWARDS));
      }
#endif
    }
  }
}
#endif
#undef FIRST_SPAN
#undef LAST_SPAN
#undef AXIS
