// Copies an array of up to four axes into another layout or number format, and weights it on the way. Axis 0 is the
// source's fastest.
//
// Parameters:
//   REAL      float or double
//   REAL2     its vector of two
//   REAL4     its vector of four
//   FROM      the form of the source: a sum of the bits below, and 0 for real numbers of type REAL
//   TO        the form of the destination
//   WEIGHTED  whether the first and last elements along an axis have weights of their own

// The bits of a form.
#define INTERLEAVED 1
#define PLANAR 2  // real and imaginary parts in arrays of their own
#define HALF 4

#define SQUARE 32
#define PER_ITEM 4

typedef struct {
  global char* real;
  global char* imaginary;
  int form;
} Array;

REAL LoadPart(global char* part, ulong i, int form) {
  return form & HALF ? vload_half(i, (global half*)part) : ((global REAL*)part)[i];
}

void StorePart(global char* part, ulong i, int form, REAL value) {
  if (form & HALF) {
    vstore_half((float)value, i, (global half*)part);
  } else {
    ((global REAL*)part)[i] = value;
  }
}

REAL2 Load(Array array, ulong i) {
  if (array.form == INTERLEAVED) return ((global REAL2*)array.real)[i];
  if (array.form & INTERLEAVED)
    return (REAL2)(LoadPart(array.real, 2 * i, HALF), LoadPart(array.real, 2 * i + 1, HALF));
  return (REAL2)(LoadPart(array.real, i, array.form),
                 array.form & PLANAR ? LoadPart(array.imaginary, i, array.form) : 0);
}

void Store(Array array, ulong i, REAL2 value) {
  if (array.form == INTERLEAVED) {
    ((global REAL2*)array.real)[i] = value;
  } else if (array.form & INTERLEAVED) {
    vstore_half2((float2)((float)value.x, (float)value.y), i, (global half*)array.real);
  } else {
    StorePart(array.real, i, array.form, value.x);
    if (array.form & PLANAR) StorePart(array.imaginary, i, array.form, value.y);
  }
}

REAL Weight(ulong i, ulong length, REAL first, REAL last) {
  return !WEIGHTED ? 1 : i == 0 ? first : i == length - 1 ? last : 1;
}

// The first element of this group's block. `groups` counts the blocks along each axis.
ulong4 Corner(uint4 groups, uint width, uint height) {
  const uint group = get_group_id(0), row = group / groups.x, plane = row / groups.y;
  return (ulong4)((ulong)(group % groups.x) * width, (ulong)(row % groups.y) * height, plane % groups.z,
                  plane / groups.z);
}

#define PARAMETERS                                                                                                     \
  global char *from_real, ulong from_real_offset, global char *from_imaginary, ulong from_imaginary_offset,            \
      global char *to_real, ulong to_real_offset, global char *to_imaginary, ulong to_imaginary_offset, ulong4 length, \
      ulong4 from_stride, ulong4 to_stride, uint4 groups, REAL4 first, REAL4 last, REAL scale

#define OPEN_BLOCK(width, height)                                                                  \
  const Array from = {from_real + from_real_offset, from_imaginary + from_imaginary_offset, FROM}; \
  const Array to = {to_real + to_real_offset, to_imaginary + to_imaginary_offset, TO};             \
  const ulong4 corner = Corner(groups, width, height);                                             \
  scale *= Weight(corner.z, length.z, first.z, last.z) * Weight(corner.w, length.w, first.w, last.w)

#define INDEX(stride, i, j) ((i) * stride.x + (j) * stride.y + corner.z * stride.z + corner.w * stride.w)

#define READ(i, j)                        \
  (Load(from, INDEX(from_stride, i, j)) * \
   (scale * Weight(i, length.x, first.x, last.x) * Weight(j, length.y, first.y, last.y)))

// For arrays that share their fastest axis. They may be the same array.
kernel void fft_copy(PARAMETERS) {
  const uint width = get_local_size(0);
  OPEN_BLOCK(width * PER_ITEM, get_local_size(1));
  const ulong i = corner.x + get_local_id(0), j = corner.y + get_local_id(1);
  if (j >= length.y) return;
  REAL2 values[PER_ITEM];
#pragma unroll
  for (uint k = 0; k < PER_ITEM; ++k) {
    if (i + k * width < length.x) values[k] = READ(i + k * width, j);
  }
#pragma unroll
  for (uint k = 0; k < PER_ITEM; ++k) {
    if (i + k * width < length.x) Store(to, INDEX(to_stride, i + k * width, j), values[k]);
  }
}

// For a destination whose fastest axis is axis 1. A group is SQUARE wide and SQUARE / PER_ITEM high.
kernel void fft_transpose(PARAMETERS) {
  local REAL2 square[SQUARE][SQUARE + 1];
  OPEN_BLOCK(SQUARE, SQUARE);
  const uint lane = get_local_id(0);
#pragma unroll
  for (uint k = 0; k < PER_ITEM; ++k) {
    const uint row = get_local_id(1) + k * (SQUARE / PER_ITEM);
    if (corner.x + lane < length.x && corner.y + row < length.y)
      square[row][lane] = READ(corner.x + lane, corner.y + row);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint k = 0; k < PER_ITEM; ++k) {
    const uint row = get_local_id(1) + k * (SQUARE / PER_ITEM);
    if (corner.x + row < length.x && corner.y + lane < length.y) {
      Store(to, INDEX(to_stride, corner.x + row, corner.y + lane), square[lane][row]);
    }
  }
}
