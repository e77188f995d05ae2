// CPU transforms along y or z; the lanes are columns that are neighbours along x. The functions for their ends come
// from spectral/fused/column.cl or, in 1-D, from spectral/cpu/line_ends.cl.
//
// Builds on: line/cpu/hooks.cl spectral/cpu/results.cl
// Parameters:
//   ALONG            1 for y, 2 for z; 0 in 1-D
//   AXIS             that `Axis`
//   FIELDS           the number that the inverse pass carries
//   HAS_KERNEL       whether to define the kernel of the passes along the last axis
// Optional, all or none:
//   COLUMNS_PER_JOB  how many columns a core of that kernel takes at a time
//   NEXT_FIELDS      the number of fields in the next round's inverse pass, if the kernel goes on with that

// Between walls, the even places of the mirrored line hold each point once. A transform of half the length serves
// those.
#define HALVES (ALONG > 0 && AXIS.walls)

INLINE cplx NAME(folded_input)(PARAMETERS, int field, int cell, int slot, int outer) {
  const cplx value = NAME(inverse_input)(ARGUMENTS, field, cell, slot, outer);
  return HALVES ? plus(value, NAME(inverse_input)(ARGUMENTS, field, cell, slot + AXIS.points, outer)) : value;
}

// The loop makes the field's number a constant, so the choice between the fields' formulas is made once a butterfly.
#define LOAD_MODES(v, first, stride, count)                                                                          \
  UNROLL for (int f = 0; f < FIELDS; ++f) {                                                                          \
    if (f != min(field, FIELDS - 1)) continue;                                                                       \
    UNROLL for (int r = 0; r < count; ++r) v[r] = NAME(folded_input)(ARGUMENTS, f, cell, first + r * stride, outer); \
  }
#define STORE_POINT(index, value)                                   \
  const int point = (HALVES ? 2 : 1) * (index);                     \
  if (!HALVES && is_beyond(AXIS, point)) continue;                  \
  const bool turns = is_beyond(AXIS, point) && NAME(is_odd)(field); \
  *NAME(point)(ARGUMENTS, field, cell, folded(AXIS, point), outer, slab) = swapped(turns ? negated(value) : value);

INLINE void NAME(inverse_column)(PARAMETERS, int field, int cell, int outer, int slab, Ahead ahead) {
  global cplx* line = own_scratch(scratch);
  TRANSFORM_LINE(line, tables, &ahead, LOAD_MODES, STORE_POINT)
}

#define LOAD_POINTS(v, first, stride, count)    \
  UNROLL for (int r = 0; r < count; ++r) v[r] = \
      NAME(forward_input)(ARGUMENTS, field, cell, (HALVES ? 2 : 1) * (first + r * stride), outer, slab);
#define RESULT(mode) \
  (ALONG == DIMENSIONS - 1 ? results + row_of(AXIS, mode) : in_planes(ARGUMENTS, field, mode_at(cell, mode, outer)))
#define STORE_MODE(index, value)              \
  const int mode = mode_in_slot(AXIS, index); \
  if (HALVES) halves[index] = value;          \
  if (!HALVES && is_stored(AXIS, mode)) *RESULT(mode) = NAME(forward_output)(ARGUMENTS, field, mode, value);

// Along the last axis it writes the stored modes to `results`, in their order.
INLINE void NAME(forward_column)(PARAMETERS, global cplx* results, int field, int cell, int outer, int slab,
                                 Ahead ahead) {
  global cplx* line = own_scratch(scratch);
  global cplx* halves = line + spaced(LENGTH, LENGTH);
  TRANSFORM_LINE(line, tables, &ahead, LOAD_POINTS, STORE_MODE)
  // The odd places are the mirror image of the even ones, so their part of a mode comes from the opposite mode.
  NO_UNROLL for (int mode = 0; HALVES && mode < AXIS.modes; ++mode) {
    const cplx even = NAME(forward_output)(ARGUMENTS, field, mode, halves[mode == LENGTH ? 0 : mode]);
    const cplx odd =
        conjugate(NAME(forward_output)(ARGUMENTS, field, mode, conjugate(halves[mode == 0 ? 0 : LENGTH - mode])));
    *RESULT(mode) = kForwardOdd[field] >> ALONG & 1 ? minus(even, odd) : plus(even, odd);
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

// The passes along the last axis. The bits of `selector` ask for the forward pass with the update (1), the inverse pass
// (2) and the next round's inverse pass (4). Together they find a column still in the cache.
INLINE void along_last_axis(PARAMETERS) {
  FOR_JOBS(job, (COLUMNS + COLUMNS_PER_JOB - 1) / COLUMNS_PER_JOB) {
    for (int column = job * COLUMNS_PER_JOB; column < min((job + 1) * COLUMNS_PER_JOB, COLUMNS); ++column) {
      const int cell = cell_in_own(rank, column / OUTER_ROWS),
                outer = mode_in_own_row(Y_AXIS, rank, column % OUTER_ROWS);
      if (is_unused(BAND, mode_at(cell, outer, 0)) || (ALONG == 2 && !is_in_sphere(BAND, cell * LANES, outer, 0)))
        continue;
      if (FORWARDS > 0 && selector & 1) {
        NO_UNROLL for (int f = 0; f < FORWARDS; ++f) {
          NAME(forward_column)(ARGUMENTS, results_of(scratch, f), f, cell, outer, 0,
                               points_ahead(ARGUMENTS, f, cell, outer, 1, true));
        }
        NO_UNROLL for (int row = 0; row < AXIS.modes && (REPEATS || !HANDS_OVER); ++row)
            update_results(ARGUMENTS, NAME(mode)(cell, mode_in_row(AXIS, row), outer));
      }
      NO_UNROLL for (int row = 0; row < AXIS.modes && REPEATS && selector == 2; ++row)
          take_input(ARGUMENTS, NAME(mode)(cell, mode_in_row(AXIS, row), outer));
      NO_UNROLL for (int f = 0; f < FIELDS && selector & 2; ++f) {
        NAME(inverse_column)(ARGUMENTS, f, cell, outer, 0,
                             points_ahead(ARGUMENTS, f, cell, outer, 0, f >= FORWARDS || selector == 2));
      }
#if NEXT_FIELDS > 0
      NO_UNROLL for (int f = 0; f < NEXT_FIELDS && selector & 4; ++f) {
        next_inverse_column(ARGUMENTS, f, cell, outer, 0, points_ahead(ARGUMENTS, f, cell, outer, 0, f >= FORWARDS));
      }
#endif
    }
  }
}

#if !RUNS_STAGES
kernel GROUP(1, 1) void last_columns(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  along_last_axis(ARGUMENTS);
}
#endif
#endif
