// One level of butterflies of a transform in place, of LANES lines at once. It is included once for each level. A
// butterfly is a small transform of RADIX elements, its legs. Decimation in frequency multiplies by the twiddle factors
// after each butterfly, and leaves the result in digit-reversed order. Decimation in time multiplies before, and starts
// from that order.
//
// Builds on: line/cpu/cache.cl
// Parameters:
//   LEVEL     the name of the function
//   LENGTH    of the line
//   RADIX     the number of legs
//   SPAN      the distance between two legs
//   TWIDDLES  where the twiddle factors start in `tables`
//   IN_TIME   whether it decimates in time
//   FETCHES   how many values each butterfly fetches ahead

// Butterfly k of a block of RADIX * SPAN elements. It takes its inputs from `v`, and writes its results to the line.
INLINE void PASTE(LEVEL, _butterfly)(cplx* v, global cplx* legs, int k, global const pair* tables, Ahead* ahead) {
  fetch_ahead(ahead, FETCHES);
  UNROLL for (int r = 1; r < RADIX; ++r) v[r] =
      IN_TIME && SPAN > 1 ? times(v[r], tables[TWIDDLES + k * RADIX + r]) : v[r];
  PASTE(dft, RADIX)(v);
  UNROLL for (int r = 0; r < RADIX; ++r) legs[spaced(LENGTH, r * SPAN)] =
      !IN_TIME && SPAN > 1 && r > 0 ? times(v[r], tables[TWIDDLES + k * RADIX + r]) : v[r];
}

INLINE void LEVEL(global cplx* line, global const pair* tables, Ahead* ahead) {
  NO_UNROLL for (int block = 0; block < LENGTH; block += RADIX * SPAN) {
    NO_UNROLL for (int k = 0; k < SPAN; ++k) {
      global cplx* legs = line + spaced(LENGTH, block + k);
      cplx v[RADIX];
      UNROLL for (int r = 0; r < RADIX; ++r) v[r] = legs[spaced(LENGTH, r * SPAN)];
      PASTE(LEVEL, _butterfly)(v, legs, k, tables, ahead);
    }
  }
}
