// All passes of `selector` stages in one launch, for grids so small that launches would take most of the time.
//
// The work of all groups of all passes is numbered in the order in which launches would do it. A work-group draws the
// next number, waits until the passes before that job's are done, and does the job. It waits only for jobs that running
// groups have drawn, so nothing can deadlock, however few groups the device runs at a time.
//
// Builds on: spectral/fused/stages.cl
// Parameters:
//   ITEMS               in a work-group; a job is as many groups of a pass as fill it
//   SHARED_PAIRS        its local memory, in complex numbers
//   PASSES              in a stage
//   kPassStarts         a list of the jobs before each pass, and last of all jobs
//   FIRST_UPDATE        the first pass that updates the state
//   CHAINS              whether the update does the next stage's first pass, so that only a step starts with that
//   RUN_PASS(n, job)    a statement that does a job of the nth pass, with `shared` and `item`
//   HAS_PTX             whether the device takes the instructions of NVIDIA's GPUs from Volta on

// OpenCL 1.2 has no fence that reaches other work-groups. These do. The others are for Oclgrind.
#if HAS_PTX
INLINE uint jobs_done(global uint* done) {
  uint count;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(count) : "l"(done) : "memory");
  return count;
}
INLINE void count_job(global uint* done) {
  asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(done) : "memory");
}
#else
INLINE uint jobs_done(global uint* done) { return atomic_add(done, 0); }
INLINE void count_job(global uint* done) { atomic_inc(done); }
#endif

#define OPENING_JOBS (CHAINS ? kPassStarts[1] : 0)
#define STAGE_JOBS (kPassStarts[PASSES] - OPENING_JOBS)
#define STEP_JOBS (OPENING_JOBS + STAGES * STAGE_JOBS)

INLINE int jobs_before(int stage) {
  return stage / STAGES * STEP_JOBS + (stage % STAGES > 0 ? OPENING_JOBS + stage % STAGES * STAGE_JOBS : 0);
}

typedef struct {
  int step, stage, pass, index;  // the last within its pass
} Job;

INLINE Job job_of(int ticket) {
  const int in_step = ticket % STEP_JOBS, stage = max(in_step - OPENING_JOBS, 0) / STAGE_JOBS;
  const int in_stage = in_step - stage * STAGE_JOBS;
  Job job = {ticket / STEP_JOBS, stage, 0, in_stage};
  UNROLL for (int pass = 1; pass < PASSES; ++pass) {
    if (in_stage < kPassStarts[pass]) continue;
    job.pass = pass;
    job.index = in_stage - kPassStarts[pass];
  }
  return job;
}

// The group that draws the last number resets both counters for the next launch. They lie in different cache lines.
INLINE int await_job(global uint* counter, int begin, int end) {
  const int ticket = begin + atomic_inc(counter);
  const bool is_last = ticket == end + (int)get_num_groups(0) - 1;
  const uint needed = (is_last ? end : ticket < end ? ticket - job_of(ticket).index : begin) - begin;
  while (jobs_done(counter + 32) < needed) continue;
  if (is_last) counter[0] = counter[32] = 0;
  return ticket;
}

kernel GROUP(ITEMS, 1) void all_passes(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  local pair shared[SHARED_PAIRS];
  local int ticket;
  const uint item = get_local_id(0), first_draw = draw;
  const int begin = jobs_before(variant), end = jobs_before(variant + selector);
  for (;;) {
    if (item == 0) ticket = await_job(counter, begin, end);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ticket >= end) break;
    const Job job = job_of(ticket);
    // An update that goes on with the next stage reads that stage's input.
    selector = CHAINS && job.pass >= FIRST_UPDATE && job.stage + 1 < STAGES;
    variant = job.stage + selector;
    NEXT_INPUT;
    variant = job.stage;
    draw = first_draw + job.step;
    RUN_PASS(job.pass, job.index);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (item == 0) count_job(counter + 32);
  }
}
