// One pass of the native provider, for both directions and all kinds: gather a tile of lines, transform each cell in
// the cache, and scatter the tile. Lists say what a kind needs before and after the complex transform, which the
// generator supplies as transform(). See src/fft/providers/native/line_map.hpp.
//
// Builds on: fft/native/move.cl fft/jobs.cl line/real.cl
// Parameters:
//   CORE             the length of the complex transform
//   IN_ARRANGEMENT   how the lines of the input lie
//   OUT_ARRANGEMENT  the same for the output
//   PAIR_ROOTS       if a real line runs at half its length, where exp(-πi k / CORE) starts in `tables`; else -1
//   MIXES            whether any direction mixes slots
//   TWIDDLE(z, k)    result k, as this pass leaves it; the first step of a long transform multiplies it by a root

// One direction. Each list is given by where it starts in `lists`.
typedef struct {
  uint inputs, input_count, outputs, output_count, places, is_inverse;
  uint mixes[2], mix_counts[2], mix_factors[2];  // before the transform and after it; the factors are in `tables`
} Map;

static OUT_OF_LINE void mix_slots(global lanes* room, global const uint* slots, global const pair* factors,
                                  uint count) {
  NO_UNROLL for (uint n = 0; n < count; ++n, slots += 4, factors += 2) {
    const lanes a = room[slots[0]], b = room[slots[1]];
    const pair first = factors[0], second = factors[1];
    room[slots[2]] = first.x * a + first.y * b;
    room[slots[3]] = second.x * a + second.y * b;
  }
}

// Before an inverse transform, real and imaginary parts are swapped.
INLINE void pair_line(global cplx* line, global const uint* places, global const pair* roots, bool forward) {
  if (forward) line[places[CORE]] = line[places[0]];
  if (!forward) line[places[0]].x = line[places[CORE]].x = (lanes)0;
  NO_UNROLL for (int k = 0; k <= CORE / 2; ++k) {
    global cplx *low = line + places[k], *high = line + places[CORE - k];
    const cplx a = forward ? *low : swapped(*low), b = forward ? *high : swapped(*high), root = in_all_lanes(roots[k]);
    const cplx new_a = pair_modes(root, forward, a, b), new_b = pair_modes(make(-root.x, root.y), forward, b, a);
    *low = forward ? new_a : swapped(new_a);
    *high = forward ? new_b : swapped(new_b);
  }
}

static OUT_OF_LINE void transform_cell(global cplx* line, const Map* map, global const uint* lists,
                                       global const pair* tables, Ahead* next, ulong column) {
  global const uint* places = lists + map->places;
  if (MIXES) mix_slots((global lanes*)line, lists + map->mixes[0], tables + map->mix_factors[0], map->mix_counts[0]);
  if (PAIR_ROOTS >= 0 && map->is_inverse) pair_line(line, places, tables + PAIR_ROOTS, false);
  Ahead ahead = *next;
  transform(line, tables, &ahead);
  *next = ahead;
  NO_UNROLL for (int k = 0; k < CORE; ++k) TWIDDLE(line[places[k]], k);
  if (PAIR_ROOTS >= 0 && !map->is_inverse) pair_line(line, places, tables + PAIR_ROOTS, true);
  if (MIXES) mix_slots((global lanes*)line, lists + map->mixes[1], tables + map->mix_factors[1], map->mix_counts[1]);
}

typedef struct {
  Lines lines;
  Array in, out;
  ulong first_tile, tiles, tiles_per_job, workspace_offset;
  Map map;
} Pass;

kernel GROUP(1, 1) void fft_pass(global real* in, global real* out, global char* workspace, global const pair* tables,
                                 global const uint* lists, Pass pass, real scale) {
  global uint* counter = (global uint*)(workspace + pass.workspace_offset);
  global lanes* room = (global lanes*)(counter + 64) + get_global_id(0) * (TILE * ROOM);
  const bool overlaps = IN_ARRANGEMENT == AS_COLUMNS;
  const Map* map = &pass.map;
  FOR_EACH_JOB(job, (pass.tiles + pass.tiles_per_job - 1) / pass.tiles_per_job, counter) {
    const ulong first = pass.first_tile + job * pass.tiles_per_job;
    const ulong end = min(first + pass.tiles_per_job, pass.first_tile + pass.tiles);
    Tile next = tile_at(&pass.lines, first, overlaps);
    NO_UNROLL for (ulong number = first; number < end; ++number) {
      const Tile tile = next;
      next = tile_at(&pass.lines, number + 1, overlaps);
      Ahead ahead = tile_ahead(IN_ARRANGEMENT, in, &pass.lines, &pass.in, &next, map->input_count);
      move_tile(true, IN_ARRANGEMENT, in, &pass.lines, &pass.in, &tile, room, lists + map->inputs, map->input_count,
                scale);
      NO_UNROLL for (int c = 0; c < tile.cells; ++c) transform_cell(
          (global cplx*)(room + c * ROOM), map, lists, tables, &ahead, tile.first[c] - (tile.end - pass.lines.width));
      move_tile(false, OUT_ARRANGEMENT, out, &pass.lines, &pass.out, &tile, room, lists + map->outputs,
                map->output_count, 1);
    }
  }
}
