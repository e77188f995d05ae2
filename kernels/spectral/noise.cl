// Gaussian Fourier coefficients that depend only on the seed, the mode and the draw, so every device, engine and
// resolution sees the same field. The generator is Philox-4x32-10 (Salmon, Moraes, Dror and Shaw, SC11).
//
// Builds on: spectral/modes.cl

static inline uint4 philox(uint4 counter, uint2 key) {
  for (int round = 0; round < 10; ++round) {
    counter = (uint4)(mul_hi(0xCD9E8D57u, counter.z) ^ counter.y ^ key.x, 0xCD9E8D57u * counter.z,
                      mul_hi(0xD2511F53u, counter.x) ^ counter.w ^ key.y, 0xD2511F53u * counter.x);
    key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
  }
  return counter;
}

INLINE bool carries_noise(Axis axis, int mode, bool odd) {
  return is_kept(axis, mode) && 2 * mode != axis.length && !(odd && mode == 0);
}

// Of mean square 1, with the symmetries of a real field that is a sine series along the axes in `odd`.
static inline pair noise_of_mode(Band band, uint2 key, uint draw, int odd, int x, int y, int z) {
  if (!carries_noise(band.x, x, odd & 1) || !carries_noise(band.y, y, odd & 2) || !carries_noise(band.z, z, odd & 4)) {
    return (pair)(0, 0);
  }
  const int leading = !band.x.walls && x != 0 ? x : !band.y.walls && y != 0 ? y : band.z.walls ? 0 : z;
  if (leading < 0) {
    y = band.y.walls ? y : -y;
    z = band.z.walls ? z : -z;
  }
  const uint4 bits = philox((uint4)(x, y, z, draw), key);
  const real radius = sqrt(-log(((real)bits.x + 0.5f) * 0x1p-32f)), turn = (real)bits.y * 0x1p-31f;
  pair value = radius * (pair)(cospi(turn), leading < 0 ? -sinpi(turn) : sinpi(turn));
  if (leading == 0) value = (pair)(sqrt((real)2) * value.x, 0);
  for (int sines = popcount(odd); sines > 0; --sines) value = (pair)(value.y, -value.x);
  return value;
}

INLINE cplx noise(Band band, uint2 key, uint draw, int odd, Mode m) {
  Lanes x, y;
  for (int lane = 0; lane < LANES; ++lane) {
    const pair value = noise_of_mode(band, key, draw, odd, m.cell * LANES + lane, m.y, m.z);
    x.each[lane] = value.x;
    y.each[lane] = value.y;
  }
  return make(x.all, y.all);
}
