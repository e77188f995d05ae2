// Some stored modes are each other's conjugates: those with x mode 0 or Nyquist, and all between x walls. Rounding
// makes them differ, the grid points cannot see the difference, and so a linear instability would amplify it unchecked.
// This kernel replaces each such pair by its mean.
//
// Builds on: spectral/own_modes.cl
// Parameters:
//   STATE         the `Band` of the state
//   PLANES        how many of this rank's x modes have such pairs
//   FIELDS        the number of stored fields
//   kPartners     a list of the field that holds each one's conjugate
//   kOdd          a list of each one's sine axes, as bits
// Optional, all or none:
//   IN_PIECES     given if the state lies in several buffers
//   STATE_PIECES  the declaration of those as parameters

INLINE int opposite(Axis axis, int mode) { return axis.walls || 2 * mode == axis.length ? mode : -mode; }

#ifdef IN_PIECES
kernel void symmetrize(STATE_PIECES, int rank, ulong member_bytes) {
#else
kernel void symmetrize(global real* state, int rank, ulong member_bytes) {
  state += get_global_id(1) * (member_bytes / sizeof(real));
#endif
  const Band band = STATE;
  const index_t item = get_global_id(0), column = item / band.z.modes;
  const int field = column / band.layout.rows / PLANES, plane = column / band.layout.rows % PLANES;
  const int x = band.x.walls ? cell_in_own(rank, plane / LANES) * LANES + plane % LANES : plane * band.x.limit;
  const Mode m = mode_at(x / LANES, mode_in_own_row(band.y, rank, column % band.layout.rows),
                         mode_in_row(band.z, item % band.z.modes));
  if (field >= FIELDS || x > band.x.limit || owner_of(m) != (uint)rank || is_unused(band, m)) return;
  const Mode n = mode_at(m.cell, opposite(band.y, m.y), opposite(band.z, m.z));
  const size_t here = address(band, field, m), there = address(band, kPartners[field], n);
  if (there < here) return;
#ifdef IN_PIECES
  global real *a = (global real*)&state[here] + x % LANES, *b = (global real*)&state[there] + x % LANES;
#else
  global real *a = state + here * 2 * LANES + x % LANES, *b = state + there * 2 * LANES + x % LANES;
#endif
  const real sign = popcount(kOdd[field]) & 1 ? -1 : 1;
  const real re = (a[0] + sign * b[0]) / 2, im = (a[LANES] - sign * b[LANES]) / 2;
  a[0] = re;
  a[LANES] = im;
  b[0] = sign * re;
  b[LANES] = -sign * im;
}
