// Where Fourier modes lie in memory and in a transform. The structures mirror spectral/basis/band.hpp and
// spectral/plan/layout.hpp; all their values are compile-time constants.
//
// Builds on: codegen/numbers.cl

typedef struct {
  int length;  // of the transform: twice `points` between walls and with zero padding
  int points;
  int limit;  // the highest kept mode
  int modes;  // how many are stored
  int walls;
  int phases;  // between walls, where exp(-iπ m / length) starts in the tables
  int weight;  // in the sphere of the band
} Axis;

typedef struct {
  int cells, rows, tile;  // cells along x, rows along y, and the cells along x that lie together in memory
  index_t field_stride, tile_stride, y_stride, z_stride;
} Layout;

// The modes that are kept.
typedef struct {
  Axis x, y, z;
  int cells;      // along x, with padding
  Layout layout;  // of this rank's modes
  int reach;      // if above 0, only the modes with Σ weight·m² up to this are kept, and the others stay zero
} Band;

// The caller's array, in reals: see spectral/plan/arguments.hpp.
typedef struct {
  ulong offset, member;
  uint x, y, z, unused;
} View;

// A cell is LANES neighbouring modes along x. `y` and `z` are signed modes, or points along an axis already
// transformed.
typedef struct {
  int cell, y, z;
} Mode;

INLINE Mode mode_at(int cell, int y, int z) {
  const Mode m = {cell, y, z};
  return m;
}
INLINE bool holds_mean(Mode m) { return m.cell == 0 && m.y == 0 && m.z == 0; }
INLINE lanes x_modes(Mode m) { return (lanes)(m.cell * LANES) + IOTA; }

INLINE index_t at(Layout layout, int field, uint cell, uint y, uint z) {
  return field * layout.field_stride + cell / layout.tile * layout.tile_stride + cell % layout.tile +
         y * layout.y_stride + z * layout.z_stride;
}

// A slot is a position in a transform; a row is a position among the stored modes.
INLINE int mode_in_slot(Axis axis, int slot) { return 2 * slot <= axis.length ? slot : slot - axis.length; }
INLINE int slot_of(Axis axis, int mode) { return mode < 0 ? mode + axis.length : mode; }
INLINE int mode_in_row(Axis axis, int row) { return row <= axis.limit ? row : row - axis.modes; }
INLINE int row_of(Axis axis, int mode) { return mode < 0 ? mode + axis.modes : mode; }
INLINE bool is_kept(Axis axis, int mode) { return -axis.limit <= mode && mode <= axis.limit; }
// Between walls, mode -m is mode m up to a sign.
INLINE bool is_stored(Axis axis, int mode) { return is_kept(axis, mode) && !(axis.walls && mode < 0); }
INLINE int stored_mode(Axis axis, int mode) { return !is_kept(axis, mode) ? 0 : axis.walls && mode < 0 ? -mode : mode; }

INLINE bool is_in_band(Band band, Mode m) {
  return m.cell < band.cells && is_kept(band.y, m.y) && is_kept(band.z, m.z);
}

INLINE bool is_in_sphere(Band band, int x, int y, int z) {
  const int near = min(x, band.x.limit + 1);
  return band.reach == 0 || band.x.weight * near * near + band.y.weight * y * y + band.z.weight * z * z <= band.reach;
}

// A stored mode as the input of an inverse transform, and a forward transform's result as a stored mode. Between walls
// the grid points lie half a spacing from the transform's, and that shift is a phase. `odd` means a sine series.
INLINE cplx into_slot(Axis axis, global const pair* tables, int mode, bool odd, cplx stored) {
  if (!is_kept(axis, mode)) return zero();
  if (!axis.walls) return stored;
  if (mode >= 0) return times_conjugate(stored, tables[axis.phases + mode]);
  return times(odd ? negated(stored) : stored, tables[axis.phases - mode]);
}
INLINE cplx out_of_slot(Axis axis, global const pair* tables, int mode, bool odd, cplx value) {
  if (!axis.walls) return value;
  return 2 * mode == (odd ? 0 : axis.length) ? zero() : times(value, tables[axis.phases + mode]);
}

// Past `points` lies the mirror image between walls, and zeros with padding.
INLINE bool is_beyond(Axis axis, int point) { return axis.length > axis.points && point >= axis.points; }
INLINE int folded(Axis axis, int point) { return is_beyond(axis, point) ? axis.length - 1 - point : point; }

// How many modes of the whole spectrum a stored one stands for.
INLINE lanes multiplicity(Band band, Mode m) {
  const lanes x = x_modes(m);
  const lanes along_x = (lanes)1 + is_less((lanes)0, x) * is_less(x + x, (lanes)band.x.length);
  const int along_y = band.y.walls && m.y > 0 && 2 * m.y < band.y.length ? 2 : 1;
  const int along_z = band.z.walls && m.z > 0 && 2 * m.z < band.z.length ? 2 : 1;
  return along_x * (real)(along_y * along_z);
}
