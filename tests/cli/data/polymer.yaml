# Coupled fields, a symmetric tensor and a uniform field.
grid: {points: [32, 8], length: 2*pi}
fields:
  u: [cos(y), sin(x)]
  S: [[0, cos(x)], [cos(x), 0]]
  gain: {initial: 1, uniform: true}
equations:
  u: project(div(S)) + 0.1*lap(u)
  S: grad(u) + transpose(grad(u)) - gain*S
  gain: mean(abs(u)^2) - gain
time: {stepper: etdab2, step: 0.0078125, end: 0.5}
diagnostics: {every: 0.25, values: {energy: mean(abs(u)^2)/2, gain: gain}}
output: {every: 0.25, snapshots: true}
