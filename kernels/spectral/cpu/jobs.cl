// The CPU shape: each work-item is one core. It draws jobs from a counter, keeps its lines in its own stretch of
// `scratch`, and works on LANES lines at once. There are no barriers.
//
// Builds on: spectral/fused/buffers.cl
// Parameters:
//   SCRATCH_CELLS  the size of that stretch

// The work-item that draws the last number resets the counter for the next launch.
INLINE int next_job(global int* counter, int jobs) {
  const int job = atomic_inc(counter);
  if (job == jobs + (int)get_global_size(0) - 1) atomic_xchg(counter, 0);
  return job;
}
#if RUNS_STAGES
#define FOR_JOBS(job, jobs) NO_UNROLL for (int job = 0; job < (jobs); ++job)
#else
#define FOR_JOBS(job, jobs) for (int job; (job = next_job(counter, jobs)) < (jobs);)
#endif

INLINE global cplx* own_scratch(global cplx* scratch) { return scratch + get_global_id(0) * SCRATCH_CELLS; }

// To fetch a line that runs through every rank's block.
INLINE Ahead across_blocks(global const cplx* first, bool wanted) {
  const Ahead ahead = {(size_t)first, sizeof(cplx) * (DIMENSIONS == 3 ? OWNER_STRIDE : BLOCK), sizeof(cplx) * wanted,
                       RANKS, 0};
  return ahead;
}
