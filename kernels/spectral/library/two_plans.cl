// The library engine with two FFT plans. One runs along the last axis, on columns of kept modes. The ranks exchange
// those, and the other plan runs on each whole plane (or row, in 2-D) of a rank's slab. A spectrum is [last axis][own
// row][own cell], and `selector` is the field.
//
// A single rank also goes this way if a field exceeds a buffer, since each plan can then take a batch of columns or
// planes. A spectrum is then [batch][last axis][column].
//
// Builds on: spectral/library/points.cl
// Optional, all or none:
//   IN_PIECES       given if a field is too large for one buffer
//   BATCH_COLUMNS   the columns in a batch
//   BATCH_STRIDE    the cells from one batch to the next
//   SPECTRA_STRIDE  the cells from one field to the next in `all_spectra`

#ifdef IN_PIECES
#define HAS_PLANES (DIMENSIONS == 3)
#else
#define HAS_PLANES SPLITS_Y
#endif
#define COLUMNS ((index_t)BAND.layout.cells * (HAS_PLANES ? BAND.layout.rows : 1))
#define PLANE_LINES (HAS_PLANES ? Y_AXIS.length : 1)

#ifdef IN_PIECES
INLINE global cplx* in_columns(PARAMETERS, int field, index_t position, Mode m) {
  const index_t column = (HAS_PLANES ? own_row(Y_AXIS, m.y) * BAND.layout.cells : 0) + own_cell(m.cell);
  const index_t batch = field * SPECTRA_STRIDE + column / BATCH_COLUMNS * BATCH_STRIDE;
  return &all_spectra[batch + position * BATCH_COLUMNS + column % BATCH_COLUMNS];
}
#else
INLINE global cplx* in_columns(PARAMETERS, int field, index_t position, Mode m) {
  global cplx* const spectra[] = {SPECTRA};
  return spectra[field] + position * COLUMNS + (HAS_PLANES ? own_row(Y_AXIS, m.y) * BAND.layout.cells : 0) +
         own_cell(m.cell);
}
#endif

INLINE Mode mode_of_column(int owner, index_t column, int last) {
  const int cell = cell_in_own(owner, column % BAND.layout.cells);
  return HAS_PLANES ? mode_at(cell, mode_in_own_row(Y_AXIS, owner, column / BAND.layout.cells), last)
                    : mode_at(cell, last, 0);
}
INLINE bool exists(Mode m) { return !is_unused(BAND, m) && is_kept(X_AXIS, m.cell); }
INLINE bool is_odd_along_last(int odd) { return odd >> (DIMENSIONS - 1) & 1; }

kernel GROUP(SWEEP_GROUP, 1) void fill_columns(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  FOR_SPAN(i, LAST_AXIS.length * COLUMNS) {
    const int mode = mode_in_slot(LAST_AXIS, i / COLUMNS);
    const Mode m = mode_of_column(rank, i % COLUMNS, stored_mode(LAST_AXIS, mode));
    const cplx value = exists(m) && is_kept(LAST_AXIS, mode) ? source_x(ARGUMENTS, selector, m) : zero();
    *in_columns(ARGUMENTS, selector, i / COLUMNS, m) =
        into_slot(LAST_AXIS, tables, mode, is_odd_along_last(kInverseOdd[selector]), value);
  }
}

kernel GROUP(SWEEP_GROUP, 1) void spread_modes(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  FOR_SPAN(i, HALF_LENGTH * LINES) {
    const int x = i % HALF_LENGTH, y = mode_in_slot(Y_AXIS, i / HALF_LENGTH % PLANE_LINES), odd = kInverseOdd[selector];
    const Mode m = mode_at(x, stored_mode(Y_AXIS, y), 0);
    cplx value = zero();
    if (is_kept(X_AXIS, x) && is_kept(Y_AXIS, y)) {
      value = *in_columns(ARGUMENTS, selector, owner_of(m) * SHARE + i / HALF_LENGTH / PLANE_LINES, m);
      value = into_slot(X_AXIS, tables, x, odd & 1, HAS_PLANES ? into_slot(Y_AXIS, tables, y, odd & 2, value) : value);
    }
    slab[i] = value;
  }
}

kernel GROUP(SWEEP_GROUP, 1) void gather_modes(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  FOR_SPAN(i, RANKS * SHARE * COLUMNS) {
    const int position = i / COLUMNS, odd = kForwardOdd[selector];
    const Mode m = mode_of_column(position / SHARE, i % COLUMNS, 0);
    cplx value = zero();
    if (exists(m)) {
      value = slab[((index_t)(position % SHARE) * PLANE_LINES + slot_of(Y_AXIS, m.y)) * HALF_LENGTH + m.cell];
      value = out_of_slot(X_AXIS, tables, m.cell, odd & 1, value);
      if (HAS_PLANES) value = out_of_slot(Y_AXIS, tables, m.y, odd & 2, value);
    }
    *in_columns(ARGUMENTS, selector, position, m) = value;
  }
}

// Adds the mirror image beyond a wall, or the zeros of padding.
kernel GROUP(SWEEP_GROUP, 1) void extend_columns(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  FOR_SPAN(i, (LAST_AXIS.length - LAST_AXIS.points) * COLUMNS) {
    const int point = LAST_AXIS.points + i / COLUMNS;
    const Mode m = mode_of_column(rank, i % COLUMNS, 0);
    const cplx value = LAST_AXIS.walls ? *in_columns(ARGUMENTS, selector, folded(LAST_AXIS, point), m) : zero();
    *in_columns(ARGUMENTS, selector, point, m) = is_odd_along_last(kForwardOdd[selector]) ? negated(value) : value;
  }
}

INLINE cplx transformed(PARAMETERS, int field, Mode m) {
  const int mode = HAS_PLANES ? m.z : m.y;
  return out_of_slot(LAST_AXIS, tables, mode, is_odd_along_last(kForwardOdd[field]),
                     *in_columns(ARGUMENTS, field, slot_of(LAST_AXIS, mode), m));
}
