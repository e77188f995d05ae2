// Which rank holds a mode, and where; it mirrors ModeShare in spectrum.hpp. The modes are dealt out to the ranks by
// |ky| in 3-D, and by runs of kx in 2-D. So a mode has one owner in every band, and that rank also holds its conjugate.
//
// Builds on: spectral/modes.cl
// Parameters:
//   DIMENSIONS  of the grid
//   RANKS       that share the grid
//   RUN_CELLS   in 2-D, the neighbouring cells along x that go to one rank

#define SPLITS_X (RANKS > 1 && DIMENSIONS == 2)
#define SPLITS_Y (RANKS > 1 && DIMENSIONS == 3)

INLINE uint owner_of(Mode m) { return SPLITS_X ? (uint)m.cell / RUN_CELLS % RANKS : SPLITS_Y ? abs(m.y) % RANKS : 0; }

INLINE uint own_cell(uint cell) { return SPLITS_X ? cell / (RUN_CELLS * RANKS) * RUN_CELLS + cell % RUN_CELLS : cell; }
INLINE int cell_in_own(int rank, uint own) {
  return SPLITS_X ? (own / RUN_CELLS * RANKS + rank) * RUN_CELLS + own % RUN_CELLS : own;
}

// A rank stores its y modes in the order of |ky|, each positive one before its negative. Mode 0, on rank 0, comes once.
INLINE int own_row(Axis y, int mode) {
  if (!SPLITS_Y) return row_of(y, mode);
  const uint turn = abs(mode) / RANKS;
  return y.walls ? turn : 2 * turn + (abs(mode) % RANKS != 0) - (mode > 0);
}
INLINE int mode_in_own_row(Axis y, int rank, uint row) {
  if (!SPLITS_Y) return mode_in_row(y, row);
  const uint place = row + (rank == 0 && row > 0);
  const int size = (y.walls ? row : place / 2) * RANKS + rank;
  return !y.walls && place % 2 == 1 ? -size : size;
}

// All ranks have room for as many columns, and some leave the last ones unused.
INLINE bool is_unused(Band band, Mode m) {
  return SPLITS_X ? m.cell >= band.cells : SPLITS_Y && (m.y > band.y.limit || m.y <= band.y.limit - band.y.modes);
}

INLINE index_t address(Band band, int field, Mode m) {
  return at(band.layout, field, own_cell(m.cell), own_row(band.y, m.y), row_of(band.z, m.z));
}

// The lanes that pad a row, and the modes outside the sphere, are stored as zeros.
INLINE cplx without_padding(Band band, Mode m, cplx value) {
  if (band.cells * LANES == band.x.modes && !SPLITS_X && band.reach == 0) return value;
  Lanes kept = {is_at_most(x_modes(m), (lanes)band.x.limit)};
  UNROLL for (int lane = 0; lane < LANES && band.reach > 0; ++lane) {
    if (!is_in_sphere(band, m.cell * LANES + lane, m.y, m.z)) kept.each[lane] = 0;
  }
  return make(choose(kept.all, value.x, (lanes)0), choose(kept.all, value.y, (lanes)0));
}
