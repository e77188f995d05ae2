# Boussinesq convection between free-slip walls: a layer heated from below breaks into plumes.
# Lengths are in depths and time in thermal diffusion times. Convection sets in at Ra = 27 pi^4/4 = 657.5.
grid:
  points: [256, 128]
  length: [2*sqrt(2), 1]  # one wavelength of the first mode to grow
  basis: [fourier, sine]  # at the walls theta is zero and u slips freely
parameters:
  Ra: 3e5
  Pr: 1
fields:
  u: [0, 0]
  theta: random(1, 1e-6*exp(-(k/20)^2))  # the departure from the conducting profile
definitions:
  buoyancy: [0, Ra*Pr*theta]
equations:
  u: project(cross(u, curl(u)) + buoyancy) + Pr*lap(u)
  theta: -advect(u, theta) + u.y + lap(theta)
time:
  step: 2e-4  # the limit while the fluid is still slow
  cfl: 1
  end: 0.03
diagnostics:
  every: 0.001
  values:
    energy: mean(dot(u, u))/2
    nusselt: 1 + mean(u.y*theta)
output:
  every: 0.005
  pictures:
    values: {temperature: 0.5 - y + theta}
    range: [-0.5, 0.5]
