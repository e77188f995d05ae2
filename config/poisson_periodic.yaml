# Poisson's equation in a periodic box: the potential in a rock-salt crystal, and its Madelung constant.
# With no equations and no time, a run evaluates everything once.
grid:
  points: [64, 64, 64]
  length: 2
  origin: -0.5
parameters:
  width: 0.07  # of each ion's Gaussian cloud; neighbours are 1 apart
fields:
  rho: charge*exp(-r2/(2*width^2))/(2*pi*width^2)^1.5
definitions:
  charge: cos(pi*(round(x) + round(y) + round(z)))  # of the nearest ion
  r2: (x - round(x))^2 + (y - round(y))^2 + (z - round(z))^2
  phi: inv_lap(-4*pi*rho)
diagnostics:
  values:
    # What each of the 8 ions feels, less its own field: 1.747564594633.
    madelung: 1/(sqrt(pi)*width) - integral(rho*phi)/8
output:
  pictures: {values: phi, slice: {z: 0}}
