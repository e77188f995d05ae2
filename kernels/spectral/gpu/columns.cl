// The kernel of a GPU pass along y or z. A work-group takes LINES columns that are neighbours along x, so its accesses
// coalesce. `part` is the first plane of a y pass in 3-D.
// Given: NAME(column), THREADS, LINES, GROUP_WIDTH, LOCAL_PAIRS, and FIELDS: those with work-groups of their own, or 0
// for no kernel.
#if FIELDS > 0
kernel GROUP(GROUP_WIDTH, LINES* THREADS / GROUP_WIDTH) void NAME(columns)(KERNEL_PARAMETERS) {
  local pair shared[LOCAL_PAIRS];
  const uint w = get_local_id(0) % LINES, tiles = BAND.layout.cells / LINES;
  const uint group = (IS_INVERSE && ALONG == DIMENSIONS - 1 ? group_from_the_end() : get_group_id(0)) / SPLIT;
  Place p = {get_local_id(LINES > 1) % THREADS, cell_in_own(rank, group % tiles * LINES + w), group / tiles % FIELDS,
             group / tiles / FIELDS};
  p.outer = ALONG == 2 ? mode_in_own_row(Y_AXIS, rank, p.slab) : DIMENSIONS == 3 ? part + p.slab : 0;
  p.residue = get_group_id(0) % SPLIT;
  NAME(column)(ARGUMENTS, (local real*)shared + w * (LINE.parts == 1 ? 2 : 1), p);
}
#endif
#undef AXIS
