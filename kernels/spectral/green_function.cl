// The symbol of the inverse Laplacian with several open axes; see spectral/basis/green_function.hpp.
//
// Builds on: spectral/round.cl
// Parameters:
//   GREEN_TERMS    of the sum
//   kGreenFactors  a list of where each axis's factors start in `tables`

static OUT_OF_LINE lanes green_function(global const pair* tables, int cell, int mode_y, int mode_z) {
  global const real *x = (global const real*)(tables + kGreenFactors[0]),
                    *y = (global const real*)(tables + kGreenFactors[1]) + abs(mode_y),
                    *z = (global const real*)(tables + kGreenFactors[DIMENSIONS - 1]) + abs(mode_z);
  lanes sum = (lanes)0, lost = (lanes)0;  // by Kahan's summation, which single precision needs
  NO_UNROLL for (int term = 0; term < GREEN_TERMS; ++term) {
    Lanes along_x;
    UNROLL for (int lane = 0; lane < LANES; ++lane) along_x.each[lane] =
        x[term * (X_AXIS.limit + 1) + min(cell * LANES + lane, X_AXIS.limit)];
    const lanes addend = along_x.all *
                             (y[term * (Y_AXIS.limit + 1)] * (DIMENSIONS == 3 ? z[term * (Z_AXIS.limit + 1)] : 1)) -
                         lost,
                next = sum + addend;
    lost = next - sum - addend;
    sum = next;
  }
  return sum;
}
