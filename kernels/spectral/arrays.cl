// Access to values at the grid points, stored [z][y][x] or with strides. Each rank has SHARE points of the last axis.
//
// Builds on: spectral/round.cl

// LANES neighbouring points along y or, in 1-D, every other one along x.
typedef struct {
  int x, y, z;
  int mirrored;  // the axes along which the transform is at the mirror image of this point
  int used;      // the lanes after these only pad
} Point;

#define LINE_CELLS (X_AXIS.length / 2 / LANES)

// How many lanes hold grid points, at this position of the transform.
INLINE int used_lanes(int x, int y) {
  if (LANES == 1) return 1;
  if (DIMENSIONS == 1) return LINE_CELLS % LANES == 0 ? LANES : min(LINE_CELLS - x / 2 % LINE_CELLS, LANES);
  if (Y_AXIS.points % LANES == 0 && (!SPLITS_X || SHARE % LANES == 0)) return LANES;
  return min(min(SPLITS_X ? (y / SHARE + 1) * SHARE : Y_AXIS.points, Y_AXIS.points) - y, LANES);
}

INLINE int x_step(Point p) { return DIMENSIONS > 1 ? 0 : p.mirrored ? -2 : 2; }
INLINE lanes x_points(Point p) {
  return DIMENSIONS > 1 || LANES == 1 ? (lanes)p.x : (lanes)p.x + (real)x_step(p) * IOTA;
}
INLINE lanes y_points(Point p) { return (lanes)p.y + IOTA; }

INLINE index_t point_index(Point p, int lane) {
  lane = min(lane, p.used - 1);
  const uint y = DIMENSIONS > 1 ? p.y + lane : 0, z = p.z;
  return ((index_t)(SPLITS_Y ? z % SHARE : z) * Y_AXIS.points + (SPLITS_X ? y % SHARE : y)) * X_AXIS.points +
         (p.x + x_step(p) * lane);
}

// How an array lies: DENSE, or as strides_of() its view.
typedef struct {
  bool is_dense;
  uint x;
  size_t y, z;
} Strides;
#define DENSE ((Strides){true, 1, X_AXIS.points, 0})
INLINE Strides strides_of(View view) { return (Strides){false, view.x, view.y, view.z}; }

INLINE size_t place_of(Strides strides, Point p, int lane) {
  if (strides.is_dense) return point_index(p, lane);
  lane = min(lane, p.used - 1);
  const uint x = p.x + x_step(p) * lane, y = DIMENSIONS > 1 ? p.y + lane : 0, z = DIMENSIONS > 2 ? p.z : 0;
  return (SPLITS_Y ? z % SHARE : z) * strides.z + (SPLITS_X ? y % SHARE : y) * strides.y + x * strides.x;
}

INLINE lanes read_array(global const real* array, Strides strides, Point p) {
  Lanes value;
  UNROLL for (int lane = 0; lane < LANES; ++lane) value.each[lane] = array[place_of(strides, p, lane)];
  return value.all;
}

INLINE void write_array(global real* array, Strides strides, Point p, lanes all) {
  const Lanes value = {all};
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    if (!p.mirrored && lane < p.used) array[place_of(strides, p, lane)] = value.each[lane];
  }
}
