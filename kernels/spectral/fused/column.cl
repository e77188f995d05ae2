// Where a transform along y or z takes its inputs and leaves its results, for both shapes. It is included once for each
// pass.
//
// Builds on: spectral/fused/buffers.cl
// Parameters:
//   NAME(suffix)  makes a name that is unique to this pass
//   ALONG         1 for y, 2 for z
//   AXIS          that `Axis`
//   SOURCE        the generated function that gives a mode of a field for the inverse transform
//   SOURCE_ODD    a list of the odd axes of those fields

// `outer` is the y mode of a z column, or the plane of a y column.
INLINE Mode NAME(mode)(int cell, int mode, int outer) {
  return ALONG == 2 ? mode_at(cell, outer, mode) : mode_at(cell, mode, outer);
}

// Whether the sphere holds any of a cell's modes; in a pass along y, for any mode along z. Passes move no others.
INLINE bool NAME(is_live)(int cell, int mode, int outer) {
  return is_in_sphere(BAND, cell * LANES, ALONG == 2 ? outer : mode, ALONG == 2 ? mode : 0);
}

INLINE global cplx* NAME(point)(PARAMETERS, int field, int cell, int point, int outer, int slab) {
  return ALONG == DIMENSIONS - 1 ? in_columns(ARGUMENTS, field, NAME(mode)(cell, point, outer))
                                 : in_rows(ARGUMENTS, field, mode_at(cell, point, slab));
}

// Times 1 + i (-1)^mode, which turns u(y) into u(y) + i u(y + TWIN). Its conjugate turns that into 2 u(y).
INLINE cplx NAME(twinned)(int mode, bool forward, cplx value) {
  if (ALONG != 1 || TWIN == 0) return value;
  const real sign = (mode & 1) != forward ? -1 : 1;
  return make(value.x - sign * value.y, value.y + sign * value.x);
}

INLINE bool NAME(is_odd)(int field) { return SOURCE_ODD[field] >> ALONG & 1; }

INLINE cplx NAME(inverse_input)(PARAMETERS, int field, int cell, int slot, int outer) {
  const int mode = mode_in_slot(AXIS, slot);
  const bool is_live = NAME(is_live)(cell, stored_mode(AXIS, mode), outer);
  const cplx stored = SOURCE(ARGUMENTS, field, NAME(mode)(cell, is_live ? stored_mode(AXIS, mode) : 0, outer));
  if (!is_live) return zero();
  return swapped(into_slot(AXIS, tables, mode, NAME(is_odd)(field), NAME(twinned)(mode, false, stored)));
}

INLINE cplx NAME(forward_input)(PARAMETERS, int field, int cell, int point, int outer, int slab) {
  if (is_beyond(AXIS, point) && !AXIS.walls) return zero();
  const cplx value = *NAME(point)(ARGUMENTS, field, cell, folded(AXIS, point), outer, slab);
  return is_beyond(AXIS, point) && kForwardOdd[field] >> ALONG & 1 ? negated(value) : value;
}

INLINE cplx NAME(forward_output)(PARAMETERS, int field, int mode, cplx value) {
  return out_of_slot(AXIS, tables, mode, kForwardOdd[field] >> ALONG & 1, NAME(twinned)(mode, true, value));
}
