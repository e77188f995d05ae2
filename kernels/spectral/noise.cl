// Gaussian Fourier coefficients that depend only on the seed, the mode and the draw, so every device, engine and
// resolution sees the same field. The generator is Philox-4x32-10 (Salmon, Moraes, Dror and Shaw, SC11).
//
// Builds on: spectral/modes.cl

typedef union {
  WITH_LANES(uint) all;
  uint each[LANES];
} Words;

INLINE WITH_LANES(uint) high_product(uint factor, WITH_LANES(uint) word) {
  return WITH_LANES(convert_uint)(WITH_LANES(convert_ulong)(word) * (ulong)factor >> 32);
}

// Of mean square 1, from the first two words that the generator makes of the counter (x, y, z, w).
static OUT_OF_LINE cplx gaussian(WITH_LANES(uint) x, WITH_LANES(uint) y, WITH_LANES(uint) z, WITH_LANES(uint) w,
                                 uint2 key) {
  NO_UNROLL for (int round = 0; round < 10; ++round) {
    const WITH_LANES(uint) old_x = x;
    x = high_product(0xCD9E8D57u, z) ^ y ^ key.x;
    y = 0xCD9E8D57u * z;
    z = high_product(0xD2511F53u, old_x) ^ w ^ key.y;
    w = 0xD2511F53u * old_x;
    key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
  }
  const lanes radius = sqrt(-log((TO_LANES(x) + (real)0.5f) * (real)0x1p-32f)), quarters = TO_LANES(y) * (real)0x1p-30f;
  const cplx turn = turned(near_on_circle((quarters - rint(quarters)) * NUMBER(1.57079632679489662)), rint(quarters));
  return make(radius * turn.x, radius * turn.y);
}

INLINE bool carries_noise(Axis axis, int mode, bool odd) {
  return is_kept(axis, mode) && 2 * mode != axis.length && !(odd && mode == 0);
}

// With the symmetries of a real field that is a sine series along the axes in `odd`: a mode whose leading wavenumber is
// negative is the conjugate of its opposite. Nothing is drawn where `spectrum` is 0.
INLINE cplx noise(Band band, uint2 key, uint draw, int odd, Mode m, lanes spectrum) {
  if (!is_any(spectrum) || !carries_noise(band.y, m.y, odd & 2) || !carries_noise(band.z, m.z, odd & 4)) return zero();
  Words x, y, z;
  Lanes re, im;
  for (int lane = 0; lane < LANES; ++lane) {
    const int mode = m.cell * LANES + lane;
    const int leading = !band.x.walls && mode != 0 ? mode : !band.y.walls && m.y != 0 ? m.y : band.z.walls ? 0 : m.z;
    const real kept = carries_noise(band.x, mode, odd & 1) && is_in_sphere(band, mode, m.y, m.z);
    x.each[lane] = mode;
    y.each[lane] = leading < 0 && !band.y.walls ? -m.y : m.y;
    z.each[lane] = leading < 0 && !band.z.walls ? -m.z : m.z;
    re.each[lane] = leading == 0 ? kept * NUMBER(1.41421356237309505) : kept;
    im.each[lane] = leading == 0 ? 0 : leading < 0 ? -kept : kept;
  }
  cplx value = gaussian(x.all, y.all, z.all, (WITH_LANES(uint))draw, key);
  value = make(re.all * value.x, im.all * value.y);
  for (int sines = popcount(odd); sines > 0; --sines) value = make(value.y, -value.x);
  return value;
}
