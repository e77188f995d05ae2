// Access to values at the grid points, stored [z][y][x]. Each rank has SHARE points of the last axis.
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

INLINE lanes read_array(global const real* array, Point p) {
  Lanes value;
  UNROLL for (int lane = 0; lane < LANES; ++lane) value.each[lane] = array[point_index(p, lane)];
  return value.all;
}

INLINE void write_array(global real* array, Point p, lanes all) {
  const Lanes value = {all};
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    if (!p.mirrored && lane < p.used) array[point_index(p, lane)] = value.each[lane];
  }
}
