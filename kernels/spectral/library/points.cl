// The library engine's kernel between the inverse and the forward FFT plans.
//
// Builds on: spectral/point.cl
// Parameters:
//   LINES          the rows along x that this rank transforms
//   POINT_ARRAYS   a pointer to each field's values at the points, with commas between
//   SPECTRA        the same for their spectra
// Optional, all or none:
//   spectrum0      the first of those, if the spectra share one buffer
// Optional, all or none:
//   IN_PIECES      given if a field is too large for one buffer
//   POINTS_STRIDE  the reals from one field to the next in `all_points`

#define HALF_LENGTH (X_AXIS.length / 2 + 1)
#define FOR_SPAN(i, count)                                                               \
  for (index_t i = get_group_id(0) * (index_t)SWEEP_SPAN + get_local_id(0),              \
               end = min((index_t)(get_group_id(0) + 1) * SWEEP_SPAN, (index_t)(count)); \
       i < end; i += SWEEP_GROUP)

kernel GROUP(SWEEP_GROUP, 1) void sweep_points(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  local real shared[SWEEP_GROUP];
#ifdef IN_PIECES
  const index_t stride = POINTS_STRIDE;  // from one field to the next
#else
  global real* const arrays[] = {POINT_ARRAYS};
#endif
  Totals totals = no_totals();
  FOR_SPAN(i, X_AXIS.length * LINES) {
    const index_t line = i / X_AXIS.length;
    lanes values[VALUES];
#ifdef IN_PIECES
    UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = all_points[f * stride + i];
#else
    UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = arrays[f][i];
#endif
    visit_point(ARGUMENTS, 0, i % X_AXIS.length, line % Y_AXIS.length, line / Y_AXIS.length, values, &totals);
#ifdef IN_PIECES
    UNROLL for (int f = 0; f < FORWARDS; ++f) all_points[f * stride + i] = values[f];
#else
    UNROLL for (int f = 0; f < FORWARDS; ++f) arrays[f][i] = values[f];
#endif
  }
  write_partials(partials, get_group_id(0), &totals, shared, get_local_id(0), SWEEP_GROUP);
}
