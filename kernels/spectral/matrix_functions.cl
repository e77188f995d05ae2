// The functions φ₀ = exp to φ₃ of a small matrix z and of z/2, by scaling and squaring (Skaflestad and Wright 2009).
// It needs no eigenvalues, so those may be zero, repeated or defective. It squares exp(z) − 1 and not exp(z), so that
// a slow rate keeps its digits beside a fast one.
//
// Builds on: codegen/numbers.cl
// Parameters:
//   ORDER       the number of rows
//   IS_COMPLEX  whether the imaginary parts count
//   FUNCTIONS   the name of the function

#define ENTRIES (ORDER * ORDER)
#if ORDER <= 4
#define EACH(i, count) UNROLL for (int i = 0; i < (count); ++i)
#else
#define EACH(i, count) for (int i = 0; i < (count); ++i)
#endif
#define MULTIPLY PASTE(FUNCTIONS, _multiply)
#define NORM PASTE(FUNCTIONS, _norm)

// b ← factor·(a b + shift·b) + diagonal. The two may be the same matrix.
INLINE void MULTIPLY(const cplx* a, cplx* b, real shift, lanes factor, real diagonal) {
  cplx result[ENTRIES];
  EACH(i, ENTRIES) {
    cplx sum = shift == 0 ? zero() : make(shift * b[i].x, shift * b[i].y);
    EACH(n, ORDER) {
      const cplx p = a[i / ORDER * ORDER + n], q = b[n * ORDER + i % ORDER];
      sum = IS_COMPLEX ? plus(sum, product(p, q)) : make(sum.x + p.x * q.x, (lanes)0);
    }
    result[i] = make(factor * sum.x + (i % (ORDER + 1) == 0 ? diagonal : 0), IS_COMPLEX ? factor * sum.y : (lanes)0);
  }
  EACH(i, ENTRIES) b[i] = result[i];
}

INLINE lanes NORM(const cplx* a) {
  lanes sum = (lanes)0x1p-60f;
  EACH(i, ENTRIES) sum += fabs(a[i].x) + fabs(a[i].y);
  return sum;
}

// `results` gets φ₀ to φ₃ of z, and then of z/2, each by rows.
INLINE void FUNCTIONS(const cplx* z, cplx* results) {
  // The fourth root of |z⁴| bounds the eigenvalues, whatever the units of the fields are.
  cplx x[ENTRIES], phi[4][ENTRIES];
  lanes radius = (lanes)1, scale = (lanes)1;
  EACH(i, ENTRIES) x[i] = z[i];
  UNROLL for (int squaring = 0; squaring < 2; ++squaring) {
    const lanes root = sqrt(NORM(x)), inverse = (lanes)1 / root;
    radius *= squaring == 0 ? root : sqrt(root);
    EACH(i, ENTRIES) x[i] = make(inverse * x[i].x, inverse * x[i].y);
    MULTIPLY(x, x, 0, (lanes)1, 0);
  }
  radius *= sqrt(sqrt(NORM(x)));
  radius = choose(is_less(radius, (lanes)INFINITY), radius, (lanes)0);
  int doublings = 0;
  do {
    scale /= 2;
    ++doublings;
  } while (is_any(is_less((lanes)0.5f, scale * radius)));

  // Taylor's series gives φ₃, and φₙ = 1/n! + z φₙ₊₁ the others. φ₀ is held less 1.
  EACH(i, ENTRIES) {
    x[i] = make(scale * z[i].x, scale * z[i].y);
    phi[3][i] = make((lanes)(i % (ORDER + 1) == 0 ? 1 : 0), (lanes)0);
  }
  NO_UNROLL for (int n = sizeof(real) == 4 ? 10 : 17; n > 4; --n) MULTIPLY(x, phi[3], 0, (lanes)(1 / (real)n), 1);
  MULTIPLY(x, phi[3], 0, (lanes)(1 / (real)24), 1 / (real)6);
  UNROLL for (int n = 2; n >= 0; --n) {
    EACH(i, ENTRIES) phi[n][i] = phi[n + 1][i];
    MULTIPLY(x, phi[n], 0, (lanes)1, n / (real)(n == 2 ? 4 : 1));
  }

  // φₙ(2z) = (eᶻ φₙ + Σ φⱼ/(n − j)!)/2ⁿ, with j from 1 to n.
  NO_UNROLL for (; doublings > 0; --doublings) {
    EACH(i, 4 * ENTRIES) results[4 * ENTRIES + i] = phi[i / ENTRIES][i % ENTRIES];
    UNROLL for (int n = 3; n >= 0; --n) {
      const real weight = 1 / (real)(1 << n);
      MULTIPLY(phi[0], phi[n], 2, (lanes)weight, 0);
      UNROLL for (int j = 1; j < n; ++j) {
        const real factor = weight / (n - j);
        EACH(i, ENTRIES) phi[n][i] = plus(phi[n][i], make(factor * phi[j][i].x, factor * phi[j][i].y));
      }
    }
  }
  EACH(i, 4 * ENTRIES) results[i] = phi[i / ENTRIES][i % ENTRIES];
  EACH(i, 2 * ORDER) results[i / ORDER * 4 * ENTRIES + i % ORDER * (ORDER + 1)].x += (lanes)1;
}

#undef ENTRIES
#undef EACH
#undef MULTIPLY
#undef NORM
