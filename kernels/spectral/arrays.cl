// Access to values at the grid points, stored [z][y][x]. Each rank has SHARE points of the last axis.
// Given: X_AXIS, Y_AXIS.

// LANES neighbouring points along y.
typedef struct {
  int x, y, z;
  int mirrored;  // the axes along which the transform is at the mirror image of this point
} Point;

INLINE lanes y_points(Point p) { return (lanes)p.y + IOTA; }
// Lanes from here on only pad.
INLINE int y_end(Point p) { return SPLITS_X ? min((p.y / SHARE + 1) * SHARE, Y_AXIS.points) : Y_AXIS.points; }
INLINE index_t point_index(Point p, int lane) {
  const uint y = min(p.y + lane, y_end(p) - 1), z = p.z;
  return ((index_t)(SPLITS_Y ? z % SHARE : z) * Y_AXIS.points + (SPLITS_X ? y % SHARE : y)) * X_AXIS.points + p.x;
}

INLINE lanes read_array(global const real* array, Point p) {
  Lanes value;
  UNROLL for (int lane = 0; lane < LANES; ++lane) value.each[lane] = array[point_index(p, lane)];
  return value.all;
}

INLINE void write_array(global real* array, Point p, lanes all) {
  const Lanes value = {all};
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    if (!p.mirrored && (lane == 0 || p.y + lane < y_end(p))) array[point_index(p, lane)] = value.each[lane];
  }
}
