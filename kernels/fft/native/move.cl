// Moves lines between the caller's array and a core's room. There a line lies in one lane of many vectors, and LANES
// lines make a cell. A list of `slots` says which vector takes each real number of a line.
//
// Builds on: line/cpu/cache.cl line/cpu/transpose.cl
// Parameters:
//   PARTS  of an element in memory: 2 if complex, 1 if real
//   TILE   the most cells that move together
//   ROOM   the vectors from one cell's room to the next

// How lines lie in memory: each is contiguous; or neighbouring lines are; or neither, or too few to fill a vector.
#define AS_ROWS 0
#define AS_COLUMNS 1
#define SCATTERED 2

// An array, in reals. The lines are numbered along up to four axes, the first fastest.
typedef struct {
  ulong offset, element_stride, line_strides[4];
} Array;

typedef struct {
  ulong counts[4];  // of lines along each axis
  ulong width;      // the lines in a stretch, which no cell leaves: those of the first axis, or all
} Lines;

// The cells of a stretch. If it does not divide evenly, its last cell overlaps the one before, or repeats a line.
typedef struct {
  ulong first[TILE], end;
  int cells;
} Tile;

#define LOAD_LANES(from) WITH_LANES(vload)(0, from)
#define STORE_LANES(value, to) WITH_LANES(vstore)(value, 0, to)

// Tiles are counted off from the end of a stretch, so that cells that overlap are read before either is written.
INLINE Tile tile_at(const Lines* lines, ulong number, bool overlaps) {
  const long cells = (lines->width + LANES - 1) / LANES, tiles = (cells + TILE - 1) / TILE;
  const ulong stretch = overlaps ? number / tiles : 0, start = stretch * lines->width;
  const long end = cells - (tiles - 1 - (long)(number - stretch * tiles)) * TILE, begin = max(end - TILE, 0L);
  Tile tile = {{0}, start + lines->width, (int)(end - begin)};
  UNROLL for (int c = 0; c < TILE; ++c) {
    tile.first[c] = start + (begin + c) * LANES;
    if (overlaps) tile.first[c] = min(tile.first[c], tile.end - LANES);
  }
  return tile;
}

static OUT_OF_LINE ulong line_start(const Lines* lines, const Array* array, ulong line) {
  ulong start = array->offset;
  int axis = 0;
  for (; axis < 3 && line >= lines->counts[axis]; line /= lines->counts[axis++])
    start += line % lines->counts[axis] * array->line_strides[axis];
  return start + line * array->line_strides[axis];
}

INLINE void move_columns(bool gathers, global real* data, const Lines* lines, const Array* array, const Tile* tile,
                         global lanes* room, global const uint* slots, uint count, real scale) {
  data += line_start(lines, array, tile->first[0]);
  const ulong stride = array->element_stride, last = (tile->first[tile->cells - 1] - tile->first[0]) * PARTS;
  const int cells = tile->cells;
  NO_UNROLL for (uint n = 0; n < count; n += PARTS, data += stride) {
    global lanes *x = room + slots[n], *y = room + slots[n + PARTS - 1];
    UNROLL for (int c = 0; c < TILE; ++c) {
      if (c >= cells) break;
      global real* at = data + min((ulong)c * LANES * PARTS, last);
      if (gathers && PARTS == 1) {
        x[c * ROOM] = LOAD_LANES(at) * scale;
      } else if (PARTS == 1) {
        STORE_LANES(x[c * ROOM], at);
      } else if (gathers) {
        const lanes a = LOAD_LANES(at) * scale, b = LOAD_LANES(at + LANES) * scale;
        x[c * ROOM] = every_other(a, b, 0);
        y[c * ROOM] = every_other(a, b, 1);
      } else {
        const lanes a = x[c * ROOM], b = y[c * ROOM];
        STORE_LANES(in_turn(a, b, 0), at);
        STORE_LANES(in_turn(a, b, 1), at + LANES);
      }
    }
  }
}

// The last square overlaps the one before.
INLINE void move_rows(bool gathers, global real* const* starts, global lanes* room, global const uint* slots,
                      uint count, real scale) {
  NO_UNROLL for (uint next = 0; next < count; next += LANES) {
    const size_t n = min(next, count - LANES);
    lanes v[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) v[i] = gathers ? LOAD_LANES(starts[i] + n) * scale : room[slots[n + i]];
    transpose(v);
    UNROLL for (int i = 0; i < LANES; ++i) {
      if (gathers) room[slots[n + i]] = v[i];
      if (!gathers) STORE_LANES(v[i], starts[i] + n);
    }
  }
}

// Into the room if `gathers`, and then times `scale`; else out of it.
INLINE void move_tile(bool gathers, int arrangement, global real* data, const Lines* lines, const Array* array,
                      const Tile* tile, global lanes* room, global const uint* slots, uint count, real scale) {
  if (arrangement == AS_COLUMNS) return move_columns(gathers, data, lines, array, tile, room, slots, count, scale);
  NO_UNROLL for (int c = 0; c < tile->cells; ++c, room += ROOM) {
    global real* starts[LANES];
    UNROLL for (int i = 0; i < LANES; ++i) starts[i] =
        data + line_start(lines, array, min(tile->first[c] + i, tile->end - 1));
    if (arrangement == AS_ROWS) move_rows(gathers, starts, room, slots, count, scale);
    NO_UNROLL for (uint n = 0; arrangement == SCATTERED && n < count; ++n) {
      global real* vector = (global real*)(room + slots[n]);
      const ulong at = n / PARTS * array->element_stride + n % PARTS;
      UNROLL for (int i = 0; i < LANES; ++i) {
        if (gathers) vector[i] = starts[i][at] * scale;
        if (!gathers) starts[i][at] = vector[i];
      }
    }
  }
}

INLINE Ahead tile_ahead(int arrangement, global const real* data, const Lines* lines, const Array* array,
                        const Tile* tile, uint count) {
  const bool is_row = arrangement == AS_ROWS;
  const Ahead ahead = {(size_t)(data + line_start(lines, array, tile->first[0])), sizeof(cplx),
                       sizeof(real) * (is_row ? array->line_strides[0] : array->element_stride),
                       is_row ? (count + 2 * LANES - 1) / (2 * LANES) : (TILE * PARTS + 1) / 2, 0};
  return ahead;
}
