# The heat equation on a line. It blows up with a negative nu.
grid:
  points: [32]
  length: [2*pi]
parameters:
  nu: 1
fields:
  u: sin(x)
equations:
  u: nu*lap(u)
time:
  step: 0.01
  end: 1
diagnostics:
  every: 0.25
  values:
    square: mean(u^2)
