# The Cahn-Hilliard equation: a quenched mixture separates into two phases, whose domains then coarsen.
grid:
  points: [256, 256]
  length: 128  # an interface has the profile tanh(x/sqrt(2))
fields:
  c: random(1, 0.01*k*exp(-k^2))  # add a constant for droplets
equations:
  c: lap(c^3 - c - lap(c))  # cubic, so dealiasing keeps half of the modes
time:
  step: 0.25
  end: 300
diagnostics:
  every: 5
  values:
    free_energy: integral((c^2 - 1)^2/4 + abs(grad(c))^2/2)
    rms: sqrt(mean(c^2))
output:
  every: 100
  pictures: c
