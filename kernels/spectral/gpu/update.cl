// The GPU's last forward pass. It holds all fields of one cluster, transforms them and updates their modes. If
// `selector` is 1, it goes on with the cluster's fields of the next inverse pass.
//
// Builds on: spectral/gpu/column_ends.cl spectral/update.cl
// Parameters:
//   CLUSTER          the number of the cluster
//   kForwardCluster  a list of the cluster of each forward transform
//   LAST_FORWARD     the last of those in this cluster
//   READS_AHEAD      for how many seats the loads of the state are under way while one seat is updated
//   NEXT_FIELDS      how many fields it takes through the next inverse pass
//   CHOOSE(n, call)  a statement that calls the macro `call` with the number of the nth of those, as a constant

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

INLINE void NAME(column)(PARAMETERS, local real* local_line, Place p) {
  cplx v[FORWARDS][SEATS], old[SEATS + READS_AHEAD][MOST_READS], values[SEATS][MODE_VALUES];
  // Loads overlap with arithmetic: the last field is loaded during the transform before it, and the state of the first
  // seats during the last transform.
  UNROLL for (int f = 0; f < FORWARDS; ++f) {
    if (kForwardCluster[f] == CLUSTER && (f != LAST_FORWARD || f < 2)) NAME(load)(ARGUMENTS, v[f], p, f);
  }
  UNROLL for (int f = 0; f < FORWARDS; ++f) {
    if (f + 1 == LAST_FORWARD && f > 0) NAME(load)(ARGUMENTS, v[f + 1], p, f + 1);
    UNROLL for (int s = 0; s < READS_AHEAD; ++s) {
      if (f == LAST_FORWARD && NAME(stores)(p, s)) read_modes(ARGUMENTS, CLUSTER, NAME(result_at)(p, s), old[s]);
    }
    if (kForwardCluster[f] == CLUSTER) NAME(transform)(v + f, local_line, p, tables);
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
  NO_UNROLL for (int n = 0; n < (HANDS_OVER && !REPEATS ? 1 : selector) * NEXT_FIELDS; ++n) {
    cplx next[SEATS];
    CHOOSE(n, TAKE);
    next_finish(ARGUMENTS, local_line, p, &next);
  }
#endif
}
#undef TAKE
