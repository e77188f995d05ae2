// For launches that run `selector` stages. In 1-D one work-group holds the whole problem, so it does the update too.
//
// Builds on: spectral/update.cl
// Parameters:
//   STAGES      of a time step
//   NEXT_INPUT  an expression that points `input` at the state copy that stage number `variant` reads

#define FOR_STAGES \
  for (int left = selector; left > 0; --left, variant = (variant + 1) % STAGES, draw += variant == 0, NEXT_INPUT)

INLINE void update_row(PARAMETERS, int item, int items) {
  if (items > 1) barrier(CLK_GLOBAL_MEM_FENCE);
  for (int k = item; k * LANES < X_AXIS.modes; k += items) {
    cplx values[MODE_VALUES];
    UNROLL for (int f = 0; f < FORWARDS; ++f) values[f] = transformed(ARGUMENTS, f, mode_at(k, 0, 0));
    update(ARGUMENTS, mode_at(k, 0, 0), values, 0);
  }
  if (items > 1) barrier(CLK_GLOBAL_MEM_FENCE);
}
