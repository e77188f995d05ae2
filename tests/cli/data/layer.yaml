# Convection over a wall whose heating varies along it and in time.
grid: {points: [32, 24], length: [4, 1], basis: [fourier, chebyshev]}
fields:
  u: [0, 0]
  T: 1 - y + 0.1*y*(1 - y)*random(1, exp(-k^2/20))
walls:
  lower: [u = 0, T = 1 + 0.1*sin(t)*cos(pi*x/2)]
  upper: [u.y = 0, dy(u.x) = 0, T = 0]
equations:
  u: project(cross(u, curl(u)) + [0, 300*T]) + lap(u)
  T: -advect(u, T) + lap(T)
time: {step: 0.0078125, end: 0.5}
diagnostics: {every: 0.25, values: {energy: mean(abs(u)^2)/2}}
output: {every: 0.25, snapshots: [T], spectra: [u], pictures: [T]}
