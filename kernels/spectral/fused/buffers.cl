// The fused engine's two work arrays. Only kept modes are stored along an axis that is still in Fourier space:
//
//   state (kx, ky, kz)  <-z->  planes (kx, ky, z)  <-y->  rows (kx, y, z)  <-x->  registers
//
// `rows` holds only some z planes at a time; a slab is the place of one.
//
// On several ranks, the array next to the pass along the last axis (`planes` in 3-D, `rows` in 2-D) has a block for
// each rank. For that pass, block r holds this rank's columns at rank r's points. An exchange then swaps the blocks, so
// for the other passes it holds rank r's columns at this rank's points. They count those points from 0, and visit them
// in chunks.
//
// Builds on: spectral/fused/round.cl
// Parameters:
//   PLANES_LAYOUT  the `Layout` of `planes`, or of one block of it
//   ROWS_LAYOUT    the same for `rows`
//   BLOCK          the cells in a block
//   SHARES_BLOCKS  whether all ranks' arrays lie in one buffer, where passes reach any block without an exchange
//   OWNER_STRIDE   the cells from one rank's columns to the next rank's, at the same points
//   CHUNK          the planes, or rows in 2-D, that one launch takes

INLINE index_t block_of(int rank, Mode m) { return owner_of(m) * OWNER_STRIDE + (SHARES_BLOCKS ? rank * BLOCK : 0); }

INLINE global cplx* in_planes(PARAMETERS, int field, Mode m) {
  return planes + (block_of(rank, m) + at(PLANES_LAYOUT, field, m.cell, own_row(Y_AXIS, m.y), m.z));
}
INLINE global cplx* in_rows(PARAMETERS, int field, Mode m) {
  return rows + ((SPLITS_X ? block_of(rank, m) : 0) + at(ROWS_LAYOUT, field, own_cell(m.cell), m.y, m.z));
}
// In 3-D the blocks are whole planes, so z runs on from each into the next.
INLINE global cplx* in_columns(PARAMETERS, int field, Mode m) {
  const index_t own = SHARES_BLOCKS ? rank * OWNER_STRIDE : 0;
  if (DIMENSIONS == 3) return planes + (own + at(PLANES_LAYOUT, field, m.cell, own_row(Y_AXIS, m.y), m.z));
  const uint block = SPLITS_X ? (uint)m.y / SHARE : 0;
  return rows + (own + block * BLOCK + at(ROWS_LAYOUT, field, own_cell(m.cell), m.y - block * SHARE, 0));
}

// A launch takes CHUNK planes, or rows in 2-D, from number `selector` on.
INLINE uint chunk_start(int selector) { return CHUNK < SHARE ? selector : 0; }
INLINE uint chunk_size(int selector) { return SHARE % CHUNK == 0 ? CHUNK : min(CHUNK, SHARE - selector); }

// The pass along x writes to the generated forward_result(), which is in_rows() unless nothing is left to update. In
// 1-D the update is a sweep over the one row.
INLINE cplx transformed(PARAMETERS, int field, Mode m) { return *in_rows(ARGUMENTS, field, m); }
