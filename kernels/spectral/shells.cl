// Sums the squares of one field of modes over shells of |k|. A work-item takes one shell and a run of lines along x,
// and visits just the modes of each line that lie in its shell. So each sum has a fixed order, and needs no atomic
// operation.
//
// Builds on: spectral/own_modes.cl
// Parameters:
//   STATE         the `Band` of the field, whose real parts hold the sizes to be squared; a square keeps its sign
//   STATE_PIECES  the declaration of the buffers that it lies in

// The first mode along x at or beyond the radius `edge`. Two shells must agree on it, so they run the same code.
// Rounding must not move a mode off the edge, so that lies a little further in.
static OUT_OF_LINE int first_mode(real edge, real across, real unit) {
  const real epsilon = sizeof(real) == 4 ? 0x1p-23f : 0x1p-52f;
  const real along = fmax(edge * edge * (1 - 4 * epsilon) - across, (real)0);
  return edge < 0 || along == 0 ? 0 : fmin(ceil(sqrt(along) / unit), (real)STATE.x.modes);
}

// Each result is the largest size and the sum of the squares relative to that, so no square leaves the range. The units
// are the axes' fundamental wavenumbers, in shell widths.
kernel void sum_shells(global pair* sums, int shells, int runs, int rank, real x_unit, real y_unit, real z_unit,
                       STATE_PIECES) {
  const Band band = STATE;
  const int shell = get_global_id(0) % shells, run = get_global_id(0) / shells;
  const int lines = band.layout.rows * band.z.modes, length = (lines + runs - 1) / runs;
  if (run >= runs) return;
  real largest = 0, sum = 0;
  for (int line = run * length; line < min((run + 1) * length, lines); ++line) {
    Mode m = mode_at(0, mode_in_own_row(band.y, rank, line / band.z.modes), mode_in_row(band.z, line % band.z.modes));
    const real y = m.y * y_unit, z = m.z * z_unit, across = y * y + z * z;
    if (is_unused(band, m) || across > (real)(shell + 1) * (shell + 1)) continue;
    const int end = first_mode(shell + (real)0.5f, across, x_unit);
    for (int x = first_mode(shell - (real)0.5f, across, x_unit); x < end; ++x) {
      m.cell = x / LANES;
      if (owner_of(m) != (uint)rank) continue;
      const Lanes sizes = {state[get_global_id(1) * band.layout.field_stride + address(band, 0, m)].x},
                  counts = {multiplicity(band, m)};
      const real signed_size = sizes.each[x % LANES], size = fabs(signed_size);
      if (size > largest) {
        sum *= (largest / size) * (largest / size);
        largest = size;
      }
      if (size != 0) sum += counts.each[x % LANES] * (signed_size / largest) * (size / largest);
    }
  }
  sums[get_global_id(1) * shells * runs + get_global_id(0)] = (pair)(largest, sum);
}
