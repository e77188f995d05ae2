# Poisson's equation in free space: the gravity of two isolated clouds, with no periodic images.
grid:
  points: [64, 64, 64]
  length: 2
  origin: -1
parameters:
  width: 0.11
fields:
  rho: (2*exp(-(r1/width)^2) + exp(-(r2/width)^2))/(sqrt(pi)*width)^3  # masses 2 and 1
definitions:
  r1: sqrt((x + 0.3)^2 + (y + 0.1)^2 + z^2)
  r2: sqrt((x - 0.4)^2 + (y - 0.3)^2 + z^2)
  phi: inv_lap_free(4*pi*rho)  # rho must vanish at the edge of the box; phi need not
  exact: -2*erf(r1/width)/r1 - erf(r2/width)/r2
diagnostics:
  values:
    energy: integral(rho*phi)/2
    error: max(abs(phi - exact))
output:
  pictures: {values: phi, slice: {z: 0}}
