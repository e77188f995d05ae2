// Visits each mode of the round's band once, in memory order: for updates, and for sums over modes. The engine's
// transformed() gives it the results of the forward transforms.
//
// Builds on: spectral/update.cl spectral/reductions.cl
// Parameters:
//   CELLS       in one field of this rank, with padding
//   SUMS_MODES  whether the reductions run over modes and not over points

kernel GROUP(SWEEP_GROUP, 1) void sweep_modes(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
#if SUMS_MODES
  local real shared[SWEEP_GROUP];
  Totals totals = no_totals();
#endif
  const Layout layout = BAND.layout;
  const index_t first = get_group_id(0) * (index_t)SWEEP_SPAN, end = min(first + SWEEP_SPAN, (index_t)CELLS);
  for (index_t i = first + get_local_id(0); i < end; i += SWEEP_GROUP) {
    const int cell = i / layout.tile_stride % (layout.cells / layout.tile) * layout.tile + i % layout.tile;
    const Mode m = mode_at(cell_in_own(rank, cell), mode_in_own_row(Y_AXIS, rank, i / layout.y_stride % layout.rows),
                           mode_in_row(Z_AXIS, i / layout.z_stride % Z_AXIS.modes));
    const lanes kept = is_at_most(x_modes(m), (lanes)(real)X_AXIS.limit);
    if (m.cell * LANES > X_AXIS.limit || is_unused(BAND, m)) continue;
    cplx values[MODE_VALUES];
    UNROLL for (int f = 0; f < FORWARDS; ++f) values[f] = transformed(ARGUMENTS, f, m);
    Totals terms;
    update(ARGUMENTS, m, values, terms.of);
#if SUMS_MODES
    UNROLL for (int r = 0; r < REDUCTIONS; ++r) terms.of[r] *= multiplicity(BAND, m);
    accumulate(&totals, &terms, kept);
#else
    (void)kept;
#endif
  }
#if SUMS_MODES
  write_partials(partials, get_group_id(0), &totals, shared, get_local_id(0), SWEEP_GROUP);
#endif
}
