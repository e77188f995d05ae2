// The library engine's kernel between the inverse and the forward FFT plans.
// Given: POINT_ARRAYS (a list of buffers), LINES (of a transform along x), SWEEP_GROUP, SWEEP_SPAN.
#define HALF_LENGTH (X_AXIS.length / 2 + 1)
#define FOR_SPAN(i, count)                                                               \
  for (index_t i = get_group_id(0) * (index_t)SWEEP_SPAN + get_local_id(0),              \
               end = min((index_t)(get_group_id(0) + 1) * SWEEP_SPAN, (index_t)(count)); \
       i < end; i += SWEEP_GROUP)

kernel GROUP(SWEEP_GROUP, 1) void sweep_points(KERNEL_PARAMETERS) {
  local real shared[SWEEP_GROUP];
#if IN_PIECES
  const index_t stride = POINTS_STRIDE;  // from one field to the next
#else
  global real* const arrays[] = {POINT_ARRAYS};
#endif
  Totals totals = no_totals();
  FOR_SPAN(i, X_AXIS.length * LINES) {
    const index_t line = i / X_AXIS.length;
    lanes values[VALUES];
#if IN_PIECES
    UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = all_points[f * stride + i];
#else
    UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = arrays[f][i];
#endif
    visit_point(ARGUMENTS, i % X_AXIS.length, line % Y_AXIS.length, line / Y_AXIS.length, values, &totals);
#if IN_PIECES
    UNROLL for (int f = 0; f < FORWARDS; ++f) all_points[f * stride + i] = values[f];
#else
    UNROLL for (int f = 0; f < FORWARDS; ++f) arrays[f][i] = values[f];
#endif
  }
  write_partials(partials, get_group_id(0), &totals, shared, get_local_id(0), SWEEP_GROUP);
}
