# Forced two-dimensional flow with all that a restart must carry: noise, an adaptive step and a multistep history.
grid:
  points: [32, 16]
  length: [2*pi, 2*pi]
parameters:
  nu: 0.02
fields:
  w: 2*sin(x)*cos(y) + cos(2*x + y)
definitions:
  u: -curl(inv_lap(w))
equations:
  w: -advect(u, w) + nu*lap(w) + white_noise(7, 0.1*(k > 2)*(k < 4))
time:
  stepper: etdab2
  cfl: 0.2
  velocity: u
  end: 2
diagnostics:
  every: 0.1
  values:
    enstrophy: mean(w^2)/2
output:
  every: 0.5
  snapshots: {values: [w], layout: files}
  spectra: [w]
  pictures: [w]
