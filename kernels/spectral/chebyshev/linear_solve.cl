// A small dense system, by Gauss-Jordan elimination. Each lane has pivots of its own, so rows are swapped by choices.
//
// Builds on: codegen/numbers.cl
// Parameters:
//   ORDER       the number of rows
//   IS_COMPLEX  whether the imaginary parts count
//   FUNCTIONS   the name of the function

// Each row of `system` ends with its right-hand side. The solution is left in the first entries of `a`.
INLINE void FUNCTIONS(const cplx* system, cplx* a) {
  const int width = ORDER + 1;
  NO_UNROLL for (int i = 0; i < ORDER * width; i += width) {
    lanes size = (lanes)0;
    for (int j = 0; j < ORDER; ++j) size += fabs(system[i + j].x) + fabs(system[i + j].y);
    size = reciprocal(size);
    for (int j = i; j < i + width; ++j) a[j] = make(size * system[j].x, IS_COMPLEX ? size * system[j].y : (lanes)0);
  }
  NO_UNROLL for (int p = 0; p < ORDER; ++p) {
    cplx* pivot = a + p * width;
    NO_UNROLL for (cplx* row = pivot + width; row < a + ORDER * width; row += width) {
      const lanes swaps = is_less(fabs(pivot[p].x) + fabs(pivot[p].y), fabs(row[p].x) + fabs(row[p].y));
      for (int j = 0; j < width; ++j) {
        const cplx upper = pivot[j], lower = row[j];
        pivot[j] = make(choose(swaps, lower.x, upper.x), choose(swaps, lower.y, upper.y));
        row[j] = make(choose(swaps, upper.x, lower.x), choose(swaps, upper.y, lower.y));
      }
    }
    const lanes scale = reciprocal(modulus(pivot[p].x, pivot[p].y, (lanes)0));
    const cplx inverse = make(scale * (scale * pivot[p].x), -scale * (scale * pivot[p].y));
    for (int j = 0; j < width; ++j) pivot[j] = product(inverse, pivot[j]);
    NO_UNROLL for (cplx* row = a; row < a + ORDER * width; row += width) {
      const cplx factor = row == pivot ? zero() : row[p];
      for (int j = 0; j < width; ++j) row[j] = minus(row[j], product(factor, pivot[j]));
    }
  }
  for (int i = 0; i < ORDER; ++i) a[i] = a[i * width + ORDER];
}
