// One stage of an in-place transform of LANES lines at once. It is included once for each stage.
// Decimation in frequency leaves the result in digit-reversed order; decimation in time starts from that order.
// Given: STAGE (its name), LENGTH, RADIX, SPAN (between a butterfly's legs), TWIDDLES (a place in the tables), IN_TIME,
// FETCHES (how many cells each butterfly fetches ahead).

// Butterfly k of a block, from registers into its legs.
INLINE void PASTE(STAGE, _butterfly)(cplx* v, global cplx* legs, int k, global const pair* tables, Ahead* ahead) {
  fetch_ahead(ahead, FETCHES);
  UNROLL for (int r = 1; r < RADIX; ++r) v[r] = IN_TIME ? times(v[r], tables[TWIDDLES + k * RADIX + r]) : v[r];
  PASTE(dft, RADIX)(v);
  UNROLL for (int r = 0; r < RADIX; ++r) legs[spaced(LENGTH, r * SPAN)] =
      !IN_TIME && r > 0 ? times(v[r], tables[TWIDDLES + k * RADIX + r]) : v[r];
}

INLINE void STAGE(global cplx* line, global const pair* tables, Ahead* ahead) {
  NO_UNROLL for (int block = 0; block < LENGTH; block += RADIX * SPAN) {
    NO_UNROLL for (int k = 0; k < SPAN; ++k) {
      global cplx* legs = line + spaced(LENGTH, block + k);
      cplx v[RADIX];
      UNROLL for (int r = 0; r < RADIX; ++r) v[r] = legs[spaced(LENGTH, r * SPAN)];
      PASTE(STAGE, _butterfly)(v, legs, k, tables, ahead);
    }
  }
}
