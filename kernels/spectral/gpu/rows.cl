// The GPU pass along x: to the grid points, through the pointwise terms and back, all in registers. Its ends are
// seat_mode(), seat_input() and store_row(), of spectral/gpu/single_row.cl or spectral/gpu/twin_rows.cl.
//
// Where the fields are too many for the registers, teams of work-items share them out. The teams join for the level
// next to the points, so that each work-item has all fields at a few points. If that is not enough, the pass stashes:
// it loads each field only when its turn comes, and fields wait in private memory.
//
// Builds on: spectral/gpu/row_modes.cl
// Parameters:
//   INVERSE_BATCH  the fields that one call of INVERSE transforms
//   FORWARD_BATCH  the same for FORWARD
//   STASHES        0 if no field waits in private memory, 1 if some do, 2 if all do, in loops that are not unrolled

#if STASHES == 2
#define STASH_UNROLL NO_UNROLL
#else
#define STASH_UNROLL UNROLL
#endif
#define IN_A_TEAM(fields) ((fields + TEAMS - 1) / TEAMS)
#define TEAM_SEATS (SEATS / TEAMS)
// A copy of the code for each team, in which its number is a constant.
#define AS_TEAM(g) UNROLL for (int g = 0; g < TEAMS; ++g) if ((uint)g == team)

INLINE void transform_rows(PARAMETERS, local real* local_line, RowPlace row, Totals* totals) {
  const uint t = row.t, team = row.team;
  const bool active = row.active;
  const int y = row.y, slab = row.slab;
  cplx v[IN_A_TEAM(VALUES)][SEATS];
#if STASHES
  STASH_UNROLL for (int f = 0; f < INVERSES; ++f) {
    cplx own[SEATS];
    UNROLL for (int s = 0; s < SEATS; ++s) own[s] =
        seat_input(ARGUMENTS, f, t, s, seat_mode(ARGUMENTS, f, t, s, y, slab), y, slab);
    INVERSE(&own, local_line, t, team, tables);
    UNROLL for (int s = 0; s < SEATS; ++s) v[f][s] = own[s];
  }
#else
  AS_TEAM(g) UNROLL for (int n = 0; n < IN_A_TEAM(VALUES) * SEATS; ++n) {
    const int f = n / SEATS * TEAMS + g;
    v[n / SEATS][n % SEATS] = f < INVERSES ? seat_mode(ARGUMENTS, f, t, n % SEATS, y, slab) : zero();
  }
  // This keeps the loads together, so that memory's latency is paid once. The mirrors then come from the cache.
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int first = 0; first < IN_A_TEAM(INVERSES); first += INVERSE_BATCH) {
    AS_TEAM(g) UNROLL for (int n = 0; n < SEATS * INVERSE_BATCH; ++n) {
      const int i = first + n % INVERSE_BATCH, s = n / INVERSE_BATCH, f = i * TEAMS + g;
      v[i][s] = f < INVERSES ? seat_input(ARGUMENTS, f, t, s, v[i][s], y, slab) : zero();
    }
    INVERSE(v + first, local_line, t, team, tables);
  }
#endif

  const Line points = joined(LINE, TEAMS);
  STASH_UNROLL for (int s = 0; s < TEAM_SEATS; ++s) {
    if (!active || !is_held(points, POINT_RADIX, t + team * THREADS, s)) continue;
    cplx values[VALUES];
    UNROLL for (int f = 0; f < INVERSES; ++f) values[f] = v[f / TEAMS][f % TEAMS * TEAM_SEATS + s];
    visit_element(ARGUMENTS, 0, element_in(points, POINT_RADIX, t + team * THREADS, s), y,
                  DIMENSIONS == 3 ? selector + slab : 0, values, totals);
    UNROLL for (int f = 0; f < FORWARDS; ++f) v[f / TEAMS][f % TEAMS * TEAM_SEATS + s] = values[f];
  }

  barrier(CLK_GLOBAL_MEM_FENCE);  // the rows are overwritten in place
  STASH_UNROLL for (int first = 0; first < IN_A_TEAM(FORWARDS); first += FORWARD_BATCH) {
    cplx own[FORWARD_BATCH][SEATS];
    UNROLL for (int n = 0; n < FORWARD_BATCH * SEATS; ++n) own[n / SEATS][n % SEATS] = v[first + n / SEATS][n % SEATS];
    FORWARD(own, local_line, t, team, tables);
    UNROLL for (int i = 0; i < FORWARD_BATCH; ++i) {
      const int f = (first + i) * TEAMS + team;
      store_row(ARGUMENTS, min(f, FORWARDS - 1), own[i], local_line, t, active && f < FORWARDS, y, slab);
    }
  }
}
