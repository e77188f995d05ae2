// Numbers for each point of a Chebyshev axis, such as its position; see expr/graph/chebyshev.hpp.
//
// Builds on: spectral/arrays.cl
// Parameters:
//   kPointTables  a list of where each table starts in `tables`

INLINE lanes point_table(global const pair* tables, int which, Point p) {
  Lanes values;
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    const int index = DIMENSIONS == 1 ? p.x : DIMENSIONS == 2 ? min(p.y + lane, Y_AXIS.points - 1) : p.z;
    values.each[lane] = tables[kPointTables[which] + index].x;
  }
  return values.all;
}
