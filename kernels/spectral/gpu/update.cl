// The GPU's last forward pass, which holds all fields of one CLUSTER, updates their modes and, if `part` is 1, goes on
// with the cluster's NEXT_FIELDS of the next inverse pass.
// Given: what spectral/gpu/column_ends.cl needs, kForwardCluster, LAST_FORWARD (of this cluster), READS_AHEAD (the slots whose
// state is being loaded), HANDS_OVER (whether the next pass takes its modes from registers), and CHOOSE(n, call), which
// calls a macro with the nth next field as a constant.

#if HANDS_OVER
INLINE void NAME(take_over)(PARAMETERS, cplx* next, cplx (*values)[MODE_VALUES], Place p, int field) {
  UNROLL for (int s = 0; s < SEATS; ++s) {
    const Mode m = NAME(mode)(p.cell, NAME(stores)(p, s) ? NAME(result_mode)(p, s) : 0, p.outer);
    const cplx value = hand_over(ARGUMENTS, field, m, values[s]);
    next[s] = NAME(stores)(p, s) ? swapped(value) : zero();
  }
}
#define TAKE(f) NAME(take_over)(ARGUMENTS, next, values, p, p.field = f)
#else
#define TAKE(f) next_load(ARGUMENTS, next, p, p.field = f)
#endif

INLINE void NAME(column)(PARAMETERS, local real* tile, Place p) {
  cplx v[FORWARDS][SEATS], old[SEATS + READS_AHEAD][MOST_READS], values[SEATS][MODE_VALUES];
  // The last field's loads are under way during the transform before it, and the state's first during its own.
  UNROLL for (int f = 0; f < FORWARDS; ++f) {
    if (kForwardCluster[f] == CLUSTER && (f != LAST_FORWARD || f < 2)) NAME(load)(ARGUMENTS, v[f], p, f);
  }
  UNROLL for (int f = 0; f < FORWARDS; ++f) {
    if (f + 1 == LAST_FORWARD && f > 0) NAME(load)(ARGUMENTS, v[f + 1], p, f + 1);
    UNROLL for (int s = 0; s < READS_AHEAD; ++s) {
      if (f == LAST_FORWARD && NAME(stores)(p, s)) read_modes(ARGUMENTS, CLUSTER, NAME(result_at)(p, s), old[s]);
    }
    if (kForwardCluster[f] == CLUSTER) NAME(transform)(v + f, tile, p, tables);
  }
  UNROLL for (int s = 0; s < SEATS; ++s) {
    const int ahead = s + READS_AHEAD;
    if (NAME(stores)(p, ahead)) read_modes(ARGUMENTS, CLUSTER, NAME(result_at)(p, ahead), old[ahead]);
    UNROLL for (int f = 0; f < MODE_VALUES; ++f) values[s][f] = zero();
    if (!NAME(stores)(p, s)) continue;
    UNROLL for (int f = 0; f < FORWARDS; ++f) {
      if (kForwardCluster[f] == CLUSTER) values[s][f] = NAME(result)(ARGUMENTS, p, f, s, v[f][s]);
    }
    write_modes(ARGUMENTS, CLUSTER, NAME(result_at)(p, s), old[s], values[s], 0);
  }
#if NEXT_FIELDS > 0
  barrier(CLK_GLOBAL_MEM_FENCE);  // the column is overwritten in place
  // A round that only feeds the next always goes on, and knowing that saves registers.
  NO_UNROLL for (int n = 0; n < (HANDS_OVER && !REPEATS ? 1 : part) * NEXT_FIELDS; ++n) {
    cplx next[SEATS];
    CHOOSE(n, TAKE);
    next_finish(ARGUMENTS, tile, p, &next);
  }
#endif
}
#undef TAKE
