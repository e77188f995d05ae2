// The Kurganov-Tadmor central scheme for the conserved variables Q = tau T^{tau mu} in Milne coordinates:
//
//   dQ/dtau = -tau (d_x T^{x mu} + d_y T^{y mu}) - d_eta T^{z mu} - (T^{zz}, 0, 0, T^{tau z})
//
// One work-item per cell, stored [eta][y][x]. The host defines NX, NY, NETA, DX, DY and DETA.

#include "fluid.cl"

#define AXIS_X (real4)(0, 1, 0, 0)
#define AXIS_Y (real4)(0, 0, 1, 0)
#define AXIS_Z (real4)(0, 0, 0, 1)

// The generalised minmod limiter: the central slope, unless a one-sided one is much smaller or has another sign.
real4 Slope(real4 before, real4 here, real4 after) {
  const real theta = 1.8f;
  const real4 left = theta * (here - before), right = theta * (after - here), centre = (after - before) / 2;
  return max(min(min(left, right), centre), (real4)0) + min(max(max(left, right), centre), (real4)0);
}

real4 FaceFlux(global const real* table, real4 left_primitive, real4 right_primitive, real4 axis) {
  const Flow left = FlowOf(table, left_primitive, axis), right = FlowOf(table, right_primitive, axis);
  return (left.flux + right.flux - max(left.speed, right.speed) * (right.density - left.density)) / 2;
}

// The flux out through the upper face less that in through the lower. Past the edges, the last cell repeats.
real4 FluxDifference(global const real* table, global const real4* cell, int position, int points, int stride,
                     real4 axis) {
  real4 w[5];
  for (int k = 0; k < 5; ++k) w[k] = cell[(long)stride * (clamp(position + k - 2, 0, points - 1) - position)];
  const real4 lower = Slope(w[0], w[1], w[2]) / 2, own = Slope(w[1], w[2], w[3]) / 2,
              upper = Slope(w[2], w[3], w[4]) / 2;
  return FaceFlux(table, w[2] + own, w[3] - upper, axis) - FaceFlux(table, w[1] + lower, w[2] - own, axis);
}

kernel void conserve(global const real* table, global const real4* primitive, global real4* conserved, real tau) {
  const size_t cell = get_global_id(0);
  conserved[cell] = tau * FlowOf(table, primitive[cell], AXIS_Z).density;
}

// One stage of Heun's method: a step from `conserved` at `tau`, blended with `result`, which ends at `result_tau`.
kernel void advance(global const real* table, global const real4* primitive, global const real4* conserved,
                    global real4* result_primitive, global real4* result, real tau, real step, real result_tau,
                    int blend) {
  const int i = get_global_id(0), j = get_global_id(1), k = get_global_id(2);
  const size_t cell = ((size_t)k * NY + j) * NX + i;
  const Flow beam = FlowOf(table, primitive[cell], AXIS_Z);
  real4 loss = (real4)(beam.flux.w, 0, 0, beam.flux.x);
  if (NX > 1) loss += tau / DX * FluxDifference(table, primitive + cell, i, NX, 1, AXIS_X);
  if (NY > 1) loss += tau / DY * FluxDifference(table, primitive + cell, j, NY, NX, AXIS_Y);
  if (NETA > 1) loss += FluxDifference(table, primitive + cell, k, NETA, NX * NY, AXIS_Z) / DETA;

  real4 next = conserved[cell] - step * loss;
  if (blend) next = (next + result[cell]) / 2;
  result[cell] = next;
  result_primitive[cell] = PrimitiveOf(table, next / result_tau);
}
