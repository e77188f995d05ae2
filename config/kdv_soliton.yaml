# The Korteweg-de Vries equation: a tall soliton overtakes a short one, and both come out unchanged.
precision: double  # the cosh terms of the exact solution overflow in single
grid:
  points: [1024]
  length: 40
  origin: -20
fields:
  u: exact  # at t = 0
definitions:
  s: t - 0.5  # the time since they met
  exact: 12*(3 + 4*cosh(2*x - 8*s) + cosh(4*x - 64*s))/(3*cosh(x - 28*s) + cosh(3*x - 36*s))^2
equations:
  u: -6*u*dx(u) - dx(dx(dx(u)))
time:
  step: 1e-4
  end: 1
diagnostics:
  every: 0.02
  values:
    height: max(u)
    momentum: integral(u^2)
    error: max(abs(u - exact))
output:
  every: 0.25
  pictures: u
