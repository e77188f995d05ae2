// Where the lines of a pruned transform take their elements from, and where they leave them. Bands go in groups: one in
// each lane, or two if they are real, as the real and the imaginary part. The workspace holds
//
// - the sticks, [group][z][stick];
// - planes, [y][x of the stretch that holds modes];
// - for real bands, the results before they are parted, [group][mode][itself, its opposite].
//
// Builds on: codegen/numbers.cl
// Parameters:
//   NX       the points along x, the fastest axis
//   NY       the same along y
//   NZ       the same along z
//   IS_REAL  whether the bands are real at the points

typedef struct {
  int modes, sticks, stick_pitch, x_first, x_count, x_pitch, z_first, z_count;
} Extents;

// One batch of groups. Offsets count reals in the caller's arrays, and values of type `cplx` in the workspace.
typedef struct {
  ulong in, out, points, band_distance;
  ulong sticks, planes, unparted, rooms, room_size;
  int bands, groups, first_band;
  Extents extents;
} Call;

#define PARAMETERS                                                                                                  \
  global const real *in, global real *out, global real *points, global const real *weights, global cplx *workspace, \
      global const int *map, const Call call
#define KERNEL_PARAMETERS PARAMETERS, global const pair* tables
#define ARGUMENTS in, out, points, weights, workspace, map, call
#define GROUP_BANDS (LANES * (IS_REAL ? 2 : 1))

// A stick, a column or a row: `number` is the stick, or the x or the y in the plane.
typedef struct {
  int group, z, number;
  global cplx* plane;
  bool is_live;  // else it only keeps other work-items company
} Place;

// A group's numbers, one in each lane. Bands that the group lacks are zero.
INLINE lanes from_bands(global const real* first, ulong distance, int count, int part) {
  Lanes values;
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    const int band = IS_REAL ? 2 * lane + part : lane;
    values.each[lane] = band == 0 || band < count ? first[band * distance] : 0;
  }
  return values.all;
}

INLINE cplx pairs_from_bands(global const real* first, ulong distance, int count, int part) {
#if LANES == 1
  return part < count ? *(global const pair*)(first + part * distance) : zero();
#else
  return make(from_bands(first, distance, count, part), from_bands(first + 1, distance, count, part));
#endif
}

INLINE void to_bands(cplx value, bool is_pair, global real* first, ulong distance, int count, int part) {
  const Lanes x = {value.x}, y = {value.y};
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    const int band = IS_REAL ? 2 * lane + part : lane;
    if (band >= count) continue;
    if (is_pair && LANES == 1) *(global pair*)(first + band * distance) = (pair)(x.each[lane], y.each[lane]);
    if (is_pair && LANES > 1) vstore2((pair)(x.each[lane], y.each[lane]), 0, first + band * distance);
    if (!is_pair) first[band * distance] = x.each[lane];
  }
}

// A CPU's compiler takes long over many copies of these.
#if LANES == 1
#define BY_BANDS INLINE
#else
#define BY_BANDS static OUT_OF_LINE
#endif

// ---- Coefficients. An entry is four times the mode, plus 1 for its opposite, or 2 if it is its own opposite.

INLINE int entry_at(PARAMETERS, Place p, int z) {
  const Extents e = call.extents;
  z += z < e.z_first ? NZ - e.z_first : -e.z_first;
  return z < e.z_count ? map[LANES > 1 ? p.number * e.z_count + z : z * e.sticks + p.number] : -1;
}

BY_BANDS cplx read_entry(global const real* first, ulong distance, int count, int entry) {
  const cplx a = pairs_from_bands(first + entry / 4 * 2, distance, count, 0);
  if (!IS_REAL) return a;
  const cplx b = pairs_from_bands(first + entry / 4 * 2, distance, count, 1);
  return entry % 4 == 0 ? make(a.x - b.y, a.y + b.x) : entry % 4 == 1 ? make(a.x + b.y, b.x - a.y) : make(a.x, b.x);
}

BY_BANDS void write_mode(cplx value, global real* first, ulong distance, int count, int part) {
  const real scale = 1 / ((real)NX * NY * NZ * (IS_REAL ? 2 : 1));
  to_bands(make(scale * value.x, scale * value.y), true, first, distance, count, part);
}

INLINE cplx get_coefficient(PARAMETERS, Place p, int z) {
  const int entry = entry_at(ARGUMENTS, p, z), band = p.group * GROUP_BANDS;
  if (entry < 0) return zero();
  return read_entry(in + call.in + band * call.band_distance, call.band_distance, call.bands - band, entry);
}

INLINE void put_mode(PARAMETERS, int group, int mode, int part, cplx value) {
  const int band = group * GROUP_BANDS;
  write_mode(value, out + call.out + band * call.band_distance + 2 * mode, call.band_distance, call.bands - band, part);
}

INLINE global cplx* unparted(PARAMETERS, int group, int mode) {
  return workspace + call.unparted + 2 * ((ulong)group * call.extents.modes + mode);
}

INLINE void put_coefficient(PARAMETERS, Place p, int z, cplx value) {
  const int entry = entry_at(ARGUMENTS, p, z);
  if (entry < 0 || !p.is_live) return;
  if (!IS_REAL) return put_mode(ARGUMENTS, p.group, entry / 4, 0, value);
  if (entry % 4 != 1) unparted(ARGUMENTS, p.group, entry / 4)[0] = value;
  if (entry % 4 != 0) unparted(ARGUMENTS, p.group, entry / 4)[1] = value;
}

INLINE void part_bands(PARAMETERS, int group, int mode) {
  const cplx a = unparted(ARGUMENTS, group, mode)[0], b = unparted(ARGUMENTS, group, mode)[1];
  put_mode(ARGUMENTS, group, mode, 0, make(a.x + b.x, a.y - b.y));
  put_mode(ARGUMENTS, group, mode, 1, make(a.y + b.y, b.x - a.x));
}

// ---- The workspace

INLINE global cplx* in_sticks(PARAMETERS, int group, int z, int stick) {
  return workspace + call.sticks + (ulong)group * NZ * call.extents.stick_pitch +
         (uint)(z * call.extents.stick_pitch + stick);
}
INLINE cplx get_stick(PARAMETERS, Place p, int z) { return *in_sticks(ARGUMENTS, p.group, z, p.number); }
INLINE void put_stick(PARAMETERS, Place p, int z, cplx value) {
  if (p.is_live) *in_sticks(ARGUMENTS, p.group, z, p.number) = value;
}

INLINE int stick_at(PARAMETERS, Place p, int y) {
  return map[call.extents.z_count * call.extents.sticks + y * call.extents.x_pitch + p.number];
}
INLINE cplx get_crossing(PARAMETERS, Place p, int y) {
  const int stick = stick_at(ARGUMENTS, p, y);
  return stick >= 0 ? *in_sticks(ARGUMENTS, p.group, p.z, stick) : zero();
}
INLINE void put_crossing(PARAMETERS, Place p, int y, cplx value) {
  const int stick = stick_at(ARGUMENTS, p, y);
  if (stick >= 0 && p.is_live) *in_sticks(ARGUMENTS, p.group, p.z, stick) = value;
}

INLINE cplx get_column(PARAMETERS, Place p, int y) { return p.plane[y * call.extents.x_pitch + p.number]; }
INLINE void put_column(PARAMETERS, Place p, int y, cplx value) {
  if (p.is_live) p.plane[y * call.extents.x_pitch + p.number] = value;
}

INLINE int in_stretch(const Call call, int x) { return x - call.extents.x_first + (x < call.extents.x_first ? NX : 0); }
INLINE cplx get_row(PARAMETERS, Place p, int x) {
  x = in_stretch(call, x);
  return x < call.extents.x_count && p.is_live ? p.plane[p.number * call.extents.x_pitch + x] : zero();
}
INLINE void put_row(PARAMETERS, Place p, int x, cplx value) {
  x = in_stretch(call, x);
  if (x < call.extents.x_count && p.is_live) p.plane[p.number * call.extents.x_pitch + x] = value;
}

// ---- The points

#define BOX ((ulong)NX * NY * NZ * (IS_REAL ? 1 : 2))
INLINE uint point_at(Place p, int x) { return (p.z * NY + p.number) * NX + x; }

INLINE global real* in_boxes(PARAMETERS, Place p, int x) {
  return points + call.points + p.group * GROUP_BANDS * BOX + point_at(p, x) * (IS_REAL ? 1 : 2);
}
BY_BANDS cplx read_point(global const real* first, int count) {
  return IS_REAL ? make(from_bands(first, BOX, count, 0), from_bands(first, BOX, count, 1))
                 : pairs_from_bands(first, BOX, count, 0);
}
BY_BANDS void write_point(cplx value, global real* first, int count) {
  to_bands(value, !IS_REAL, first, BOX, count, 0);
  if (IS_REAL) to_bands(swapped(value), false, first, BOX, count, 1);
}
INLINE cplx get_point(PARAMETERS, Place p, int x) {
  return read_point(in_boxes(ARGUMENTS, p, x), call.bands - p.group * GROUP_BANDS);
}
INLINE void put_point(PARAMETERS, Place p, int x, cplx value) {
  if (p.is_live) write_point(value, in_boxes(ARGUMENTS, p, x), call.bands - p.group * GROUP_BANDS);
}

INLINE cplx times_potential(PARAMETERS, Place p, int x, cplx value) {
  const real potential = points[call.points + point_at(p, x)];
  return make(potential * value.x, potential * value.y);
}

// The weights fill whole groups.
INLINE void put_density(PARAMETERS, Place p, int x, cplx value) {
  weights += call.first_band + p.group * GROUP_BANDS;
  const Lanes terms = {from_bands(weights, 1, GROUP_BANDS, 0) * value.x * value.x +
                       from_bands(weights, 1, GROUP_BANDS, 1) * value.y * value.y};
  real sum = 0;
  UNROLL for (int lane = 0; lane < LANES; ++lane) sum += terms.each[lane];
  if (p.is_live) points[call.points + point_at(p, x)] += sum;
}
