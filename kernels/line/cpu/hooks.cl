// TRANSFORM_LINE, the statements of a forward transform of LANES lines on a CPU, for the templates that are included
// together with this one. A pass over the line costs as much as its arithmetic, so the first level takes its inputs
// straight from a hook, and the last hands its results straight to another. Both hooks are macros for statements:
//
// - load(v, first, stride, count) sets v[r] to element first + r * stride, for each r below `count`.
// - store(index, value) receives one result.
//
// Builds on: line/cpu/cache.cl
// Parameters:
//   NAME(suffix)                        makes a name that is unique to this transform
//   LENGTH                              of the line
//   FIRST_RADIX                         the radix of the first level
//   FIRST_LEVEL                         the function that does one butterfly of that level
//   MIDDLE_LEVELS(line, tables, ahead)  statements that run the levels between the first and the last
//   LAST_RADIX                          the radix of the last level
//   LAST_FETCHES                        how many values each of its butterflies fetches ahead
//   POSITIONS                           a list of the place in the line at which each result is left
// Optional, all or none:
//   kPositions_*                        such a list

#define FIRST_SPAN (LENGTH / FIRST_RADIX)
#define LAST_SPAN (LENGTH / LAST_RADIX)

// Gives the results j, j + LAST_SPAN, and so on.
INLINE void NAME(last_butterfly)(cplx* v, global const cplx* line, int j, Ahead* ahead) {
  UNROLL for (int r = 0; r < LAST_RADIX; ++r) v[r] = line[spaced(LENGTH, POSITIONS[j]) + r];
  fetch_ahead(ahead, LAST_FETCHES);
  PASTE(dft, LAST_RADIX)(v);
}

// clang-format off
#define TRANSFORM_LINE(line, tables, ahead, load, store)                            \
  NO_UNROLL for (int k = 0; k < FIRST_SPAN; ++k) {                                  \
    cplx v[FIRST_RADIX];                                                            \
    load(v, k, FIRST_SPAN, FIRST_RADIX)                                             \
    FIRST_LEVEL(v, line + spaced(LENGTH, k), k, tables, ahead);                     \
  }                                                                                 \
  MIDDLE_LEVELS(line, tables, ahead);                                               \
  NO_UNROLL for (int j = 0; j < LAST_SPAN; ++j) {                                   \
    cplx v[LAST_RADIX];                                                             \
    NAME(last_butterfly)(v, line, j, ahead);                                        \
    UNROLL for (int r = 0; r < LAST_RADIX; ++r) { store(j + r * LAST_SPAN, v[r]) }  \
  }
// clang-format on
