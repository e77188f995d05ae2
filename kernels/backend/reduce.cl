// Reduces Term() over arrays to one partial result per work-group, which the host combines in order. No atomics take
// part, so the order of operations, and with it the rounding, is the same in every run.
//
// The host defines NAME, REDUCTION (0 sum, 1 min, 2 max), IDENTITY, FLOATING, STRIDED, GROUP (work-items, a power of
// two) and CHAINS (independent totals per work-item). Its header "term" gives the types `element` and `total`, and
// Term().

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#include "term"

#if FLOATING
#define IS_NAN(value) ((value) != (value))
#else
#define IS_NAN(value) false
#endif

// Unlike fmin and fmax, these let a NaN through, so that a broken field cannot look healthy.
total Combine(total a, total b) {
#if REDUCTION == 0
  return a + b;
#elif REDUCTION == 1
  return b < a || IS_NAN(b) ? b : a;
#else
  return b > a || IS_NAN(b) ? b : a;
#endif
}

#if STRIDED
typedef struct {
  ulong offset, x, y, z, member;
} Strides;
typedef struct {
  ulong x, y, z;  // the points
  Strides first, second;
} Rows;
#define ROWS_PARAMETER , Rows rows

ulong RowStart(Rows rows, Strides strides, ulong row) {
  const ulong plane = row / rows.y;
  return strides.offset + row % rows.y * strides.y + plane % rows.z * strides.z + plane / rows.z * strides.member;
}
#else
#define ROWS_PARAMETER
#endif

// Each group takes `share` consecutive rows of a view, or else as many elements, a multiple of GROUP * CHAINS. On a GPU
// the chains keep several loads in flight. On a CPU, where GROUP is 1, they are neighbours in memory and become the
// lanes of a vector.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void NAME(global const element* restrict x,
                                                                    global const element* restrict y, ulong count,
                                                                    ulong share,
                                                                    global total* restrict partials ROWS_PARAMETER) {
  const uint item = get_local_id(0);
  const ulong start = get_group_id(0) * share, end = min(start + share, count);
  total chains[CHAINS];
#pragma unroll
  for (int c = 0; c < CHAINS; ++c) chains[c] = IDENTITY;

  total result = IDENTITY;
#if STRIDED
  uint width = GROUP;  // the work-items that share a row
  while (width > 1 && width * CHAINS >= 2 * rows.x) width /= 2;
  for (ulong row = start + item / width; row < end; row += GROUP / width) {
    global const element *a = x + RowStart(rows, rows.first, row), *b = y + RowStart(rows, rows.second, row);
    for (ulong i = item % width; i < rows.x; i += CHAINS * width) {
#pragma unroll
      for (int c = 0; c < CHAINS; ++c) {
        const ulong at = i + c * width;
        if (at < rows.x)
          chains[c] = Combine(chains[c], Term(a[at * rows.first.x], b[at * rows.second.x], row * rows.x + at));
      }
    }
  }
#else
  ulong i = start + item;
  for (; i + (CHAINS - 1) * GROUP < end; i += CHAINS * GROUP) {
#pragma unroll
    for (int c = 0; c < CHAINS; ++c) {
      const ulong at = i + c * GROUP;
      chains[c] = Combine(chains[c], Term(x[at], y[at], at));
    }
  }
  for (; i < end; i += GROUP) result = Combine(result, Term(x[i], y[i], i));
#endif
#pragma unroll
  for (int c = 0; c < CHAINS; ++c) result = Combine(result, chains[c]);

#if GROUP > 1
  local total tree[GROUP];
  tree[item] = result;
  for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < stride) tree[item] = result = Combine(result, tree[item + stride]);
  }
#endif
  if (item == 0) partials[get_group_id(0)] = result;
}
