# A bifurcation diagram in one run: the Kuramoto-Sivashinsky equation for 400 values of its parameter. See members.png.
grid:
  points: [64]
  length: 2*pi
ensemble:
  lists:
    alpha: {from: 1, to: 70, count: 400}  # the flat front turns unstable at 4
fields:
  u: random(member, 0.1*(k < 6))
equations:
  u: -4*lap(lap(u)) - alpha*(lap(u) + u*dx(u))
time:
  step: 1/2000
  end: 8
diagnostics:
  every: 0.05
  values:
    rms: sqrt(mean(u^2))
output:
  pictures: {values: [u], member: 105}
