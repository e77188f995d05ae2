// One stage of an in-place transform of LANES lines at once. It is included once for each stage.
// Decimation in frequency leaves the result in digit-reversed order; decimation in time starts from that order.
// Given: STAGE (its name), LENGTH, RADIX, SPAN (between a butterfly's legs), TWIDDLES (a place in the tables), IN_TIME.

INLINE void STAGE(global cplx* restrict line, global const pair* restrict tables) {
  for (int block = 0; block < LENGTH; block += RADIX * SPAN) {
    _Pragma("nounroll") for (int k = 0; k < SPAN; ++k) {
      global cplx* legs = line + block + k;
      cplx v[RADIX];
      UNROLL for (int r = 0; r < RADIX; ++r) {
        v[r] = IN_TIME && SPAN > 1 && r > 0 ? times(legs[r * SPAN], tables[TWIDDLES + r * k]) : legs[r * SPAN];
      }
      PASTE(dft, RADIX)(v);
      UNROLL for (int r = 0; r < RADIX; ++r) {
        legs[r * SPAN] = !IN_TIME && SPAN > 1 && r > 0 ? times(v[r], tables[TWIDDLES + r * k]) : v[r];
      }
    }
  }
}
