// One pass of a pruned transform on a GPU. It is included once for each pass.
//
// Builds on: fft/pruned/lines.cl
// Parameters:
//   KERNEL       its name
//   ALONG        0 for sticks, 1 for columns, 2 for rows
//   THREADS      the work-items that share a line
//   SEATS        the elements that each holds
//   LINES        in a work-group. Neighbouring sticks or columns alternate among its work-items
//   LINE_PAIRS   the local memory of a line
//   IS_SUMMED    whether the groups add to one box, and so must take turns
//   TRANSFORMS   statements that transform the line at `p`

kernel GROUP(LINES* THREADS, 1) void KERNEL(KERNEL_PARAMETERS) {
  local pair shared[LINES * LINE_PAIRS];
  const uint item = get_local_id(0), own = ALONG < 2 ? item % LINES : item / THREADS;
  const uint t = ALONG < 2 ? item / LINES : item % THREADS;
  local real* local_line = (local real*)(shared + (ALONG < 2 ? own : own * LINE_PAIRS));
  const Extents e = call.extents;
  // The groups vary fastest, so that all find the potential and the map in the cache.
  const uint across = ALONG == 0 ? e.sticks : ALONG == 1 ? e.x_pitch : NY, lines = across * (ALONG == 0 ? 1 : NZ);
  const uint side_by_side = IS_SUMMED ? 1 : call.groups, wanted = get_group_id(0) / side_by_side * LINES + own;
  const uint line = min(wanted, lines - 1);
  Place p = {get_group_id(0) % side_by_side, line / across, line % across, 0, wanted < lines};
  do {
    cplx held[SEATS];
    p.plane = workspace + call.planes + ((ulong)p.group * NZ + p.z) * (NY * e.x_pitch);
    TRANSFORMS;
  } while (IS_SUMMED && ++p.group < call.groups);
}
