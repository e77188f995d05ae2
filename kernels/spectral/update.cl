// The update of one mode has two halves, so that a GPU can start the loads of several modes before it waits for any.
// Both act on the fields of one cluster; see spectral/schedule/clusters.hpp.
// - read_modes() loads the numbers that the stage needs, at most MOST_READS.
// - write_modes() takes those and the forward transforms in `values`, and stores the results. It leaves in `values`,
//   which has room for MODE_VALUES, the HANDED fields for the next inverse pass.
INLINE void update(PARAMETERS, Mode m, cplx* values, lanes* terms) {
  cplx old[MOST_READS];
  read_modes(ARGUMENTS, 0, m, old);
  write_modes(ARGUMENTS, 0, m, old, values, terms);
}
