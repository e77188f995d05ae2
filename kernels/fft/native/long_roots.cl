// The roots of unity of a long line, each the product of two from short tables.
//
// Builds on: codegen/numbers.cl
// Parameters:
//   FINE_COUNT    the roots in the fine table
//   FINE_ROOTS    where that starts in `tables`
//   COARSE_ROOTS  where every FINE_COUNTth root starts there
//   LANE_ROOTS    where the factors from the first lane to the others start there, as a `cplx` for each step

// The roots number `power`, `power` + `step`, and so on.
INLINE cplx long_roots(global const pair* tables, ulong power, uint step) {
  const pair a = tables[COARSE_ROOTS + power / FINE_COUNT], b = tables[FINE_ROOTS + power % FINE_COUNT];
  global const real* factors = (global const real*)(tables + LANE_ROOTS + step * LANES);
  return times(make(WITH_LANES(vload)(0, factors), WITH_LANES(vload)(1, factors)),
               (pair)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x));
}
