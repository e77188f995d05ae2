# Rotating shallow water: a mound sheds Poincaré waves, and what is left settles into geostrophic balance.
grid: {points: [256, 256], length: 40, origin: -20}
parameters: {g: 1, H: 1, f: 0.5, A: 0.1}
fields:
  eta: A*exp(-x^2/4 - y^2)  # the height of the surface above H
  u: [0, 0]
equations:
  eta: -div((H + eta)*u)
  u: -advect(u, u) - cross(f, u) - g*grad(eta)
time: {cfl: 0.5, end: 15}
diagnostics:
  every: 0.5
  values:
    energy: integral((H + eta)*dot(u, u) + g*eta^2)/2
    height: max(eta)
output:
  every: 5
  pictures: [eta]
