# The heat equation: a laser spot circles on a plate with insulated edges.
grid:
  points: [128, 128]
  length: 4
  origin: -2
  basis: cosine  # no flux through the walls; sine would hold them at T = 0
parameters:
  kappa: 0.005
  width: 0.08
fields:
  T: 0
definitions:
  laser: exp(-((x - cos(t))^2 + (y - sin(t))^2)/(2*width^2))/(2*pi*width^2)  # of unit power
equations:
  T: kappa*lap(T) + laser
time:
  step: 0.02
  end: 5.5
diagnostics:
  every: 0.1
  values:
    heat: integral(T)
    peak: max(T)
    spread: integral((x^2 + y^2)*T)
output:
  pictures: T
