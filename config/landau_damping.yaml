# Landau damping of a Langmuir wave, by the Vlasov-Poisson equations. The second axis, y, is the electrons' velocity.
# At the wavenumber 0.5, the wave has the frequency 1.41566 and decays at the rate 0.15336.
grid:
  points: [32, 256]
  length: [4*pi, 16]
  origin: [0, -8]
  dealias: [2/3, none]  # E does not vary along y, so no product aliases there
parameters: {A: 0.01}
fields:
  f: (1 + A*cos(x/2))*exp(-y^2/2)/sqrt(2*pi)
definitions:
  E: -dx(inv_lap(integral(f, y)))
equations:
  f: -y*dx(f) + E*dy(f)
time: {step: 0.04, end: 30}
diagnostics:
  every: 0.2
  values:
    field: sqrt(2*mean(E^2))
output:
  every: 10
  pictures:
    values: {wave: "f - mean(f, x)"}
