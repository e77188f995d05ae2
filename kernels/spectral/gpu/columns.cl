// The kernel of a GPU pass along y or z, around NAME(column). A work-group takes a strip of columns that are neighbours
// along x, so that its work-items access neighbouring addresses. `selector` is the first plane of a y pass in 3-D.
//
// Builds on: spectral/gpu/column_ends.cl
// Parameters:
//   FIELDS       the number of fields that have work-groups of their own, or 0 for no kernel
//   THREADS      the work-items that share a column
//   LINES        the columns in a strip
//   GROUP_WIDTH  the size of a work-group along its first dimension
//   GROUP_DEPTH  the members of an ensemble that share it
//   LOCAL_PAIRS  its local memory for each, in complex numbers

#if FIELDS > 0
// The work of one group. `w` is a work-item's column in the strip, and `t` its number among those that share it.
INLINE void NAME(group)(PARAMETERS, local pair* shared, uint number, uint w, uint t) {
  const uint strips = BAND.layout.cells / LINES, group = number / COLUMN_PARTS;
  Place p = {t,
             cell_in_own(rank, group % strips * LINES + w),
             group / strips % FIELDS,
             group / strips / FIELDS,
             0,
             number % COLUMN_PARTS};
  p.outer = ALONG == 2 ? mode_in_own_row(Y_AXIS, rank, p.slab) : DIMENSIONS == 3 ? selector + p.slab : 0;
  // Where groups share a launch, several may share their barriers too, and none can leave.
  if (ALONG == 2 && MAY_LEAVE && !RUNS_STAGES && !is_in_sphere(BAND, group % strips * LINES, p.outer, 0)) return;
  NAME(column)(ARGUMENTS, (local real*)shared + w * (LINE.turns == 1 ? 2 : 1), p);
}

#if !RUNS_STAGES
kernel DEEP_GROUP(GROUP_WIDTH, LINES* THREADS / GROUP_WIDTH, GROUP_DEPTH) void NAME(columns)(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  local pair shared[LOCAL_PAIRS * GROUP_DEPTH];
  NAME(group)(ARGUMENTS, shared + get_local_id(2) % GROUP_DEPTH * LOCAL_PAIRS,
              IS_INVERSE && ALONG == DIMENSIONS - 1 ? group_from_the_end() : get_group_id(0), get_local_id(0) % LINES,
              get_local_id(LINES > 1) % THREADS);
}
#endif
#endif
