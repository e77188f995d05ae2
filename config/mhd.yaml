# Incompressible magnetohydrodynamics: a Taylor-Green vortex folds a magnetic field into current sheets.
grid:
  points: [64, 64, 64]
  length: 2*pi
parameters:
  nu: 1/1600
  eta: 0.01
fields:
  u: [sin(x)*cos(y)*cos(z), -cos(x)*sin(y)*cos(z), 0]
  b: [sin(x)*sin(y)*cos(z), cos(x)*cos(y)*cos(z), 0]  # as an Alfven velocity
definitions:
  j: curl(b)
equations:
  u: project(cross(u, curl(u)) + cross(j, b)) + nu*lap(u)
  b: curl(cross(u, b)) + eta*lap(b)
time:
  stepper: rk4
  step: 0.025
  end: 2
diagnostics:
  every: 0.1
  values:
    kinetic: mean(dot(u, u))/2
    magnetic: mean(dot(b, b))/2
    ohmic_heating: eta*mean(dot(j, j))
output:
  every: 1
  pictures:
    values: {current: abs(j)}
    slice: {z: pi/4}
