# Gray-Scott reaction and diffusion: a few seeds grow into a labyrinth.
# For spots that divide: --set parameters.feed=0.03 --set parameters.kill=0.062
grid:
  points: [256, 256]
  length: 1.25
parameters:
  Du: 2e-5
  Dv: 1e-5
  feed: 0.037
  kill: 0.06
fields:
  u: 1 - seeds/2
  v: seeds/4
definitions:
  seeds: (1 + tanh(2*random(1, exp(-(k/25)^2)/22) - 2.5))/2  # the peaks of a random field
equations:
  u: Du*lap(u) - u*v^2 + feed*(1 - u)
  v: Dv*lap(v) + u*v^2 - (feed + kill)*v
time:
  step: 2
  end: 3000
diagnostics:
  every: 50
  values:
    mean_v: mean(v)
    contrast: max(v) - min(v)
output:
  every: 1000
  pictures: v
