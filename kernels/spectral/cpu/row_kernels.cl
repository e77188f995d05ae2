// The CPU kernels around transform_rows(). In 3-D one takes a whole plane through y, x and y again, while the plane is
// in the cache. `selector` is the first plane or row of the chunk.
//
// Builds on: spectral/fused/buffers.cl
// Optional, all or none:
//   Y_FIELDS  the number of fields that the inverse pass along y carries
//   Z_FIELDS  the same along z
// Optional, all or none:
//   STAGES      as in spectral/fused/stages.cl, if a launch runs whole stages
//   NEXT_INPUT  likewise

#if DIMENSIONS < 3
INLINE void across_last_axis(PARAMETERS) {
  const int first = chunk_start(selector) / LANES, blocks = (chunk_size(selector) + LANES - 1) / LANES;
  FOR_JOBS(job, blocks) transform_rows(ARGUMENTS, first + job, 0, 0);
}
#else
INLINE void across_last_axis(PARAMETERS) {
  const int slab = get_global_id(0);
  FOR_JOBS(job, (int)chunk_size(selector)) {
    const int z = chunk_start(selector) + job;
    NO_UNROLL for (int cell = 0; cell < BAND.cells; ++cell) {
      NO_UNROLL for (int f = 0; f < Y_FIELDS; ++f) {
        const Mode next = cell + 1 < BAND.cells ? mode_at(cell + 1, 0, z) : mode_at(0, 0, z + 1);
        const Ahead ahead = across_blocks(in_planes(ARGUMENTS, f, next), f < Z_FIELDS);
        y_inverse_column(ARGUMENTS, f, cell, z, slab, ahead);
      }
    }
    NO_UNROLL for (int block = 0; block < ROW_BLOCKS; ++block) transform_rows(ARGUMENTS, block, z, slab);
    NO_UNROLL for (int f = 0; f < FORWARDS; ++f) {
      NO_UNROLL for (int cell = 0; cell < BAND.cells; ++cell) {
        const Ahead ahead = ahead_of(in_rows(ARGUMENTS, f, mode_at(cell + 1, 0, slab)), 1, 1);
        y_forward_column(ARGUMENTS, 0, f, cell, z, slab, ahead);
      }
    }
  }
}
#endif

#if !RUNS_STAGES
#if DIMENSIONS < 3
kernel GROUP(1, 1) void x_rows(KERNEL_PARAMETERS) {
#else
kernel GROUP(1, 1) void xy_planes(KERNEL_PARAMETERS) {
#endif
  ENTER_MEMBER;
  across_last_axis(ARGUMENTS);
}
#elif DIMENSIONS == 1
kernel GROUP(1, 1) void x_rows(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  FOR_STAGES {
    transform_rows(ARGUMENTS, 0, 0, 0);
    update_row(ARGUMENTS, 0, 1);
  }
}
#else
// One core takes its member of an ensemble through `selector` stages. It goes along the last axis and across it in
// turn, with the selectors that launches would have; an update that goes on reads the next stage's input.
kernel GROUP(1, 1) void whole_stages(KERNEL_PARAMETERS) {
  ENTER_MEMBER;
  bool has_first_pass = REPEATS && HANDS_OVER && variant > 0;
  for (int left = selector; left > 0;) {
    selector = 2;
    if (has_first_pass) {
      across_last_axis(ARGUMENTS);
      selector = REPEATS && HANDS_OVER && variant + 1 < STAGES ? 3 : 1;
      const int stage = variant;
      variant = (stage + 1) % STAGES;
      NEXT_INPUT;
      variant = stage;
    }
    along_last_axis(ARGUMENTS);
    has_first_pass = selector & 2;
    if (selector == 2) continue;
    --left;
    variant = (variant + 1) % STAGES;
    draw += variant == 0;
  }
}
#endif
