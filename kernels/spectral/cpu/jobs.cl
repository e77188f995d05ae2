// The CPU shape: each work-item is one core. It draws jobs from a counter, keeps its lines in its own part of
// `scratch`, and works on LANES lines at once. There are no barriers. Given: SCRATCH_CELLS.

// The work-item that draws the last number resets the counter for the next launch.
INLINE int next_job(global int* counter, int jobs) {
  const int job = atomic_inc(counter);
  if (job == jobs + (int)get_global_size(0) - 1) atomic_xchg(counter, 0);
  return job;
}
#define FOR_JOBS(job, jobs) for (int job; (job = next_job(counter, jobs)) < (jobs);)

INLINE global cplx* own_scratch(global cplx* scratch) { return scratch + get_global_id(0) * SCRATCH_CELLS; }

// Cells that will be needed soon, in runs of `run` that lie `step` apart and start `stride` apart. A transform fetches
// about a line's worth into the cache between its butterflies, so that waiting for memory and arithmetic overlap.
// A fetch never faults.
typedef struct {
  size_t address, step, stride;
  uint run, done;
} Ahead;

INLINE Ahead ahead_of(global const cplx* first, uint run, uint stride) {
  const Ahead ahead = {(size_t)first, 1, stride, run, 0};
  return ahead;
}

// A line with a part in each rank's block.
INLINE Ahead across_blocks(global const cplx* first, bool wanted) {
  const Ahead ahead = {(size_t)first, DIMENSIONS == 3 ? OWNER_STRIDE : BLOCK, wanted, RANKS, 0};
  return ahead;
}

INLINE void fetch_ahead(Ahead* ahead, int cells) {
#if defined(__x86_64__) || defined(__aarch64__)
  UNROLL for (int n = 0; n < 16; ++n) {
    if (n >= cells || DIMENSIONS == 1) continue;
    UNROLL for (uint byte = 0; byte < sizeof(cplx); byte += 64)
        __builtin_prefetch((const char*)(ahead->address + byte), 0, 2);
    ahead->address +=
        sizeof(cplx) * (++ahead->done % ahead->run != 0 ? ahead->step : ahead->stride - (ahead->run - 1) * ahead->step);
  }
#endif
}

// Where a line keeps an element. At a power of two, gaps keep a butterfly's legs out of one set of the cache.
INLINE size_t spaced(int length, size_t position) {
  return length >= 256 && (length & (length - 1)) == 0 ? position + position / 32 : position;
}
