# Rotating stratified turbulence: eddies and inertia-gravity waves in a Boussinesq fluid.
# The waves are integrated exactly, so N*dt can be far above what an explicit scheme allows.
grid: {points: [48, 48, 48], length: 2*pi}
parameters: {N: 16, f: 8, nu: 8e-3, kappa: 8e-3}
fields:
  u: project(random([1, 2, 3], 0.004*k^4*exp(-(k/2.5)^2)))
  b: 0
equations:
  u: project(cross(u, curl(u) + [0, 0, f]) + [0, 0, b]) + nu*lap(u)
  b: -advect(u, b) - N^2*u.z + kappa*lap(b)
time: {cfl: 1, end: 6}
diagnostics:
  every: 0.25
  values:
    energy: mean(dot(u, u) + b^2/N^2)/2
    dissipation: nu*mean(abs(grad(u))^2) + kappa*mean(abs(grad(b))^2)/N^2
output:
  every: 2
  pictures:
    values: {potential_vorticity: curl(u).z + f*dz(b)/N^2}
