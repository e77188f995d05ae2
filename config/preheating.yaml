# Preheating after inflation: in V = lambda phi^4/4 + g^2 phi^2 chi^2/2, the oscillating inflaton phi amplifies chi.
# Time is conformal. The fields are multiplied by the scale factor a, and measured in units of the first phi.
grid: {points: [48, 48, 48], length: 20}
parameters:
  q: 2    # g^2/lambda
  M: 0.6  # the reduced Planck mass
fields:
  phi: 1
  chi: random(1, 1e-8*k*(k < 0.8))
  p: sqrt(1/(12*M^2))  # the rate of phi, which only the expansion makes at first
  r: 0                 # the rate of chi
  a: {initial: 1, uniform: true}
  da: {initial: sqrt(1/(12*M^2)), uniform: true}
definitions:
  h: da/a
  kinetic: mean((p - h*phi)^2 + (r - h*chi)^2)/2
  gradient: mean(abs(grad(phi))^2 + abs(grad(chi))^2)/2
  potential: mean(phi^4/4 + q*phi^2*chi^2/2)
  acceleration: (2*potential + gradient - kinetic)/(3*M^2*a^2)  # a''/a
equations:
  phi: p
  chi: r
  p: lap(phi) + (acceleration - phi^2 - q*chi^2)*phi
  r: lap(chi) + (acceleration - q*phi^2)*chi
  a: da
  da: acceleration*a
time: {step: 0.05, end: 44}
diagnostics:
  every: 1
  values:
    a: a
    chi: sqrt(mean(chi^2))
    friedmann: 3*M^2*da^2/(kinetic + gradient + potential)  # stays 1
output:
  every: 11
  pictures: [chi]
