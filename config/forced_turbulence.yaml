# Forced 3-D turbulence: the largest eddies are driven at constant power, until dissipation balances it.
# On a finer grid, lower nu as points^(-4/3).
grid:
  points: [64, 64, 64]
  length: 2*pi
parameters:
  nu: 0.01
  power: 0.1
fields:
  u: project(random([1, 2, 3], 0.02*k^4*exp(-k^2/4)))  # a seed for each component, and their spectrum
definitions:
  omega: curl(u)
  large: multiplier((k > 0)*(k < 2.5), u)
  force: power*large/mean(dot(large, large))
equations:
  u: project(cross(u, omega)) + nu*lap(u) + force
time:
  cfl: 1.5
  end: 8
diagnostics:
  every: 0.25
  values:
    energy: mean(dot(u, u))/2
    dissipation: nu*mean(dot(omega, omega))
    skewness: mean(dx(u.x)^3)/mean(dx(u.x)^2)^1.5  # about -0.5 in developed turbulence
output:
  every: 2
  pictures:
    values: {vorticity: abs(omega)}
  spectra: u
