// Where the coefficients of coupled fields lie; see solve/linear/block_algebra.hpp. Along an axis on which they are
// all even, the tables hold only the modes from 0 up, as fields do between walls.
//
// Builds on: spectral/own_modes.cl
// Parameters:
//   TABLES  their `Band`

INLINE index_t table_address(int field, Mode m) {
  return address(TABLES, field, mode_at(m.cell, stored_mode(TABLES.y, m.y), stored_mode(TABLES.z, m.z)));
}
