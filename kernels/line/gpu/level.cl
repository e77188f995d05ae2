// One level of butterflies of a Stockham transform, with the exchange that follows it. It is included once for each
// level.
//
// Several teams of work-items may each transform lines of their own. In a level that joins them they act as one team,
// and each work-item has the same few butterflies of every team's line.
//
// Builds on: line/gpu/shared_line.cl
// Parameters:
//   LEVEL        the name of the function
//   LINE         the `Line`
//   TURNS        LINE.turns, as a number
//   SEATS        the elements of one line that a work-item holds
//   BATCH        the lines that it holds, which share their twiddle factors
//   RADIX        the inputs of a butterfly
//   SPAN         the length of the transforms that the earlier levels have completed
//   TWIDDLES     where the powers of exp(-2πi / (SPAN * RADIX)) start in `tables`
//   NEXT_RADIX   the radix of the next level, or 0 for the last
//   JOINS        the teams that act as one in this level
//   NEXT_JOINS   the same for the next level
//   TEAM_STRIDE  the reals from one team's local memory to the next
//   PAD_EVERY    after so many elements local memory has a gap, which spreads accesses over its banks
//   PAD          the elements in that gap

#define ITEM_IN(teams) (teams > 1 ? t + team * LINE.threads : t)
#define SEAT_IN(teams) (s % (SEATS / teams))
#define LOCAL_LINE_IN(teams) (teams > 1 ? local_line + (s / (SEATS / teams) - team) * TEAM_STRIDE : local_line)

#if NEXT_RADIX > 0
INLINE void PASTE(LEVEL, _exchange)(cplx* v, local real* local_line, uint t, int team) {
  cplx next[SEATS];
  UNROLL for (int s = 0; s < SEATS; ++s) next[s] = zero();
  UNROLL for (int turn = 0; turn < TURNS; ++turn) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < SEATS; ++s) {
      const Line line = joined(LINE, JOINS);
      const uint item = ITEM_IN(JOINS), seat = SEAT_IN(JOINS), j = butterfly_in(line, RADIX, item, seat),
                 block = j / SPAN;
      const uint to = block * (SPAN * RADIX) + block / (PAD_EVERY / (SPAN * RADIX)) * PAD + j % SPAN + s % RADIX * SPAN;
      if (is_held(line, RADIX, item, seat)) put_local(LINE, LOCAL_LINE_IN(JOINS), to, turn, v[s]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < SEATS; ++s) {
      const Line line = joined(LINE, NEXT_JOINS);
      const uint item = ITEM_IN(NEXT_JOINS), seat = SEAT_IN(NEXT_JOINS);
      // Where possible, the gaps before `from` are a term of the work-item plus a constant, which saves a division.
      const uint from = element_in(line, NEXT_RADIX, item, seat), offset = element_in(line, NEXT_RADIX, 0, seat);
      const bool separates = offset % PAD_EVERY == 0 || offset % PAD_EVERY + line.threads <= PAD_EVERY;
      const uint gaps = separates ? item / PAD_EVERY + offset / PAD_EVERY : from / PAD_EVERY;
      if (is_held(line, NEXT_RADIX, item, seat))
        get_local(LINE, LOCAL_LINE_IN(NEXT_JOINS), from + gaps * PAD, turn, &next[s]);
    }
  }
  UNROLL for (int s = 0; s < SEATS; ++s) v[s] = next[s];
}
#endif

INLINE void LEVEL(cplx (*v)[SEATS], local real* local_line, uint t, int team, global const pair* tables) {
  const Line shared_line = joined(LINE, JOINS);
  pair w[SEATS];
  UNROLL for (int s = 0; s < SEATS; ++s) {
    const int r = s % RADIX, half_way = r == 12 || (r > 4 && r % 4 != 0) ? (r - 1) / 4 * 4 : r / 2;
    if (SPAN == 1 || r == 0 || !is_held(shared_line, RADIX, 0, SEAT_IN(JOINS))) continue;
    const uint j = butterfly_in(shared_line, RADIX, ITEM_IN(JOINS), SEAT_IN(JOINS));
    // Factor r is the rth power of factor 1. A product of two lower powers is cheaper than a load; but in a large
    // butterfly factor 4 is loaded too, so that rounding errors do not pile up.
    w[s] = r == 1 || (r == 4 && RADIX > 8) ? tables[TWIDDLES + r * (j % SPAN)]
                                           : times(w[s - r + half_way], w[s - half_way]);
  }
  UNROLL for (int line = 0; line < BATCH; ++line) {
    UNROLL for (int s = 0; s + RADIX <= SEATS; s += RADIX) {
      if (!is_held(shared_line, RADIX, 0, SEAT_IN(JOINS))) continue;
      UNROLL for (int r = 1; r < RADIX; ++r) {
        if (SPAN > 1) v[line][s + r] = times(v[line][s + r], w[s + r]);
      }
      PASTE(dft, RADIX)(v[line] + s);
    }
#if NEXT_RADIX > 0
    PASTE(LEVEL, _exchange)(v[line], local_line, t, team);
#endif
  }
}
#undef ITEM_IN
#undef SEAT_IN
#undef LOCAL_LINE_IN
