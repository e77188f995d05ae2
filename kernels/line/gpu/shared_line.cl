// The GPU shape: `threads` work-items share a line, hold it in registers, and trade it through local memory.
// A stage of some radix deals its butterflies out in turn, and a work-item's slot s is leg s % radix of its
// butterfly number s / radix.

typedef struct {
  int length, threads;
  int width;    // how many lines are interleaved in local memory
  int parts;    // 2 if real and imaginary parts pass through local memory in turn; more if sections of the line do too
  int section;  // the places in one of those
} Line;

// A work-item's place in a pass along y or z.
typedef struct {
  uint t;  // among those that share its line
  int cell, field, slab, outer, residue;
} Place;

INLINE Line joined(Line line, int teams) {
  line.threads *= teams;
  return line;
}

INLINE uint butterfly_in(Line line, int radix, uint t, int slot) { return t + slot / radix * line.threads; }
INLINE uint element_in(Line line, int radix, uint t, int slot) {
  return butterfly_in(line, radix, t, slot) + slot % radix * (line.length / radix);
}
INLINE bool is_held(Line line, int radix, uint t, int slot) {
  const uint count = line.length / radix;
  return butterfly_in(line, radix, line.threads - 1, slot) < count || butterfly_in(line, radix, t, slot) < count;
}
// An idle slot stands for element 0.
INLINE uint held_element(Line line, int radix, uint t, int slot) {
  return is_held(line, radix, t, slot) ? element_in(line, radix, t, slot) : 0;
}
// Whether any work-item's slot holds an element from `low` to `high`: a compile-time constant.
INLINE bool may_hold(Line line, int radix, int slot, int low, int high) {
  const int first = element_in(line, radix, 0, slot);
  return is_held(line, radix, 0, slot) && first <= high && first + line.threads > low;
}

// Turns a place in the line into one in the section whose turn it is, if it lies there.
INLINE bool has_turn(Line line, int turn, uint* index) {
  if (line.parts > 2) *index -= turn / 2 * line.section;
  return line.parts <= 2 || *index < line.section;
}
INLINE void put_local(Line line, local real* tile, uint index, int turn, cplx value) {
  if (line.parts == 1) ((local cplx*)tile)[index * line.width] = value;
  if (line.parts > 1 && has_turn(line, turn, &index)) tile[index * line.width] = turn % 2 == 0 ? value.x : value.y;
}
INLINE void get_local(Line line, local const real* tile, uint index, int turn, cplx* value) {
  if (line.parts == 1) *value = ((local const cplx*)tile)[index * line.width];
  if (line.parts == 1 || !has_turn(line, turn, &index)) return;
  if (turn % 2 == 0) (*value).x = tile[index * line.width];
  if (turn % 2 == 1) (*value).y = tile[index * line.width];
}

// Every other pass runs backwards, and so starts with what the pass before it has left in the cache.
INLINE uint group_from_the_end(void) { return get_num_groups(0) - 1 - get_group_id(0); }
