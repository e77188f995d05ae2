// A real line of length 2n runs as a complex one of length n: even points real, odd points imaginary.
//
// Builds on: codegen/numbers.cl

// Turns the real line's modes k and n - k into mode k of the complex line or, if `forward`, the complex line's into
// twice the real line's. `root` is exp(-πi k / n).
INLINE cplx pair_modes(cplx root, bool forward, cplx mode, cplx mirror) {
  const cplx sum = plus(mode, conjugate(mirror)), difference = minus(mode, conjugate(mirror));
  const lanes turn = forward ? -root.x : root.x;
  // In this order every product fuses with a sum.
  return make(sum.x - difference.y * turn + difference.x * root.y, sum.y + difference.y * root.y + difference.x * turn);
}
