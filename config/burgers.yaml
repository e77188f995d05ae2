# Burgers' equation: a sine wave steepens into a thin viscous shock.
grid:
  points: [2048]
  length: 2
  origin: -1
parameters:
  nu: 0.01/pi
fields:
  u: -sin(pi*x)
equations:
  u: -u*dx(u) + nu*lap(u)
time:
  cfl: 0.5
  end: 0.5
diagnostics:
  every: 0.02
  values:
    energy: mean(u^2)/2
    steepest: max(-dx(u))
output:
  every: 0.1
  pictures: u
