# Turbulent flow through a channel at a fixed flux, as in Moser, Kim and Mansour (1999): Re_tau = 178.
# Lengths are in half-widths, and velocities in the bulk velocity. This one needs a GPU.
grid:
  points: [192, 192, 192]
  length: [4*pi, 4*pi/3, 2]
  origin: [0, 0, -1]
  basis: [fourier, fourier, chebyshev]
parameters: {nu: 1/2793}
definitions:
  eddies: curl((1 - z^2)^2*random([1, 2, 3], 2e-4*k^2*exp(-(k/5)^2)))
fields:
  u: eddies + [1.5*(1 - z^2), 0, 0]
walls:
  lower: [u = 0]
  upper: [u = 0]
  flux: [mean(u.x) = 1]
equations:
  u: project(cross(u, curl(u))) + nu*lap(u)
time: {cfl: 0.8, end: 800}
diagnostics:
  every: 2
  values:
    Re_tau: sqrt(-mean(dz(dz(u.x)))/nu)
output:
  snapshots:
    name: profile
    every: 2
    values:
      U: mean(u.x, x, y)
    slice: {x: 0, y: 0}
  pictures:
    every: 200
    values: {streaks: u.x}
    slice: {z: -0.92}
