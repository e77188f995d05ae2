// The update of one mode has two halves, so that a GPU can start the loads of several modes before it waits for any.
// read_modes() loads the MOST_READS numbers that the stage needs. write_modes() takes them and the forward transforms
// in `values`, stores the results, and leaves in `values` the HANDED fields for the next inverse pass, of MODE_VALUES
// in all.
INLINE void update(PARAMETERS, Mode m, cplx* values, lanes* terms) {
  cplx old[MOST_READS];
  read_modes(ARGUMENTS, 0, m, old);
  write_modes(ARGUMENTS, 0, m, old, values, terms);
}
