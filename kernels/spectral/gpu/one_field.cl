// The GPU passes along y or z in which a work-group has one field: all but the update.
//
// Builds on: spectral/gpu/columns.cl
// Optional, all or none:
//   CHOOSE(n, call)  a statement that calls the macro `call` with the number of the nth field, as a constant

#if IS_INVERSE
INLINE void NAME(finish)(PARAMETERS, local real* local_line, Place p, cplx (*v)[SEATS]) {
  NAME(transform)(v, local_line, p, tables);
  UNROLL for (int s = 0; s < SEATS; ++s) {
    const int point = element_in(LINE, EXIT_RADIX, p.t, s) * COLUMN_PARTS + p.residue;
    if (!is_held(LINE, EXIT_RADIX, p.t, s) || is_beyond(AXIS, point)) continue;
    *NAME(point)(ARGUMENTS, p.field, p.cell, point, p.outer, p.slab) = swapped((*v)[s]);
  }
}

#if FIELDS > 0
INLINE void NAME(column)(PARAMETERS, local real* local_line, Place p) {
  cplx v[SEATS];
  // Each field has its own formula. If every load chose between them, the loads would wait for each other.
#define LOAD(field) NAME(load)(ARGUMENTS, v, p, field)
  CHOOSE(p.field, LOAD);
#undef LOAD
  NAME(finish)(ARGUMENTS, local_line, p, &v);
}
#endif
#else
INLINE void NAME(column)(PARAMETERS, local real* local_line, Place p) {
  cplx v[SEATS];
  NAME(load)(ARGUMENTS, v, p, p.field);
  NAME(transform)(&v, local_line, p, tables);
  UNROLL for (int s = 0; s < SEATS; ++s) {
    if (NAME(stores)(p, s))
      *in_planes(ARGUMENTS, p.field, NAME(result_at)(p, s)) = NAME(result)(ARGUMENTS, p, p.field, s, v[s]);
  }
}
#endif
