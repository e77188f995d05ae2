// A function that transforms LANES lines on a CPU, from one hook to another. `line` is its room to work in.
//
// Builds on: line/cpu/hooks.cl
// Parameters:
//   FUNCTION             the name of the function
//   IS_INVERSE           whether it is the inverse transform; neither direction scales
//   HOOK_PARAMETERS      the function's first parameters, which the hooks may use
//   LOAD(index)          an expression for an element of the input
//   STORE(index, value)  a statement that takes an element of the result

#define DIRECTED(value) (IS_INVERSE ? swapped(value) : (value))
#define LOAD_INPUTS(v, first, stride, count) \
  UNROLL for (int r = 0; r < count; ++r) v[r] = DIRECTED(LOAD((first + r * stride)));
#define STORE_RESULT(index, value) STORE((index), DIRECTED(value));

INLINE void FUNCTION(HOOK_PARAMETERS, global cplx* line, global const pair* tables, Ahead ahead) {
  TRANSFORM_LINE(line, tables, &ahead, LOAD_INPUTS, STORE_RESULT)
}
#undef DIRECTED
#undef LOAD_INPUTS
#undef STORE_RESULT
