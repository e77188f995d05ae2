// An ideal relativistic fluid at one point, in the orthonormal frame (tau, x, y, z), where dz = tau deta.
//
// Primitive variables: (ln e, u^x, u^y, u^z), so that no interpolation can give e <= 0 or a speed above light's.
// Densities: T^{tau mu}. The host defines TABLE_SIZE, TABLE_START, TABLE_STEP and ENERGY_FLOOR.

#pragma once

#ifdef USE_SINGLE_PRECISION
typedef float real;
typedef float4 real4;
#define TOLERANCE 1e-6f
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double4 real4;
#define TOLERANCE 1e-13
#endif

typedef struct {
  real pressure;
  real sound_speed_squared;
} Thermodynamics;

// The table holds p / e at even steps of ln e. Beyond its ends that ratio stays as it is.
Thermodynamics LookUp(global const real* table, real e, real log_e) {
  const real place = (log_e - TABLE_START) / TABLE_STEP;
  const real inside = clamp(place, (real)0, (real)(TABLE_SIZE - 1));
  const int row = clamp((int)inside, 0, TABLE_SIZE - 2);
  const real rise = table[row + 1] - table[row], ratio = table[row] + (inside - row) * rise;
  const Thermodynamics result = {ratio * e, ratio + (place == inside ? rise / TABLE_STEP : 0)};
  return result;
}

typedef struct {
  real4 density;
  real4 flux;  // T^{axis mu}
  real speed;  // of the fastest signal along the axis
} Flow;

// `axis` is a unit vector in the spatial components.
Flow FlowOf(global const real* table, real4 primitive, real4 axis) {
  const real e = exp(primitive.x);
  const Thermodynamics state = LookUp(table, e, primitive.x);
  const real4 u = (real4)(sqrt(1 + dot(primitive.yzw, primitive.yzw)), primitive.yzw);
  const real enthalpy = e + state.pressure, along = dot(u, axis);
  const real v = fabs(along) / u.x, sound = sqrt(clamp(state.sound_speed_squared, (real)0, (real)1));
  const Flow flow = {enthalpy * u.x * u - (real4)(state.pressure, 0, 0, 0),
                     enthalpy * along * u + state.pressure * axis, (v + sound) / (1 + v * sound)};
  return flow;
}

// Solves v (E + p(E - M v)) = M for the speed by Newton's method, from the answer for p = e / 3.
real4 PrimitiveOf(global const real* table, real4 density) {
  // Near vacuum, truncation errors can push the momentum past the energy, where no fluid state exists.
  const real energy = density.x < ENERGY_FLOOR ? ENERGY_FLOOR : density.x;
  const real given = length(density.yzw), momentum = min(given, (real)0.9999f * energy);
  const real ratio = momentum / energy;
  real v = 3 * ratio / (2 + sqrt(4 - 3 * ratio * ratio));
  for (int iteration = 0; iteration < 12; ++iteration) {
    const real e = energy - momentum * v;
    const Thermodynamics state = LookUp(table, e, log(e));
    const real total = energy + state.pressure;
    const real change = (v * total - momentum) / (total - v * momentum * state.sound_speed_squared);
    v = clamp(v - change, (real)0, ratio);
    if (fabs(change) <= TOLERANCE * v) break;
  }
  const real scale = given > 0 ? v / (sqrt(1 - v * v) * given) : 0;
  return (real4)(log(energy - momentum * v), scale * density.yzw);
}
