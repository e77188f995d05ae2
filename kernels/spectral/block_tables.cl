// Where the coefficients of coupled fields lie; see solve/linear/block_algebra.hpp. Along an axis on which they are
// all even, the tables hold only the modes from 0 up, as fields do between walls.
//
// Builds on: spectral/own_modes.cl
// Parameters:
//   TABLES  their `Band`

INLINE index_t table_address(int field, Mode m) {
  return address(TABLES, field,
                 mode_at(m.cell, TABLES.y.walls ? (int)abs(m.y) : m.y, TABLES.z.walls ? (int)abs(m.z) : m.z));
}
