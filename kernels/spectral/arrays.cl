// Access to values at the grid points, stored [z][y][x]. Given: X_AXIS, Y_AXIS.

// LANES neighbouring points along y.
typedef struct {
  int x, y, z;
  int mirrored;  // the axes along which the transform is at the mirror image of this point
} Point;

INLINE lanes y_points(Point p) { return (lanes)p.y + IOTA; }
INLINE index_t point_index(Point p, int lane) {
  return ((index_t)p.z * Y_AXIS.points + min(p.y + lane, Y_AXIS.points - 1)) * X_AXIS.points + p.x;
}

INLINE lanes read_array(global const real* array, Point p) {
  Lanes value;
  UNROLL for (int lane = 0; lane < LANES; ++lane) value.each[lane] = array[point_index(p, lane)];
  return value.all;
}

INLINE void write_array(global real* array, Point p, lanes all) {
  const Lanes value = {all};
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    if (!p.mirrored && (lane == 0 || p.y + lane < Y_AXIS.points)) array[point_index(p, lane)] = value.each[lane];
  }
}
