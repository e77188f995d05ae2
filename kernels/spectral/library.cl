// The library engine's kernels, which run between ordinary FFT plans on whole half-spectra.
// Given: source_x(), SPECTRA and POINT_ARRAYS (lists of buffers), SWEEP_GROUP, SWEEP_SPAN.
#define HALF_LENGTH (X_AXIS.length / 2 + 1)
#define LINES ((index_t)Y_AXIS.length * Z_AXIS.length)
#define FOR_SPAN(i, count)                                                               \
  for (index_t i = get_group_id(0) * (index_t)SWEEP_SPAN + get_local_id(0),              \
               end = min((index_t)(get_group_id(0) + 1) * SWEEP_SPAN, (index_t)(count)); \
       i < end; i += SWEEP_GROUP)

// Writes the input of inverse transform number `part`.
kernel GROUP(SWEEP_GROUP, 1) void fill_spectrum(KERNEL_PARAMETERS) {
  const int odd = kInverseOdd[part];
  FOR_SPAN(i, HALF_LENGTH * LINES) {
    const int x = i % HALF_LENGTH, y = mode_in_slot(Y_AXIS, i / HALF_LENGTH % Y_AXIS.length);
    const int z = mode_in_slot(Z_AXIS, i / HALF_LENGTH / Y_AXIS.length);
    cplx value = zero();
    if (is_kept(X_AXIS, x) && is_kept(Y_AXIS, y) && is_kept(Z_AXIS, z)) {
      value = source_x(ARGUMENTS, part, mode_at(x, stored_mode(Y_AXIS, y), stored_mode(Z_AXIS, z)));
      value = into_slot(Y_AXIS, tables, y, odd & 2, into_slot(Z_AXIS, tables, z, odd & 4, value));
      value = into_slot(X_AXIS, tables, x, odd & 1, value);
    }
    spectrum0[i] = value;
  }
}

kernel GROUP(SWEEP_GROUP, 1) void sweep_points(KERNEL_PARAMETERS) {
  local real shared[SWEEP_GROUP];
  global real* const arrays[] = {POINT_ARRAYS};
  Totals totals = no_totals();
  FOR_SPAN(i, X_AXIS.length * LINES) {
    const index_t line = i / X_AXIS.length;
    lanes values[VALUES];
    UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = arrays[f][i];
    visit_point(ARGUMENTS, i % X_AXIS.length, line % Y_AXIS.length, line / Y_AXIS.length, values, &totals);
    UNROLL for (int f = 0; f < FORWARDS; ++f) arrays[f][i] = values[f];
  }
  write_partials(partials, get_group_id(0), &totals, shared, get_local_id(0), SWEEP_GROUP);
}

INLINE cplx transformed(PARAMETERS, int field, Mode m) {
  global const cplx* const spectra[] = {SPECTRA};
  const index_t line = (index_t)slot_of(Z_AXIS, m.z) * Y_AXIS.length + slot_of(Y_AXIS, m.y);
  const int odd = kForwardOdd[field];
  const cplx value = out_of_slot(X_AXIS, tables, m.cell, odd & 1, spectra[field][line * HALF_LENGTH + m.cell]);
  return out_of_slot(Z_AXIS, tables, m.z, odd & 4, out_of_slot(Y_AXIS, tables, m.y, odd & 2, value));
}
