# Rayleigh-Bénard convection between rigid plates. Lengths are in depths, and time in free-fall times.
# Convection sets in at Ra = 1707.762.
grid:
  points: [256, 96]
  length: [4, 1]
  basis: [fourier, chebyshev]
parameters: {Ra: 2e6, Pr: 1, nu: sqrt(Pr/Ra), kappa: 1/sqrt(Ra*Pr)}
fields:
  u: [0, 0]
  T: 1 - y + y*(1 - y)*random(1, 1e-5*exp(-(k/20)^2))
walls:
  lower: [u = 0, T = 1]
  upper: [u = 0, T = 0]
equations:
  u: project(cross(u, curl(u)) + [0, T]) + nu*lap(u)
  T: -advect(u, T) + kappa*lap(T)
time: {cfl: 0.8, end: 20}
diagnostics:
  every: 0.5
  values:
    energy: mean(dot(u, u))/2
    nusselt: 1 + mean(u.y*T)/kappa
    nusselt_at_wall: -mean(lower(dy(T)))
output:
  every: 4
  pictures: {values: [T], range: [0, 1]}
