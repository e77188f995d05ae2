// One stage of a Stockham transform of BATCH lines, with the exchange that follows it. It is included once a stage.
// Given: STAGE (its name), LINE, PARTS, SEATS, RADIX, SPAN (the length transformed so far), TWIDDLES (a place in the
// tables), NEXT_RADIX (0 at the end), PAD_EVERY and PAD (gaps in local memory, against bank conflicts).
// If the stage JOINS several teams, they act as one, and each work-item has the same butterflies of every team's line.
// NEXT_JOINS is that number for the next stage. The teams' tiles are TEAM_STRIDE apart.
#define ITEM_IN(teams) (teams > 1 ? t + team * LINE.threads : t)
#define SLOT_IN(teams) (s % (SEATS / teams))
#define TILE_IN(teams) (teams > 1 ? tile + (s / (SEATS / teams) - team) * TEAM_STRIDE : tile)

#if NEXT_RADIX > 0
INLINE void PASTE(STAGE, _exchange)(cplx* v, local real* tile, uint t, int team) {
  cplx next[SEATS];
  UNROLL for (int s = 0; s < SEATS; ++s) next[s] = zero();
  UNROLL for (int turn = 0; turn < PARTS; ++turn) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < SEATS; ++s) {
      const Line line = joined(LINE, JOINS);
      const uint item = ITEM_IN(JOINS), slot = SLOT_IN(JOINS), j = butterfly_in(line, RADIX, item, slot),
                 block = j / SPAN;
      const uint to = block * (SPAN * RADIX) + block / (PAD_EVERY / (SPAN * RADIX)) * PAD + j % SPAN + s % RADIX * SPAN;
      if (is_held(line, RADIX, item, slot)) put_local(LINE, TILE_IN(JOINS), to, turn, v[s]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < SEATS; ++s) {
      const Line line = joined(LINE, NEXT_JOINS);
      const uint item = ITEM_IN(NEXT_JOINS), slot = SLOT_IN(NEXT_JOINS);
      // Where it can be, the padding is split into the work-item's share and a constant.
      const uint from = element_in(line, NEXT_RADIX, item, slot), offset = element_in(line, NEXT_RADIX, 0, slot);
      const bool splits = offset % PAD_EVERY == 0 || offset % PAD_EVERY + line.threads <= PAD_EVERY;
      const uint gaps = splits ? item / PAD_EVERY + offset / PAD_EVERY : from / PAD_EVERY;
      if (is_held(line, NEXT_RADIX, item, slot))
        get_local(LINE, TILE_IN(NEXT_JOINS), from + gaps * PAD, turn, &next[s]);
    }
  }
  UNROLL for (int s = 0; s < SEATS; ++s) v[s] = next[s];
}
#endif

INLINE void STAGE(cplx (*v)[SEATS], local real* tile, uint t, int team, global const pair* tables) {
  const Line shared_line = joined(LINE, JOINS);
  pair w[SEATS];
  UNROLL for (int s = 0; s < SEATS; ++s) {
    const int r = s % RADIX, half_way = r == 12 || (r > 4 && r % 4 != 0) ? (r - 1) / 4 * 4 : r / 2;
    if (SPAN == 1 || r == 0 || !is_held(shared_line, RADIX, 0, SLOT_IN(JOINS))) continue;
    const uint j = butterfly_in(shared_line, RADIX, ITEM_IN(JOINS), SLOT_IN(JOINS));
    // Products are cheaper than loads. A second load keeps their chains, and so their rounding, short.
    w[s] = r == 1 || (r == 4 && RADIX > 8) ? tables[TWIDDLES + r * (j % SPAN)]
                                           : times(w[s - r + half_way], w[s - half_way]);
  }
  UNROLL for (int line = 0; line < BATCH; ++line) {
    UNROLL for (int s = 0; s + RADIX <= SEATS; s += RADIX) {
      if (!is_held(shared_line, RADIX, 0, SLOT_IN(JOINS))) continue;
      UNROLL for (int r = 1; r < RADIX; ++r) {
        if (SPAN > 1) v[line][s + r] = times(v[line][s + r], w[s + r]);
      }
      PASTE(dft, RADIX)(v[line] + s);
    }
#if NEXT_RADIX > 0
    PASTE(STAGE, _exchange)(v[line], tile, t, team);
#endif
  }
}
#undef ITEM_IN
#undef SLOT_IN
#undef TILE_IN
