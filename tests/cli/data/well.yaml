# A wave in a periodic potential. Its stored checkpoint holds all 9 modes, where a new run keeps 6.
grid: {points: [16], length: 2*pi}
parameters: {depth: 1}
fields:
  u: cos(7*x) + sin(x)
equations:
  u: depth*cos(x)*u
time: {step: 0.01, end: 1}
diagnostics:
  values:
    error: max(abs(u - (cos(7*x) + sin(x))*exp(t*cos(x))))
