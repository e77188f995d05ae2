# The Kuramoto-Sivashinsky equation: a smooth flame front turns chaotic, in the set-up of Kassam and Trefethen.
grid:
  points: [256]
  length: 32*pi
fields:
  u: cos(x/16)*(1 + sin(x/16))
equations:
  u: -u*dx(u) - lap(u) - lap(lap(u))
time:
  stepper: etdrk4  # integrates the stiff linear terms exactly, so they do not limit the step
  step: 1/64
  end: 150
diagnostics:
  every: 1
  values:
    mean_square: mean(u^2)
output:
  every: 30
  pictures: u
