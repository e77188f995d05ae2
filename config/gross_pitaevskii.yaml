# Gross-Pitaevskii dynamics: three condensates fall together in a harmonic trap, and interfere to make vortices.
grid:
  points: [384, 384]
  length: 24
  origin: -12
parameters:
  g: 200
fields:
  psi:
    initial: (left + right + top)/sqrt(3*pi)
    complex: true
definitions:
  left: exp(-((x + 3.5)^2 + (y + 1.5)^2)/2)
  right: exp(-((x - 3.5)^2 + (y + 1.5)^2)/2)
  top: exp(-(x^2 + (y - 4.5)^2)/2)
  trap: (x^2 + y^2)/2
  density: abs(psi)^2
equations:
  psi: i*lap(psi)/2 - i*(trap + g*density)*psi
time:
  stepper: strang  # splitting keeps the norm, and no potential is too steep for it
  step: 0.002
  end: 1.5
diagnostics:
  every: 0.05
  values:
    norm: integral(density)
    energy: integral(abs(grad(psi))^2/2 + trap*density + g*density^2/2)
    centre: integral(y*density)  # swings at the trap's frequency
    square_radius: integral(2*trap*density)  # breathes at twice that
output:
  every: 0.5
  pictures: density
