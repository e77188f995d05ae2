# Poisson's equation between walls: two line charges in a box with grounded ends and insulating sides.
grid:
  points: [256, 128]
  length: [2, 1]
  basis: [sine, cosine]  # zero at both ends of x, zero slope at both ends of y
parameters:
  width: 0.04
fields:
  rho: (positive - negative)/(2*pi*width^2)
definitions:
  positive: exp(-((x - 0.6)^2 + (y - 0.35)^2)/(2*width^2))
  negative: exp(-((x - 1.3)^2 + (y - 0.7)^2)/(2*width^2))
  phi: inv_lap(-rho)
diagnostics:
  values:
    energy: integral(rho*phi)/2
output:
  pictures: phi
