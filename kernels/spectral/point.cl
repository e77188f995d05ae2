// The work at one point of a transform, for both engines. It calls the generated pointwise(), which evaluates the
// products and other local terms.
//
// Builds on: spectral/reductions.cl
// Parameters:
//   FORWARD_SCALE  the factor that normalises the forward transforms

#define VALUES (INVERSES > FORWARDS ? INVERSES : FORWARDS > 0 ? FORWARDS : 1)

INLINE lanes mirror_sign(int odd, Point p, lanes value) { return popcount(odd & p.mirrored) & 1 ? -value : value; }

// `values` holds the results of the inverse transforms, and then the inputs of the forward ones. The last axis counts
// from this rank's first point; the last ranks also get points past the grid's end, which nothing reads.
INLINE void visit_point(PARAMETERS, int x, int y, int z, lanes* values, Totals* totals) {
  if (SPLITS_X) y += rank * SHARE;
  if (SPLITS_Y) z += rank * SHARE;
  if (RANKS > 1 && (SPLITS_X ? y : z) >= LAST_AXIS.points) return;
  const int beyond = is_beyond(X_AXIS, x) | is_beyond(Y_AXIS, y) << 1 | is_beyond(Z_AXIS, z) << 2;
  if (beyond && !(X_AXIS.walls || Y_AXIS.walls || Z_AXIS.walls)) {
    UNROLL for (int f = 0; f < FORWARDS; ++f) values[f] = (lanes)0;
    return;
  }
  const Point p = {folded(X_AXIS, x), folded(Y_AXIS, y), folded(Z_AXIS, z), beyond, used_lanes(x, y)};
  UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = mirror_sign(kInverseOdd[f], p, values[f]);
  Totals terms;
  pointwise(ARGUMENTS, p, values, terms.of);
  accumulate(totals, &terms, is_less(IOTA, (lanes)(real)(beyond ? 0 : p.used)));
  UNROLL for (int f = 0; f < FORWARDS; ++f) values[f] = mirror_sign(kForwardOdd[f], p, values[f]) * FORWARD_SCALE;
}
