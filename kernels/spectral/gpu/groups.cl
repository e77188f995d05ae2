// Where a work-item and its group stand in a pass of the GPU shape.
//
// Builds on: codegen/numbers.cl

// A work-item's place in a pass along y or z. `slab` is where its plane lies in `rows`, `outer` the y mode of a column
// along z or the plane of a column along y, and `residue` the part of the column that its group computes.
typedef struct {
  uint t;  // among those that share its line
  int cell, field, slab, outer, residue;
} Place;

// The same in the pass along x.
typedef struct {
  uint t;  // among those of its team that share its row
  uint team;
  bool active;  // or else it only repeats another row, to meet the barriers
  int y, slab;
} RowPlace;

// Every other pass runs backwards, and so starts with what the pass before it has left in the cache.
INLINE uint group_from_the_end(void) { return get_num_groups(0) - 1 - get_group_id(0); }
