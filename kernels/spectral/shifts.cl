// The shift of the grid in a stage; see spectral/lower/shifts.hpp.
//
// Builds on: spectral/round.cl
// Parameters:
//   kShiftRoots  a list of where exp(-iπ m / length) starts in `tables`, for each axis

INLINE int is_shifted(int variant, uint draw) { return (variant + draw) & 1; }

INLINE pair phase_along(global const pair* tables, int axis, int mode) {
  const pair root = tables[kShiftRoots[axis] + abs(mode)];
  return (pair)(root.x, mode < 0 ? root.y : -root.y);
}

// The phase of mode 0 is 1, which serves the stages without a shift.
INLINE cplx shift_phase(global const pair* tables, int shifted, Mode m) {
  Lanes x, y;
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    const pair phase = phase_along(tables, 0, shifted * min(m.cell * LANES + lane, X_AXIS.limit));
    x.each[lane] = phase.x;
    y.each[lane] = phase.y;
  }
  cplx phase = make(x.all, y.all);
  if (DIMENSIONS > 1) phase = times(phase, phase_along(tables, 1, shifted * m.y));
  return DIMENSIONS > 2 ? times(phase, phase_along(tables, 2, shifted * m.z)) : phase;
}
