// The fused engine's two work arrays. Only kept modes are stored along an axis that is still in Fourier space:
//   state (kx, ky, kz)  <-z->  planes (kx, ky, z)  <-y->  rows (kx, y, z)  <-x->  registers
// `rows` holds only some z planes at a time; a slab is the place of one. Given: PLANES_LAYOUT, ROWS_LAYOUT.
//
// On several ranks, the array beside the pass along the last axis has a BLOCK for each rank, and an exchange turns one
// view of it into the other. For that pass, block r has this rank's columns at rank r's points. For the other passes
// it has rank r's columns at this rank's points, which they count from the first of those, and visit in chunks.
// From one rank's columns to the next is OWNER_STRIDE.
// With SHARES_BLOCKS the ranks' arrays follow each other in one buffer, and the other passes go to where a block lies.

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

// A launch takes CHUNK planes, or rows in 2-D, from number `part` on.
INLINE uint chunk_start(int part) { return CHUNK < SHARE ? part : 0; }
INLINE uint chunk_size(int part) { return SHARE % CHUNK == 0 ? CHUNK : min(CHUNK, SHARE - part); }

// In 1-D the update is a sweep over the one row.
INLINE cplx transformed(PARAMETERS, int field, Mode m) { return *in_rows(ARGUMENTS, field, m); }
