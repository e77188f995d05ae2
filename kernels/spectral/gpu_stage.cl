// One stage of a Stockham transform of BATCH lines, with the exchange that follows it. It is included once a stage.
// Given: STAGE (its name), LINE, PARTS, SLOTS, RADIX, SPAN (the length transformed so far), TWIDDLES (a place in the
// tables), NEXT_RADIX (0 at the end), PAD_EVERY and PAD (gaps in local memory, against bank conflicts).

#if NEXT_RADIX > 0
INLINE void PASTE(STAGE, _exchange)(cplx* v, local real* tile, uint t) {
  cplx next[SLOTS];
  UNROLL for (int s = 0; s < SLOTS; ++s) next[s] = zero();
  UNROLL for (int turn = 0; turn < PARTS; ++turn) {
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
}
#endif

INLINE void STAGE(cplx (*v)[SLOTS], local real* tile, uint t, global const pair* tables) {
  pair w[SLOTS];
  UNROLL for (int s = 0; s < SLOTS; ++s) {
    const int r = s % RADIX, half_way = r == 12 || (r > 4 && r % 4 != 0) ? (r - 1) / 4 * 4 : r / 2;
    if (SPAN == 1 || r == 0 || !is_held(LINE, RADIX, 0, s)) continue;
    // Products are cheaper than loads. A second load keeps their chains, and so their rounding, short.
    w[s] = r == 1 || (r == 4 && RADIX > 8) ? tables[TWIDDLES + r * (butterfly_in(LINE, RADIX, t, s) % SPAN)]
                                           : times(w[s - r + half_way], w[s - half_way]);
  }
  UNROLL for (int line = 0; line < BATCH; ++line) {
    UNROLL for (int first = 0; first + RADIX <= SLOTS; first += RADIX) {
      if (!is_held(LINE, RADIX, 0, first)) continue;
      UNROLL for (int r = 1; r < RADIX; ++r) {
        if (SPAN > 1) v[line][first + r] = times(v[line][first + r], w[first + r]);
      }
      PASTE(dft, RADIX)(v[line] + first);
    }
#if NEXT_RADIX > 0
    PASTE(STAGE, _exchange)(v[line], tile, t);
#endif
  }
}
