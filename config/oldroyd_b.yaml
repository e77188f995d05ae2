# A shear stretches the polymers in a solution: Kolmogorov flow of an Oldroyd-B fluid.
# C is the polymers' conformation tensor. It stays symmetric, so three of its components are stored.
grid: {points: [128, 128], length: 2*pi}
parameters:
  nu: 0.77   # of the solvent
  eta: 0.23  # what the polymers add to that
  tau: 4     # their relaxation time
  U: 4       # the speed of the laminar flow
  kappa: 4e-3
  noise: 0.1
fields:
  u: [U*cos(y), 0]
  C: (1 + noise*cos(x + y))*[[1 + 2*(tau*U*sin(y))^2, -tau*U*sin(y)], [-tau*U*sin(y), 1]]
definitions:
  stretching: dot(C, grad(u)) + dot(transpose(grad(u)), C)
equations:
  u: project(-advect(u, u) + eta/tau*div(C)) + nu*lap(u) + [(nu + eta)*U*cos(y), 0]
  C: -advect(u, C) + stretching - (C - identity)/tau + kappa*lap(C)
time: {cfl: 1, end: 20}
diagnostics:
  every: 1
  values:
    speed: 2*mean(u.x*cos(y))
    extension: mean(trace(C))
output:
  every: 10
  pictures:
    values: {extension: trace(C)}
