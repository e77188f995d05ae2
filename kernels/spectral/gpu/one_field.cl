// The GPU passes along y or z in which a work-group has one field: all but the update.
// Given: what spectral/gpu/column_ends.cl needs, and CHOOSE(n, call), which calls a macro with field number n as a constant.

#if IS_INVERSE
INLINE void NAME(finish)(PARAMETERS, local real* tile, Place p, cplx (*v)[SEATS]) {
  NAME(transform)(v, tile, p, tables);
  UNROLL for (int s = 0; s < SEATS; ++s) {
    const int point = element_in(LINE, EXIT_RADIX, p.t, s) * SPLIT + p.residue;
    if (!is_held(LINE, EXIT_RADIX, p.t, s) || is_beyond(AXIS, point)) continue;
    *NAME(point)(ARGUMENTS, p.field, p.cell, point, p.outer, p.slab) = swapped((*v)[s]);
  }
}

#if FIELDS > 0
INLINE void NAME(column)(PARAMETERS, local real* tile, Place p) {
  cplx v[SEATS];
  // In a loop over many fields, a compiler would leave the choice to each load, and so make them wait for each other.
#define LOAD(field) NAME(load)(ARGUMENTS, v, p, field)
  CHOOSE(p.field, LOAD);
#undef LOAD
  NAME(finish)(ARGUMENTS, tile, p, &v);
}
#endif
#else
INLINE void NAME(column)(PARAMETERS, local real* tile, Place p) {
  cplx v[SEATS];
  NAME(load)(ARGUMENTS, v, p, p.field);
  NAME(transform)(&v, tile, p, tables);
  UNROLL for (int s = 0; s < SEATS; ++s) {
    if (NAME(stores)(p, s))
      *in_planes(ARGUMENTS, p.field, NAME(result_at)(p, s)) = NAME(result)(ARGUMENTS, p, p.field, s, v[s]);
  }
}
#endif
