# Diffusion and drift with a known solution, beside a nonlinear field that is stirred by noise.
grid: {points: [16, 12], length: 2*pi}
ensemble:
  product: {nu: [0.1, 0.2, 0.4], c: [1, -2]}
parameters: {seed: 10 + member}
fields:
  a: sin(x + 2*y)
  w: random(seed, k < 3)
equations:
  a: nu*lap(a) - c*dx(a)
  w: -advect(curl(inv_lap(w)), w) + nu*lap(w) + white_noise(seed, k < 2)
time: {step: 0.05, end: 1}
diagnostics:
  every: 0.25
  values: {power: mean(a^2), enstrophy: mean(w^2)}
output:
  every: 0.25
  snapshots:
    - values: [a, w]
    - {name: mean, values: [a], average: [time, members], from: 0.25, points: [8, 6]}
  profiles: {values: {square: w^2}, average: time}
  spectra: {values: [w], average: members}
  pictures: {values: [a], member: 4, film: true}
