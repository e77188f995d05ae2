// The library engine on one rank, where an FFT plan takes a whole half-spectrum. The generated source_x() gives the
// modes to transform.
//
// Builds on: spectral/library/points.cl

// Writes the input of inverse transform number `selector`.
kernel GROUP(SWEEP_GROUP, 1) void fill_spectrum(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  const int odd = kInverseOdd[selector];
  FOR_SPAN(i, HALF_LENGTH * LINES) {
    const int x = i % HALF_LENGTH, y = mode_in_slot(Y_AXIS, i / HALF_LENGTH % Y_AXIS.length);
    const int z = mode_in_slot(Z_AXIS, i / HALF_LENGTH / Y_AXIS.length);
    cplx value = zero();
    if (is_kept(X_AXIS, x) && is_kept(Y_AXIS, y) && is_kept(Z_AXIS, z)) {
      value = source_x(ARGUMENTS, selector, mode_at(x, stored_mode(Y_AXIS, y), stored_mode(Z_AXIS, z)));
      value = into_slot(Y_AXIS, tables, y, odd & 2, into_slot(Z_AXIS, tables, z, odd & 4, value));
      value = into_slot(X_AXIS, tables, x, odd & 1, value);
    }
    spectrum0[i] = value;
  }
}

INLINE cplx transformed(PARAMETERS, int field, Mode m) {
  global const cplx* const spectra[] = {SPECTRA};
  const index_t line = (index_t)slot_of(Z_AXIS, m.z) * Y_AXIS.length + slot_of(Y_AXIS, m.y);
  const int odd = kForwardOdd[field];
  const cplx value = out_of_slot(X_AXIS, tables, m.cell, odd & 1, spectra[field][line * HALF_LENGTH + m.cell]);
  return out_of_slot(Z_AXIS, tables, m.z, odd & 4, out_of_slot(Y_AXIS, tables, m.y, odd & 2, value));
}
