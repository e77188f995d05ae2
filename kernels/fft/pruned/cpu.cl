// The kernels of a pruned transform on a CPU. A plane goes from the sticks to the points and back in one core's cache.
// The generator supplies the transforms of lines, such as sticks_in().
//
// Builds on: fft/pruned/lines.cl fft/jobs.cl line/cpu/cache.cl
// Parameters:
//   GOES_IN    whether the call starts from coefficients
//   GOES_OUT   whether it ends with them
//   IS_SUMMED  whether the groups add to one box, and so must take turns
//   LINE_ROOM  the values of type `cplx` for a line; a core's room has two lines, then a plane

#define STICKS_IN_A_JOB 16
#define COUNTER ((global uint*)workspace)

INLINE global cplx* own_room(PARAMETERS) { return workspace + call.rooms + get_global_id(0) * call.room_size; }

#define STICKS_KERNEL(name)                                                                                            \
  kernel GROUP(1, 1) void PASTE(name, _kernel)(KERNEL_PARAMETERS) {                                                    \
    const int jobs = (call.extents.sticks + STICKS_IN_A_JOB - 1) / STICKS_IN_A_JOB;                                    \
    FOR_EACH_JOB(job, (uint)(jobs * call.groups), COUNTER) {                                                           \
      Place p = {job / jobs, 0, job % jobs * STICKS_IN_A_JOB, 0, true};                                                \
      NO_UNROLL for (const int end = min(p.number + STICKS_IN_A_JOB, call.extents.sticks); p.number < end; ++p.number) \
          name(ARGUMENTS, p, 0, own_room(ARGUMENTS), tables,                                                           \
               ahead_of(in_sticks(ARGUMENTS, p.group, 0, p.number + 1), 1, call.extents.stick_pitch));                 \
    }                                                                                                                  \
  }

#if GOES_IN
STICKS_KERNEL(sticks_in)
#endif

INLINE void work_on_plane(KERNEL_PARAMETERS, Place p) {
  global cplx *line = own_room(ARGUMENTS), *held = line + LINE_ROOM;
  const Extents e = call.extents;
  const Ahead nothing = ahead_of(line, 1, 0);
  global const cplx* sticks = in_sticks(ARGUMENTS, p.group, p.z, 0);
#if GOES_IN
  NO_UNROLL for (p.number = 0; p.number < e.x_count; ++p.number)
      columns_in(ARGUMENTS, p, held, line, tables, ahead_of(sticks + (p.number + 1) * (e.sticks / e.x_count), 1, 1));
#endif
  NO_UNROLL for (p.number = 0; p.number < NY; ++p.number) {
#if GOES_IN
    rows_in(ARGUMENTS, p, held, line, tables, ahead_of(p.plane + (p.number + 1) * e.x_pitch, 1, 1));
#endif
#if GOES_OUT
    rows_out(ARGUMENTS, p, held, line, tables, nothing);
#endif
  }
#if GOES_OUT
  NO_UNROLL for (p.number = 0; p.number < e.x_count; ++p.number)
      columns_out(ARGUMENTS, p, held, line, tables, ahead_of(p.plane + p.number + 1, 1, e.x_pitch));
#endif
  (void)nothing, (void)sticks;
}

kernel GROUP(1, 1) void planes_kernel(KERNEL_PARAMETERS) {
  const int side_by_side = IS_SUMMED ? 1 : call.groups;
  FOR_EACH_JOB(job, (uint)(NZ * side_by_side), COUNTER) {
    Place p = {job % side_by_side, job / side_by_side, 0, own_room(ARGUMENTS) + 2 * LINE_ROOM, true};
    NO_UNROLL for (; p.group < call.groups; p.group += side_by_side) work_on_plane(ARGUMENTS, tables, p);
  }
}

#if GOES_OUT
STICKS_KERNEL(sticks_out)

kernel GROUP(1, 1) void part_kernel(KERNEL_PARAMETERS) {
  const int span = 1024, jobs = (call.extents.modes + span - 1) / span;
  FOR_EACH_JOB(job, (uint)(jobs * call.groups), COUNTER) {
    const int first = job % jobs * span;
    for (int mode = first; mode < min(first + span, call.extents.modes); ++mode)
      part_bands(ARGUMENTS, job / jobs, mode);
  }
}
#endif
