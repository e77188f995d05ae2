// Goes before a complex kernel of VkFFT's, to make a real transform of twice the length of it: the even points are the
// real parts and the odd points the imaginary parts. No two lines share any arithmetic. `roots` holds exp(-i pi k /
// HALF).
//
// Parameters:
//   COMPLEX      float2 or double2
//   HALF         the length of the complex transform
//   PITCH        the distance between the lines of the spectrum
//   LINES        how many lines there are
//   GROUP_LINES  how many a work-group takes
//   GROUP_SIZE   its work-items

COMPLEX Conjugate(COMPLEX z) { return (COMPLEX)(z.x, -z.y); }
COMPLEX Times(COMPLEX a, COMPLEX b) { return (COMPLEX)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// Element i of the dense array of complex spectra, for the inverse.
COMPLEX Entangle(global const COMPLEX* spectrum, global const COMPLEX* roots, uint i) {
  const uint k = i % HALF;
  spectrum += (ulong)(i / HALF) * PITCH;
  COMPLEX a = spectrum[k], b = Conjugate(spectrum[HALF - k]);
  if (k == 0) a.y = b.y = 0;
  const COMPLEX odd = Times(a - b, Conjugate(roots[k]));
  return a + b + (COMPLEX)(-odd.y, odd.x);
}

// Writes the spectra of this work-group's real lines, from their complex spectra divided by two.
void Disentangle(local const COMPLEX* held, global const COMPLEX* roots, global COMPLEX* spectrum) {
  const uint pairs = HALF / 2 + 1;
  const uint first_line = get_group_id(1) * GROUP_LINES;
#pragma unroll
  for (uint start = 0; start < GROUP_LINES * pairs; start += GROUP_SIZE) {
    const uint i = start + get_local_id(1) * get_local_size(0) + get_local_id(0), line = i / pairs, k = i % pairs;
    if (line >= GROUP_LINES || first_line + line >= LINES) continue;
    const COMPLEX a = held[line * HALF + k], b = Conjugate(held[line * HALF + (k == 0 ? 0 : HALF - k)]);
    const COMPLEX even = a + b, odd = Times((COMPLEX)(a.y - b.y, b.x - a.x), roots[k]);
    global COMPLEX* modes = spectrum + (ulong)(first_line + line) * PITCH;
    modes[k] = even + odd;
    modes[HALF - k] = Conjugate(even - odd);
  }
}
