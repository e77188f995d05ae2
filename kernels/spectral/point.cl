// The work at one point of a transform, for both engines. It calls the generated pointwise(), which evaluates the
// products and other local terms.
//
// Builds on: spectral/reductions.cl
// Parameters:
//   FORWARD_SCALE  the factor that normalises the forward transforms
//   STEPS          0 if all the work is done at once; else see spectral/gpu/row_stream.cl
//   SLOTS          the values that a stream holds at a point: the field in hand, and those that wait
//   kStepInverse   a list of the field that each step of a stream transforms to the points first, or -1
//   kStepForward   a list of the field that each transforms to modes last, or -1

#if STEPS > 0
#define VALUES SLOTS
#define INPUTS (kStepInverse[step] >= 0)
#define OUTPUTS (kStepForward[step] >= 0)
#define INPUT_ODD(f) kInverseOdd[max(kStepInverse[step], 0)]
#define OUTPUT_ODD(f) kForwardOdd[max(kStepForward[step], 0)]
#else
#define VALUES (INVERSES > FORWARDS ? INVERSES : FORWARDS > 0 ? FORWARDS : 1)
#define INPUTS INVERSES
#define OUTPUTS FORWARDS
#define INPUT_ODD(f) kInverseOdd[f]
#define OUTPUT_ODD(f) kForwardOdd[f]
#endif

INLINE lanes mirror_sign(int odd, Point p, lanes value) { return popcount(odd & p.mirrored) & 1 ? -value : value; }

// `values` holds the results of the inverse transforms, and then the inputs of the forward ones. The last axis counts
// from this rank's first point; the last ranks also get points past the grid's end, which nothing reads.
INLINE void visit_point(PARAMETERS, int step, int x, int y, int z, lanes* values, Totals* totals) {
  if (SPLITS_X) y += rank * SHARE;
  if (SPLITS_Y) z += rank * SHARE;
  if (RANKS > 1 && (SPLITS_X ? y : z) >= LAST_AXIS.points) return;
  const int beyond = is_beyond(X_AXIS, x) | is_beyond(Y_AXIS, y) << 1 | is_beyond(Z_AXIS, z) << 2;
  if (beyond & ~(X_AXIS.walls | Y_AXIS.walls << 1 | Z_AXIS.walls << 2)) {
    UNROLL for (int f = 0; f < VALUES; ++f) {
      if (f < OUTPUTS) values[f] = (lanes)0;
    }
    return;
  }
  const Point p = {folded(X_AXIS, x), folded(Y_AXIS, y), folded(Z_AXIS, z), beyond, used_lanes(x, y)};
  UNROLL for (int f = 0; f < VALUES; ++f) {
    if (f < INPUTS) values[f] = mirror_sign(INPUT_ODD(f), p, values[f]);
  }
  Totals terms = no_totals();
  pointwise(ARGUMENTS, step, p, values, terms.of);
  accumulate(totals, &terms, is_less(IOTA, (lanes)(real)(beyond ? 0 : p.used)));
  UNROLL for (int f = 0; f < VALUES; ++f) {
    if (f < OUTPUTS) values[f] = mirror_sign(OUTPUT_ODD(f), p, values[f]) * FORWARD_SCALE;
  }
}
