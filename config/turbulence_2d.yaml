# Decaying 2-D turbulence: random eddies merge into ever larger vortices.
grid:
  points: [512, 512]
  length: 2*pi
parameters:
  nu: 4e-4
  k0: 8  # the wavenumber of the first eddies
fields:
  omega: random(1, 200/k0*(k/k0)^6*exp(-2*(k/k0)^2))  # seed, spectrum of omega^2
definitions:
  u: -curl(inv_lap(omega))  # in 2-D a scalar stands for a vector along z
equations:
  omega: -advect(u, omega) + nu*lap(omega)
time:
  cfl: 1
  velocity: u
  end: 12
diagnostics:
  every: 0.1
  values:
    energy: mean(dot(u, u))/2
    enstrophy: mean(omega^2)/2
    palinstrophy: mean(abs(grad(omega))^2)/2
output:
  every: 3
  pictures: {values: omega, range: [-10, 10]}
  spectra: u
