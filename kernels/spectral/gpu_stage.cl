// One stage of a Stockham transform, and the exchange that follows it. It is included once for each stage.
// Given: STAGE (its name), LINE, SLOTS, RADIX, SPAN (the length transformed so far), TWIDDLES (a place in the tables),
// NEXT_RADIX (0 at the end), PAD_EVERY and PAD (gaps in local memory, against bank conflicts).

INLINE void STAGE(cplx* v, local real* tile, uint t, global const pair* tables) {
  UNROLL for (int first = 0; first + RADIX <= SLOTS; first += RADIX) {
    if (!is_held(LINE, RADIX, 0, first)) continue;
#if SPAN > 1
    const uint k = butterfly_in(LINE, RADIX, t, first) % SPAN;
    pair w[RADIX];
    UNROLL for (int r = 1; r < RADIX; ++r) {
      // Products are cheaper than loads. A second load keeps their chains, and so their rounding, short.
      if (r == 1 || (r == 4 && RADIX > 8)) {
        w[r] = tables[TWIDDLES + r * k];
      } else {
        w[r] = r > 4 && r % 4 != 0 ? times(w[r % 4], w[r - r % 4])
               : r == 12           ? times(w[4], w[8])
                                   : times(w[r / 2], w[r - r / 2]);
      }
      v[first + r] = times(v[first + r], w[r]);
    }
#endif
    PASTE(dft, RADIX)(v + first);
  }
#if NEXT_RADIX > 0
  cplx next[SLOTS];
  UNROLL for (int s = 0; s < SLOTS; ++s) next[s] = zero();
  UNROLL for (int turn = 0; turn < 2; ++turn) {
    if (turn == LINE.parts) continue;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < SLOTS; ++s) {
      const uint j = butterfly_in(LINE, RADIX, t, s), block = j / SPAN;
      const uint to = block * (SPAN * RADIX) + block / (PAD_EVERY / (SPAN * RADIX)) * PAD + j % SPAN + s % RADIX * SPAN;
      if (is_held(LINE, RADIX, t, s)) put_local(LINE, tile, to, turn, v[s]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < SLOTS; ++s) {
      // Where it can be, the padding is split into the work-item's share and a constant.
      const uint from = element_in(LINE, NEXT_RADIX, t, s), offset = element_in(LINE, NEXT_RADIX, 0, s);
      const bool splits = offset % PAD_EVERY == 0 || offset % PAD_EVERY + LINE.threads <= PAD_EVERY;
      const uint gaps = splits ? t / PAD_EVERY + offset / PAD_EVERY : from / PAD_EVERY;
      if (is_held(LINE, NEXT_RADIX, t, s)) get_local(LINE, tile, from + gaps * PAD, turn, &next[s]);
    }
  }
  UNROLL for (int s = 0; s < SLOTS; ++s) v[s] = next[s];
#endif
}
