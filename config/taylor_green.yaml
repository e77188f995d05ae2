# The Taylor-Green vortex at Re = 1600: one smooth vortex stretches itself into sheets, and then breaks down.
# 64 points an axis resolve it until t = 3. For the turbulence that follows, on a GPU:
#   --set 'grid.points=[512, 512, 512]' --set time.step=0.005 --set time.end=10
grid:
  points: [64, 64, 64]
  length: 2*pi
parameters:
  nu: 1/1600
fields:
  u: [sin(x)*cos(y)*cos(z), -cos(x)*sin(y)*cos(z), 0]
definitions:
  omega: curl(u)
equations:
  u: project(cross(u, omega)) + nu*lap(u)
time:
  stepper: rk4
  step: 0.025
  end: 3
diagnostics:
  every: 0.1
  values:
    energy: mean(dot(u, u))/2
    enstrophy: mean(dot(omega, omega))/2
output:
  every: 1
  pictures:
    values: {vorticity: abs(omega)}
    slice: {x: 0}
