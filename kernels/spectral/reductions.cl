// Sums, minima and maxima in a fixed order, so that they are the same from run to run: each job leaves one partial
// result, and finish_reductions joins those. A NaN anywhere gives NaN.
//
// Builds on: spectral/round.cl
// Parameters:
//   REDUCTIONS       how many the round has
//   kReductionKinds  a list of the kind of each: KIND_SUM, KIND_MIN or KIND_MAX
//   kScalarIndices   a list of where each result goes in `scalars`
//   PARTIALS         the number of jobs
//   SUM_WEIGHT       the factor that turns a sum into a mean

#define KIND_SUM 0
#define KIND_MIN 1
#define KIND_MAX 2
#define JOIN(kind, a, b) \
  ((kind) == KIND_SUM ? (a) + (b) : (((kind) == KIND_MIN ? (a) < (b) : (a) > (b)) | ((a) != (a))) ? (a) : (b))

INLINE real neutral(int kind) { return kind == KIND_SUM ? 0 : kind == KIND_MIN ? INFINITY : -INFINITY; }

typedef struct {
  lanes of[REDUCTIONS + 1];
} Totals;

INLINE Totals no_totals(void) {
  Totals totals;
  UNROLL for (int r = 0; r < REDUCTIONS; ++r) totals.of[r] = (lanes)neutral(kReductionKinds[r]);
  return totals;
}

INLINE void accumulate(Totals* totals, const Totals* terms, lanes valid) {
  UNROLL for (int r = 0; r < REDUCTIONS; ++r) {
    const lanes term = choose(valid, terms->of[r], (lanes)neutral(kReductionKinds[r]));
    totals->of[r] = JOIN(kReductionKinds[r], totals->of[r], term);
  }
}

// Work-item 0 gets the result. `shared` has room for one value from each of the group's `items`.
INLINE real join_group(int kind, real value, local real* shared, int item, int items) {
  for (int left = items; left > 1; left = (left + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < left / 2) value = JOIN(kind, value, shared[item + (left + 1) / 2]);
  }
  return value;
}

INLINE void write_partials(global real* partials, index_t job, const Totals* totals, local real* shared, int item,
                           int items) {
  UNROLL for (int r = 0; r < REDUCTIONS; ++r) {
    const Lanes total = {totals->of[r]};
    real value = total.each[0];
    UNROLL for (int lane = 1; lane < LANES; ++lane) value = JOIN(kReductionKinds[r], value, total.each[lane]);
    if (items > 1) value = join_group(kReductionKinds[r], value, shared, item, items);
    if (item == 0) partials[r * (index_t)PARTIALS + job] = value;
  }
}

#if REDUCTIONS > 0
kernel GROUP(SWEEP_GROUP, 1) void finish_reductions(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  local real shared[SWEEP_GROUP];
  const int r = get_group_id(0), kind = kReductionKinds[r], item = get_local_id(0);
  real value = neutral(kind), lost = 0;  // Kahan's summation keeps what rounding has lost
  for (index_t job = item; job < PARTIALS; job += SWEEP_GROUP) {
    const real partial = partials[r * (index_t)PARTIALS + job] - lost, joined = JOIN(kind, value, partial);
    if (kind == KIND_SUM && isfinite(joined)) lost = (joined - value) - partial;
    value = joined;
  }
  value = join_group(kind, value, shared, item, SWEEP_GROUP);
  if (item == 0) scalars[kScalarIndices[r]] = kind == KIND_SUM ? value * SUM_WEIGHT : value;
}
#endif
