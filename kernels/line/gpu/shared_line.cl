// A line on a GPU. Several work-items share it and hold it in registers, each in an array whose elements are its seats.
// Between two levels of butterflies they exchange the elements through local memory, at `local_line`.
//
// A level deals its butterflies out to the work-items like cards. So seat s of work-item t holds leg s % radix of
// butterfly t + s / radix * threads. A seat is idle if there is no such butterfly.
//
// Builds on: codegen/numbers.cl

typedef struct {
  int length, threads;  // its elements, and the work-items that share it
  int width;            // how many lines are interleaved in local memory
  int turns;    // of an exchange: 1; 2 if real and imaginary parts go one after the other; more if sections do too
  int section;  // the elements in one section
} Line;

// The line as several teams of work-items see it when they act as one.
INLINE Line joined(Line line, int teams) {
  line.threads *= teams;
  return line;
}

INLINE uint butterfly_in(Line line, int radix, uint t, int seat) { return t + seat / radix * line.threads; }
INLINE uint element_in(Line line, int radix, uint t, int seat) {
  return butterfly_in(line, radix, t, seat) + seat % radix * (line.length / radix);
}
INLINE bool is_held(Line line, int radix, uint t, int seat) {
  const uint count = line.length / radix;
  return butterfly_in(line, radix, line.threads - 1, seat) < count || butterfly_in(line, radix, t, seat) < count;
}
// An idle seat stands for element 0.
INLINE uint held_element(Line line, int radix, uint t, int seat) {
  return is_held(line, radix, t, seat) ? element_in(line, radix, t, seat) : 0;
}
// Whether any work-item's seat holds an element from `low` to `high`: a compile-time constant.
INLINE bool may_hold(Line line, int radix, int seat, int low, int high) {
  const int first = element_in(line, radix, 0, seat);
  return is_held(line, radix, 0, seat) && first <= high && first + line.threads > low;
}

// Turns a place in the line into one in the section whose turn it is, if it lies there.
INLINE bool has_turn(Line line, int turn, uint* index) {
  if (line.turns > 2) *index -= turn / 2 * line.section;
  return line.turns <= 2 || *index < (uint)line.section;
}
INLINE void put_local(Line line, local real* local_line, uint index, int turn, cplx value) {
  if (line.turns == 1) ((local cplx*)local_line)[index * line.width] = value;
  if (line.turns > 1 && has_turn(line, turn, &index))
    local_line[index * line.width] = turn % 2 == 0 ? value.x : value.y;
}
INLINE void get_local(Line line, local const real* local_line, uint index, int turn, cplx* value) {
  if (line.turns == 1) *value = ((local const cplx*)local_line)[index * line.width];
  if (line.turns == 1 || !has_turn(line, turn, &index)) return;
  if (turn % 2 == 0) (*value).x = local_line[index * line.width];
  if (turn % 2 == 1) (*value).y = local_line[index * line.width];
}
