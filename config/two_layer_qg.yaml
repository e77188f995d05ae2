# Baroclinic instability in two quasi-geostrophic layers of equal depth, which move at U and -U (Phillips 1954).
# q and psi are vectors with a component for each layer.
grid: {points: [160, 160], length: 2*pi}
parameters: {F: 20, U: 0.1, beta: 1, drag: 0.5, nu: 1e-12}
fields:
  q: random([1, 2], 1e-3*exp(-(k/6)^2))  # the potential vorticity, less that of the mean flow
definitions:
  psi: solve([[-k^2 - F, F], [F, -k^2 - F]], q)
  advection:
    - advect(curl(-psi.x), q.x)
    - advect(curl(-psi.y), q.y)
  mean_flow: dot([[U, 0], [0, -U]], dx(q)) + dot([[beta + 2*F*U, 0], [0, beta - 2*F*U]], dx(psi))
equations:
  q: -advection - mean_flow - [0, drag*lap(psi.y)] - nu*multiplier(k^8, q)
time: {cfl: 1, step: 0.1, end: 50}
diagnostics:
  every: 1
  values:
    energy: -mean(dot(psi, q))/4
output:
  every: 10
  pictures:
    values: {upper_layer: q.x}
