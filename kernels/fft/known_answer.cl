// Writes or verifies a signal of two impulses per transform, or its spectrum, which has a closed form. The arithmetic
// is in single precision: the faults that this looks for are gross.
//
// Parameters:
//   REAL  the arrays' type, float or double

#define IMPULSES 2
#define TOLERANCE 2e-4f

// The values of `Role` and `FftKind`.
#define TRANSFORMED 2
#define HALVED 3
#define COMPLEX_KIND 0
#define REAL_KIND 1
#define FIRST_SINE_KIND 6

uint Mix(uint x) {
  x = (x ^ (x >> 16)) * 0x45d9f3bu;
  x = (x ^ (x >> 16)) * 0x45d9f3bu;
  return x ^ (x >> 16);
}

// exp(-2 pi i turns / period)
float2 Root(ulong turns, ulong period) {
  float cosine;
  const float sine = sincos(-2 * M_PI_F * ((float)(turns % period) / (float)period), &cosine);
  return (float2)(cosine, sine);
}

// Element (k, j) of the matrix of a transform of length n.
float2 Response(int kind, ulong n, ulong k, ulong j) {
  if (kind <= REAL_KIND) return Root(j * k, n);
  const bool sine = kind >= FIRST_SINE_KIND;
  const int type = (kind - 2) % 4 + 1;
  // Twice the distance of a point from the wall: odd where the wall lies between two points.
  const ulong j2 = 2 * j + (type == 2 || type == 4 ? 1 : sine ? 2 : 0);
  const ulong k2 = 2 * k + (type == 3 || type == 4 ? 1 : sine ? 2 : 0);
  const ulong intervals = type != 1 ? n : sine ? n + 1 : n - 1;
  const float2 root = Root(j2 * k2, 8 * intervals);
  const bool on_wall = j2 == 0 || j2 == 2 * intervals;
  return (float2)((on_wall ? 1 : 2) * (sine ? -root.y : root.x), 0);
}

// With `factor` zero, writes the array. Otherwise raises `wrong` unless the array times `factor` is right.
kernel void fft_known_answer(global REAL* array, int parts, int is_spectrum, int kind, int4 roles, uint4 lengths,
                             uint4 counts, ulong4 strides, REAL factor, global int* wrong) {
  const int role[4] = {roles.x, roles.y, roles.z, roles.w};
  const uint length[4] = {lengths.x, lengths.y, lengths.z, lengths.w};
  const uint item = get_global_id(0), row = item / counts.x, plane = row / counts.y;
  const uint index[4] = {item % counts.x, row % counts.y, plane % counts.z, plane / counts.z};
  if (index[3] >= counts.w) return;

  uint line = 1;
  for (int a = 0; a < 4; ++a) line = role[a] < TRANSFORMED ? line * length[a] + index[a] : line;

  float2 expected = 0;
  bool must_be_real = false;
  for (int impulse = 0; impulse < IMPULSES; ++impulse) {
    float2 term = (float2)(1 - 0.375f * impulse, kind == COMPLEX_KIND ? 0.25f + impulse * 0.5f : 0);
    for (int a = 0; a < 4; ++a) {
      if (role[a] < TRANSFORMED) continue;
      const uint position = Mix((line * IMPULSES + impulse) * 4 + a) % length[a];
      const float2 r = is_spectrum ? Response(kind, length[a], index[a], position) : (float2)(index[a] == position, 0);
      term = (float2)(term.x * r.x - term.y * r.y, term.x * r.y + term.y * r.x);
      must_be_real |= role[a] == HALVED && (index[a] == 0 || 2 * index[a] == length[a]);
    }
    expected += term;
  }

  array += parts * (index[0] * strides.x + index[1] * strides.y + index[2] * strides.z + index[3] * strides.w);
  if (factor == 0) {
    array[0] = expected.x;
    // The inverse of a real transform has to ignore these imaginary parts.
    if (parts == 2) array[1] = must_be_real ? 1000 : expected.y;
  } else {
    const float2 found = (float2)((float)(array[0] * factor), parts == 2 ? (float)(array[1] * factor) : 0);
    if (!(fabs(found.x - expected.x) + fabs(found.y - expected.y) < TOLERANCE)) atomic_or(wrong, 1);
  }
}
