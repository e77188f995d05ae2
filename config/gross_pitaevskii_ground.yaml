# The Gross-Pitaevskii ground state of a condensate in a harmonic trap, found in imaginary time.
grid:
  points: [512]
  length: 32
  origin: -16
parameters:
  g: 31.371
fields:
  psi: exp(-x^2/8)/2  # any guess without nodes
definitions:
  H_psi: -lap(psi)/2 + (x^2/2 + g*psi^2)*psi
  norm: integral(psi^2)
  mu: integral(psi*H_psi)/norm
equations:
  psi: (mu + 1 - norm)*psi - H_psi  # mu holds the norm still, and 1 - norm draws it to 1
time:
  step: 0.01  # below 2.7 over the highest potential in the box
  end: 12
diagnostics:
  every: 0.25
  values:
    energy: mu - g*integral(psi^4)/2
    chemical_potential: mu
    peak: max(psi)
output:
  pictures: psi
