# A training set for learned solvers: 64 forced 2-D flows from random starts, stored on a coarser grid.
grid:
  points: [64, 64]
  length: 1
ensemble:
  members: 64
  lists:
    nu: [1e-3, 2e-3]  # 32 starts for each
fields:
  omega: random(member, 1500*k*(k^2 + 49)^(-5/2)*(k < 60))
definitions:
  u: -curl(inv_lap(omega))
  forcing: 0.1*(sin(2*pi*(x + y)) + cos(2*pi*(x + y)))
equations:
  omega: -advect(u, omega) + nu*lap(omega) + forcing
time:
  step: 0.05  # with a fixed step, a member does not depend on the others
  end: 10
diagnostics:
  every: 0.5
  values:
    enstrophy: mean(omega^2)/2
output:
  every: 1
  snapshots:
    values: [omega]
    points: [32, 32]
    precision: single
    well: true  # a copy in the layout of The Well
  spectra: {values: [u], average: members}
  pictures: {values: [omega], film: true}
