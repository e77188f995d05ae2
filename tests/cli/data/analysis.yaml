# Formulas that the grid resolves, although it does not resolve the square of f.
grid: {points: [16, 12, 10], length: [2*pi, pi, 2], origin: [1, 0, -1], basis: [fourier, sine, chebyshev]}
fields:
  f: (cos(7*x) + 2*sin(x))*(sin(y) + sin(9*y))*(1 + z^3)
  g: (sin(x + 1) + cos(7*x))*sin(y)*z
output:
  snapshots: {values: [f], points: [6, 4, 8]}
  probes:
    values: {square: f^2*x, slope: dy(f)/max(g)}
    at: [[1.3, 0.4, -1], [5, 2.9, 0.77], [1, pi, 1]]
  profiles:
    - values: {square: f^2}
    - {name: plane, values: [f], along: [x, y]}
  histograms:
    - {values: {height: z}, range: [-1, 1], bins: 2}
    - {name: own_bins, values: [f], bins: 10}
  spectra: {values: [f], along: x}
  cross_spectra: {values: {both: [f, g]}, along: y}
