// How the cores of a CPU share a launch. Each work-item is one core. It starts with the job of its own number, and
// draws further ones from a counter that starts at zero.
//
// Builds on: codegen/numbers.cl

INLINE uint job_after(uint job, global uint* counter) {
  return get_global_size(0) == 1 ? job + 1 : get_global_size(0) + atomic_inc(counter);
}
#define FOR_EACH_JOB(job, jobs, counter) for (uint job = get_global_id(0); job < (jobs); job = job_after(job, counter))
