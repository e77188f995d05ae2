// A GPU pass along y or z. A work-group takes LINES columns that are neighbours along x, so its accesses coalesce.
// `part` is the first plane, or the first y row, of the launch.
// Given: what fused_column.cl needs, IS_INVERSE, FIELDS, TRANSFORM, LINE, THREADS, LINES, SLOTS, TILE_PAIRS,
// MODE_RADIX and POINT_RADIX (those of the stages at the two ends).
#define IS_LAST (ALONG == DIMENSIONS - 1)

INLINE bool NAME(may_keep)(int slot) {
  return may_hold(LINE, MODE_RADIX, slot, 0, AXIS.limit) ||
         may_hold(LINE, MODE_RADIX, slot, AXIS.length - AXIS.limit, AXIS.length);
}

INLINE void NAME(load_points)(PARAMETERS, cplx* v, uint t, int field, int cell, int outer, int slab) {
  UNROLL for (int s = 0; s < SLOTS; ++s) {
    const bool held = is_held(LINE, POINT_RADIX, t, s);
    v[s] =
        held ? NAME(forward_input)(ARGUMENTS, field, cell, element_in(LINE, POINT_RADIX, t, s), outer, slab) : zero();
  }
}

kernel GROUP(LINES, THREADS) void NAME(columns)(PARAMETERS) {
  local pair shared[TILE_PAIRS];
  const uint tiles = BAND.layout.cells / LINES, group = get_group_id(0);
  const uint w = get_local_id(0) % LINES, t = get_local_id(1) % THREADS;
  local real* tile = (local real*)shared + w * (2 / LINE.parts);
  // The update needs all fields of a column at once; any other pass gives each field its own group.
  const uint fields = IS_LAST && !IS_INVERSE ? 1 : FIELDS;
  const int cell = group % tiles * LINES + w, field = group / tiles % fields, slab = group / tiles / fields;
  const int outer = ALONG == 2 ? mode_in_row(Y_AXIS, part + slab) : part + slab;

#if IS_INVERSE
  cplx v[SLOTS];
  UNROLL for (int s = 0; s < SLOTS; ++s) v[s] = zero();
  UNROLL for (int f = 0; f < FIELDS; ++f) {
    if (f != field) continue;
    UNROLL for (int s = 0; s < SLOTS; ++s) {
      const uint slot = is_held(LINE, MODE_RADIX, t, s) ? element_in(LINE, MODE_RADIX, t, s) : 0;
      if (NAME(may_keep)(s)) v[s] = NAME(inverse_input)(ARGUMENTS, f, cell, slot, outer);
    }
  }
  TRANSFORM(v, tile, t, tables);
  UNROLL for (int s = 0; s < SLOTS; ++s) {
    const int point = element_in(LINE, POINT_RADIX, t, s);
    if (!is_held(LINE, POINT_RADIX, t, s) || is_beyond(AXIS, point)) continue;
    *NAME(point)(ARGUMENTS, field, cell, point, outer, slab) = swapped(v[s]);
  }
#else
#define HELD_FIELDS (IS_LAST ? FIELDS : 1)
  cplx v[HELD_FIELDS][SLOTS];
  // Each field's loads are under way while the one before it is transformed.
  NAME(load_points)(ARGUMENTS, v[0], t, field, cell, outer, slab);
  UNROLL for (int f = 0; f < HELD_FIELDS; ++f) {
    if (f + 1 < HELD_FIELDS) NAME(load_points)(ARGUMENTS, v[f + 1], t, f + 1, cell, outer, slab);
    TRANSFORM(v[f], tile, t, tables);
  }
  UNROLL for (int s = 0; s < SLOTS; ++s) {
    const int mode = mode_in_slot(AXIS, element_in(LINE, MODE_RADIX, t, s));
    if (!NAME(may_keep)(s) || !is_held(LINE, MODE_RADIX, t, s) || !is_stored(AXIS, mode)) continue;
    cplx values[HELD_FIELDS];
    UNROLL for (int f = 0; f < HELD_FIELDS; ++f) values[f] = NAME(forward_output)(ARGUMENTS, field + f, mode, v[f][s]);
#if IS_LAST
    update(ARGUMENTS, NAME(mode)(cell, mode, outer), values, 0);
#else
    *in_planes(ARGUMENTS, field, NAME(mode)(cell, mode, outer)) = values[0];
#endif
  }
#undef HELD_FIELDS
#endif
}
#undef IS_LAST
#undef AXIS
