// A GPU pass along y or z. A work-group takes LINES columns that are neighbours along x, so its accesses coalesce.
// A column too long for one group is shared by SPLIT of them: each reads all of it, and computes the results whose
// index leaves its own residue.
// Given: what fused_column.cl needs, IS_INVERSE, FIELDS, TRANSFORM, LINE, THREADS, LINES, SLOTS, TILE_PAIRS,
// ENTRY_RADIX and EXIT_RADIX (those of the first and last stages), SPLIT, SPLIT_ROOTS, HAS_KERNEL, NEXT_FIELDS,
// HANDS_OVER (whether the next round's inverse pass takes the modes from registers, with no update).
#define UPDATES (!IS_INVERSE && ALONG == DIMENSIONS - 1)
// The update needs all fields of a column at once; any other pass gives each field its own group.
#define HELD_FIELDS (UPDATES ? FIELDS : 1)

// Whether a slot may hold a kept mode, if its element e stands for number `step * e + offset` of the column.
INLINE bool NAME(may_keep)(int radix, int slot, int step, int offset) {
  return may_hold(LINE, radix, slot, -offset, (AXIS.limit - offset) / step) ||
         may_hold(LINE, radix, slot, (AXIS.length - AXIS.limit - offset) / step, AXIS.length);
}

INLINE void NAME(load)(PARAMETERS, cplx* v, Place p, int field) {
  UNROLL for (int s = 0; s < SLOTS; ++s) {
    v[s] = zero();
    UNROLL for (int offset = 0; offset < SPLIT * LINE_LENGTH; offset += LINE_LENGTH) {
      if (!is_held(LINE, ENTRY_RADIX, 0, s) || (IS_INVERSE && !NAME(may_keep)(ENTRY_RADIX, s, 1, offset))) continue;
      const uint index = offset + (is_held(LINE, ENTRY_RADIX, p.t, s) ? element_in(LINE, ENTRY_RADIX, p.t, s) : 0);
      const cplx value = IS_INVERSE ? NAME(inverse_input)(ARGUMENTS, field, p.cell, index, p.outer)
                                    : NAME(forward_input)(ARGUMENTS, field, p.cell, index, p.outer, p.slab);
      v[s] = SPLIT == 1 ? value : plus(v[s], times(value, tables[SPLIT_ROOTS + p.residue * index % AXIS.length]));
    }
  }
}

#if IS_INVERSE
INLINE void NAME(finish)(PARAMETERS, local real* tile, Place p, cplx (*v)[SLOTS]) {
  TRANSFORM(v, tile, p.t, tables);
  UNROLL for (int s = 0; s < SLOTS; ++s) {
    const int point = element_in(LINE, EXIT_RADIX, p.t, s) * SPLIT + p.residue;
    if (!is_held(LINE, EXIT_RADIX, p.t, s) || is_beyond(AXIS, point)) continue;
    *NAME(point)(ARGUMENTS, p.field, p.cell, point, p.outer, p.slab) = swapped((*v)[s]);
  }
}

INLINE void NAME(column)(PARAMETERS, local real* tile, Place p) {
  cplx v[SLOTS];
  UNROLL for (int f = 0; f < FIELDS; ++f) {
    if (f == min(p.field, FIELDS - 1)) NAME(load)(ARGUMENTS, v, p, f);
  }
  NAME(finish)(ARGUMENTS, tile, p, &v);
}
#else
INLINE void NAME(column)(PARAMETERS, local real* tile, Place p) {
  cplx v[HELD_FIELDS][SLOTS];
  // Each field's loads are under way while the one before it is transformed.
  NAME(load)(ARGUMENTS, v[0], p, p.field);
  UNROLL for (int f = 0; f < HELD_FIELDS; ++f) {
    if (f + 1 < HELD_FIELDS) NAME(load)(ARGUMENTS, v[f + 1], p, f + 1);
    TRANSFORM(v + f, tile, p.t, tables);
  }
#if UPDATES && HANDS_OVER
  NO_UNROLL for (p.field = 0; p.field < NEXT_FIELDS; ++p.field) {
    cplx next[SLOTS];
    UNROLL for (int s = 0; s < SLOTS; ++s) {
      const int slot = is_held(LINE, EXIT_RADIX, p.t, s) ? element_in(LINE, EXIT_RADIX, p.t, s) : 0;
      cplx values[FIELDS];
      UNROLL for (int f = 0; f < FIELDS; ++f) values[f] = v[f][s];
      next[s] = swapped(hand_over(ARGUMENTS, p.field, NAME(mode)(p.cell, mode_in_slot(AXIS, slot), p.outer), values));
    }
    next_finish(ARGUMENTS, tile, p, &next);
  }
  return;
#endif
  UNROLL for (int s = 0; s < SLOTS; ++s) {
    const int mode = mode_in_slot(AXIS, element_in(LINE, EXIT_RADIX, p.t, s) * SPLIT + p.residue);
    if (!NAME(may_keep)(EXIT_RADIX, s, SPLIT, 0) || !is_held(LINE, EXIT_RADIX, p.t, s) || !is_stored(AXIS, mode))
      continue;
    cplx values[HELD_FIELDS];
    UNROLL for (int f = 0; f < HELD_FIELDS; ++f) values[f] =
        NAME(forward_output)(ARGUMENTS, p.field + f, mode, v[f][s]);
#if UPDATES
    update(ARGUMENTS, NAME(mode)(p.cell, mode, p.outer), values, 0);
#else
    *in_planes(ARGUMENTS, p.field, NAME(mode)(p.cell, mode, p.outer)) = values[0];
#endif
  }
}
#endif

// `part` is the first plane of a y pass in 3-D. For the update it says whether to go on with the next inverse pass.
#if HAS_KERNEL
kernel GROUP(LINES, THREADS) void NAME(columns)(KERNEL_PARAMETERS) {
  local pair shared[TILE_PAIRS];
  const uint w = get_local_id(0) % LINES, tiles = BAND.layout.cells / LINES, fields = FIELDS / HELD_FIELDS;
  const uint group = (IS_INVERSE && ALONG == DIMENSIONS - 1 ? group_from_the_end() : get_group_id(0)) / SPLIT;
  Place p = {get_local_id(1) % THREADS, cell_in_own(rank, group % tiles * LINES + w), group / tiles % fields,
             group / tiles / fields};
  p.outer = ALONG == 2 ? mode_in_own_row(Y_AXIS, rank, p.slab) : DIMENSIONS == 3 ? part + p.slab : 0;
  p.residue = get_group_id(0) % SPLIT;
  local real* tile = (local real*)shared + w * (2 / LINE.parts);
  NAME(column)(ARGUMENTS, tile, p);
#if NEXT_FIELDS > 0 && !HANDS_OVER
  barrier(CLK_GLOBAL_MEM_FENCE);
  NO_UNROLL for (p.field = 0; p.field < part * NEXT_FIELDS; ++p.field) next_column(ARGUMENTS, tile, p);
#endif
}
#endif
#undef HELD_FIELDS
#undef UPDATES
#undef AXIS
