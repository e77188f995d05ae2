// The update of one mode. It has two generated halves, so that a GPU can start the loads of several modes before it
// waits for any. Both act on the fields of one cluster; see spectral/schedule/clusters.hpp.
//
// - read_modes() loads the numbers that the stage needs from the state and its copies.
// - write_modes() takes those, and the forward transforms in `values`, and stores the results. It leaves in `values`
//   the fields that it hands over to the next inverse pass.
//
// Builds on: spectral/round.cl
// Parameters:
//   MOST_READS   the most numbers that read_modes() loads
//   MODE_VALUES  the size of `values`

INLINE void update(PARAMETERS, Mode m, cplx* values, lanes* terms) {
  cplx old[MOST_READS];
  read_modes(ARGUMENTS, 0, m, old);
  write_modes(ARGUMENTS, 0, m, old, values, terms);
}
