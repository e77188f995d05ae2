// A function that transforms a line on a GPU, from one hook to another. It has barriers, so all work-items of a group
// must call it. `t` numbers those that share the line.
//
// Builds on: line/gpu/shared_line.cl
// Parameters:
//   FUNCTION             the name of the function
//   IS_INVERSE           whether it is the inverse transform; neither direction scales
//   HOOK_PARAMETERS      the function's first parameters, which the hooks may use
//   LOAD(index)          an expression for an element of the input
//   STORE(index, value)  a statement that takes an element of the result
//   LINE                 the `Line`
//   SEATS                the elements of one line that a work-item holds
//   LEVELS               the function that runs all levels
//   ENTRY_RADIX          the radix of the first level
//   EXIT_RADIX           the radix of the last level

INLINE void FUNCTION(HOOK_PARAMETERS, local real* local_line, uint t, global const pair* tables) {
  cplx v[SEATS];
  UNROLL for (int s = 0; s < SEATS; ++s) {
    v[s] = is_held(LINE, ENTRY_RADIX, t, s) ? LOAD(element_in(LINE, ENTRY_RADIX, t, s)) : zero();
    if (IS_INVERSE) v[s] = swapped(v[s]);
  }
  LEVELS(&v, local_line, t, 0, tables);
  UNROLL for (int s = 0; s < SEATS; ++s) {
    if (!is_held(LINE, EXIT_RADIX, t, s)) continue;
    STORE(element_in(LINE, EXIT_RADIX, t, s), (IS_INVERSE ? swapped(v[s]) : v[s]));
  }
}
