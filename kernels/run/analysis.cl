// Work on arrays of values at the grid points, for a run's output.
//
// The host defines REAL, IS_SINGLE, MOST_BINS, WIDTH (1, or the length of a vector type) and GROUP (the work-items that
// count together).

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
typedef REAL real;

#define ROWS 4  // that one work-item sums, so that each value it loads serves several

// out[o][r][i] = Σₙ weights[o % period + r][first + n] · in[o][n][i]. A weight of 0 also silences a NaN.
#define CONTRACT(name, type, width, load, store)                                                                  \
  kernel void name(global const real* in, global real* out, global const real* weights, ulong outer, uint length, \
                   ulong inner, uint rows, uint period, uint pitch, uint first) {                                 \
    const ulong i = get_global_id(0) % (inner / width), rest = get_global_id(0) / (inner / width);                \
    const uint sets = (rows + ROWS - 1) / ROWS, row = rest % sets * ROWS;                                         \
    const ulong o = rest / sets;                                                                                  \
    if (o >= outer) return;                                                                                       \
    type sums[ROWS] = {0};                                                                                        \
    for (uint n = 0; n < length; ++n) {                                                                           \
      const type value = load(i, in + (o * length + n) * inner);                                                  \
      _Pragma("unroll") for (uint r = 0; r < ROWS; ++r) {                                                         \
        const real weight = row + r < rows ? weights[(o % period + row + r) * pitch + first + n] : 0;             \
        if (weight != 0) sums[r] += weight * value;                                                               \
      }                                                                                                           \
    }                                                                                                             \
    _Pragma("unroll") for (uint r = 0; r < ROWS; ++r) {                                                           \
      if (row + r < rows) store(sums[r], i, out + (o * rows + row + r) * inner);                                  \
    }                                                                                                             \
  }
#define LOAD_ONE(i, from) (from)[i]
#define STORE_ONE(value, i, to) (to)[i] = value
CONTRACT(contract, real, 1, LOAD_ONE, STORE_ONE)
#if WIDTH > 1
CONTRACT(contract_vectors, PASTE(REAL, WIDTH), WIDTH, PASTE(vload, WIDTH), PASTE(vstore, WIDTH))
#endif

// Takes a sample into a mean by the trapezoidal rule; the new interval is that `share` of the whole. In single
// precision, `lost` keeps what rounding drops from the mean.
kernel void add_to_mean(global const real* sample, global real* mean, global real* last, global real* lost, ulong count,
                        int is_first, real share) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  const real before = is_first ? sample[i] : mean[i], dropped = IS_SINGLE && !is_first ? lost[i] : 0;
  const real change = is_first ? 0 : share * ((last[i] + sample[i]) / 2 - before) + dropped;
  mean[i] = before + change;
  if (IS_SINGLE) lost[i] = change - (mean[i] - before);
  last[i] = sample[i];
}

// Each work-group counts one of the `parts` of a segment of `length` values into its own row of `counts`. So many
// segments in a row share the lowest and the highest value in `ranges`. The highest belongs to the last bin.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void count_bins(global const real* values,
                                                                          global uint* counts,
                                                                          global const real* ranges, ulong length,
                                                                          uint parts, uint bins,
                                                                          uint segments_of_range) {
  local uint own[MOST_BINS];
  const size_t segment = get_group_id(0) / parts, item = get_local_id(0), span = (length + parts - 1) / parts;
  const real low = ranges[segment / segments_of_range * 2], high = ranges[segment / segments_of_range * 2 + 1];
  const real scale = bins / (high - low);
  for (uint bin = item; bin < bins; bin += GROUP) own[bin] = 0;
  if (GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE);
  const ulong start = get_group_id(0) % parts * span, end = min(start + span, length);
  for (ulong i = start + item; i < end; i += GROUP) {
    const real value = values[segment * length + i];
    if (!(value >= low && value <= high)) continue;
    local uint* count = own + min((uint)((value - low) * scale), bins - 1);
    GROUP > 1 ? atomic_inc(count) : ++*count;
  }
  if (GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = item; bin < bins; bin += GROUP) counts[get_group_id(0) * bins + bin] = own[bin];
}
