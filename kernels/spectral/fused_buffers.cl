// The fused engine's two work arrays. Only kept modes are stored along an axis that is still in Fourier space:
//   state (kx, ky, kz)  <-z->  planes (kx, ky, z)  <-y->  rows (kx, y, z)  <-x->  registers
// `rows` holds only some z planes at a time; a slab is the place of one. Given: PLANES_LAYOUT, ROWS_LAYOUT.

INLINE global cplx* in_planes(PARAMETERS, int field, Mode m) {
  return planes + at(PLANES_LAYOUT, field, m.cell, row_of(Y_AXIS, m.y), m.z);
}
INLINE global cplx* in_rows(PARAMETERS, int field, Mode m) { return rows + at(ROWS_LAYOUT, field, m.cell, m.y, m.z); }

// In 1-D the update is a sweep over the one row.
INLINE cplx transformed(PARAMETERS, int field, Mode m) { return *in_rows(ARGUMENTS, field, m); }
