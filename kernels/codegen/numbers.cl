// The number types of all generated kernels, and the functions that generated expressions call. A `lanes` holds LANES
// independent real numbers: one on a GPU, a whole vector register on a CPU. A `cplx` holds as many complex ones, and a
// `pair` is a single complex number.
//
// Parameters:
//   REAL               float or double
//   LANES              1, or the length of an OpenCL vector type
//   IOTA               a `lanes` that holds 0, 1, 2 and so on
//   INDEX              uint, or ulong if an array is too large for that
//   NEWTON_RECIPROCAL  whether reciprocal() iterates instead of dividing; only for double and one lane

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("nounroll")
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))
#define DEEP_GROUP(x, y, z) __attribute__((reqd_work_group_size(x, y, z)))
#define GROUP(x, y) DEEP_GROUP(x, y, 1)

typedef REAL real;
typedef PASTE(REAL, 2) pair;
typedef INDEX index_t;
#if LANES == 1
#define WITH_LANES(name) name
typedef real lanes;
typedef pair cplx;
#else
#define WITH_LANES(name) PASTE(name, LANES)
typedef WITH_LANES(REAL) lanes;
typedef struct {
  lanes x, y;
} cplx;
#endif
typedef union {
  lanes all;
  real each[LANES];
} Lanes;
#define TO_LANES WITH_LANES(PASTE(convert_, REAL))
// A literal of this precision, also on a device without double.
#define literal_float(digits) digits##f
#define literal_double(digits) digits
#define NUMBER(digits) PASTE(literal_, REAL)(digits)

INLINE cplx make(lanes x, lanes y) {
  cplx z;
  z.x = x;
  z.y = y;
  return z;
}
INLINE cplx zero(void) { return make((lanes)0, (lanes)0); }
INLINE cplx plus(cplx a, cplx b) { return make(a.x + b.x, a.y + b.y); }
INLINE cplx minus(cplx a, cplx b) { return make(a.x - b.x, a.y - b.y); }
INLINE cplx negated(cplx a) { return make(-a.x, -a.y); }
INLINE cplx conjugate(cplx a) { return make(a.x, -a.y); }
INLINE cplx product(cplx a, cplx b) { return make(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
INLINE cplx in_all_lanes(pair w) { return make((lanes)w.x, (lanes)w.y); }
INLINE cplx times(cplx a, pair w) { return product(a, in_all_lanes(w)); }
INLINE cplx times_conjugate(cplx a, pair w) { return make(a.x * w.x + a.y * w.y, a.y * w.x - a.x * w.y); }
// Swapping the real and imaginary parts before and after a forward transform makes it an inverse one, so only forward
// transforms are generated.
INLINE cplx swapped(cplx a) { return make(a.y, a.x); }

// The functions of expr/graph/functions.cpp that OpenCL C lacks.
#if NEWTON_RECIPROCAL
// NVIDIA's division has a branch, and its compiler starts no later load before it. Newton's iteration has none. The
// first guess, from the bits, is within 6%.
// Where the number or its reciprocal is within a factor 4 of leaving the normal range, the result is infinite or zero.
INLINE real reciprocal(real a) {
  real y = as_double(0x7FDE623822FC16E6 - as_ulong(a));
  UNROLL for (int n = 0; n < 4; ++n) y = fma(y, fma(-a, y, 1.0), y);
  const uint exponent = as_ulong(a) >> 52 & 0x7FF;
  return exponent >= 2 && exponent < 0x7FC ? y : 1 / (float)a;
}
#else
INLINE lanes reciprocal(lanes a) { return (lanes)1 / a; }
#endif
INLINE lanes is_less(lanes a, lanes b) { return a < b ? (lanes)1 : (lanes)0; }
INLINE lanes is_at_most(lanes a, lanes b) { return a <= b ? (lanes)1 : (lanes)0; }
INLINE lanes smaller(lanes a, lanes b) { return ((a < b) | (a != a)) ? a : b; }
INLINE lanes larger(lanes a, lanes b) { return ((a > b) | (a != a)) ? a : b; }
INLINE lanes choose(lanes condition, lanes yes, lanes no) { return condition != (lanes)0 ? yes : no; }
INLINE bool is_any(lanes condition) {
  const Lanes conditions = {condition};
  bool found = false;
  UNROLL for (int lane = 0; lane < LANES; ++lane) found |= conditions.each[lane] != 0;
  return found;
}
INLINE lanes without_pole(lanes symbol, lanes k2) {
  return ((k2 == (lanes)0) & (fabs(symbol) == (lanes)INFINITY)) ? (lanes)0 : symbol;
}
// The length of a vector. A power of two brings the squares into range, and changes no digit.
INLINE lanes modulus(lanes a, lanes b, lanes c) {
  const real edge = sizeof(real) == 4 ? 0x1p42f : (real)0x1p100f * 0x1p100f * 0x1p100f, far = edge * edge;
  const lanes size = fabs(a) + fabs(b) + fabs(c);
  const lanes is_tiny = is_less(size, (lanes)(1 / edge)), is_huge = is_less((lanes)edge, size);
  const lanes in = choose(is_tiny, (lanes)far, choose(is_huge, (lanes)(1 / far), (lanes)1));
  const lanes out = choose(is_tiny, (lanes)(1 / far), choose(is_huge, (lanes)far, (lanes)1));
  return out * sqrt((in * a) * (in * a) + (in * b) * (in * b) + (in * c) * (in * c));
}

// The cosine and the sine of an angle of up to an eighth of a turn, by Taylor's series.
INLINE cplx near_on_circle(lanes angle) {
  const lanes square = angle * angle;
  lanes c = (lanes)0, s = (lanes)0;
  UNROLL for (int n = sizeof(real) == 4 ? 10 : 16; n > 0; n -= 2) {
    real factorial = n % 4 == 0 ? 1 : -1;
    UNROLL for (int factor = 2; factor <= n; ++factor) factorial *= factor;
    c = (c + 1 / factorial) * square;
    s = (s + 1 / (factorial * (n + 1))) * square;
  }
  return make(c + (lanes)1, s * angle + angle);
}

// Turns by a whole number of quarters.
INLINE cplx turned(cplx z, lanes quarters) {
  const lanes n = quarters - 4 * rint(quarters / 4), c = (lanes)1 - fabs(n);  // n is from -2 to 2
  return product(z, make(c, n * (c + (lanes)1)));
}

// The same for any angle, with far less code than a driver's. Multiples of π/2 are taken off in three parts (Cody and
// Waite). That is right to rounding until the angle's own last digit is a good part of a turn.
INLINE cplx on_circle(lanes angle) {
  const bool is_single = sizeof(real) == 4, is_wide = LANES == 1 || is_any(is_less((lanes)0.78125f, fabs(angle)));
  lanes quarters = (lanes)0;
  if (is_wide) {
    quarters = rint(angle * NUMBER(0.63661977236758134));
    angle = fma(-quarters, (lanes)(is_single ? 0x1.921fb6p0f : NUMBER(0x1.921fb54442d18p0)), angle);
    angle -= quarters * (is_single ? -0x1.777a5cp-25f : NUMBER(0x1.1a62633145c07p-54));
    angle -= quarters * (is_single ? -0x1.ee59dap-50f : NUMBER(-0x1.f1976b7ed8fbcp-110));
    angle = choose(is_less((lanes)2, fabs(angle)), (lanes)0, angle);
  }
  const cplx rest = near_on_circle(angle);
  return is_wide ? turned(rest, quarters) : rest;
}
