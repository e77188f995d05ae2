# Diffusion of a vector and of a complex scalar in an uneven box, where each mode decays as exp(-nu k^2 t).
grid:
  points: [32, 16, 16]
  length: [4*pi, 2*pi, 2*pi]
  origin: [-pi, 0, 1]
parameters:
  nu: 0.1
fields:
  u: [sin(x)*cos(2*y), cos(z), 0.5]
  psi:
    initial: exp(i*(x + 3*z))
    complex: true
equations:
  u: nu*lap(u)
  psi: nu*lap(psi)
time:
  step: 0.125
  end: 1
diagnostics:
  every: 0.3
  values:
    energy: mean(dot(u, u))/2
output:
  every: 0.5
  snapshots:
    - values: [u, psi]
    - name: plane
      values: [u]
      slice: {y: pi/2}
      precision: single
    - name: line
      values: [u]
      slice: {x: 0, y: 0}
  pictures:
    values: {u: u, wave: re(psi)}
  spectra: [u, psi]
