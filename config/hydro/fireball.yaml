# An elliptic fireball that expands in three dimensions. With `flow: bjorken`, the run shows its error instead.
device: auto
precision: single
grid:
  points: [64, 64, 32]        # x, y, eta
  spacing: [0.4, 0.4, 0.4]    # fm, fm, rapidity
initial:
  flow: fireball
  energy_density: 30          # GeV/fm^3, at the centre
  width: [2, 3, 1.5]
time:
  start: 0.6                  # fm/c
  end: 4.6
  every: 1
# Rows of [e, p] in GeV/fm^3, from a toy crossover and not from lattice data:
# p = g pi^2 T^4 / 90 with g = 3 + 39 / (1 + (0.19 GeV / T)^5).
equation_of_state:
  - [0.001846, 0.0005777]
  - [0.003239, 0.0009685]
  - [0.00597, 0.001662]
  - [0.01176, 0.002963]
  - [0.02503, 0.005577]
  - [0.05705, 0.01124]
  - [0.1357, 0.02425]
  - [0.323, 0.05501]
  - [0.7355, 0.1265]
  - [1.541, 0.2832]
  - [2.919, 0.5981]
  - [5.064, 1.177]
  - [8.314, 2.172]
  - [13.34, 3.816]
  - [21.32, 6.49]
  - [34.2, 10.82]
  - [55.08, 17.83]
  - [88.99, 29.19]
  - [144.1, 47.61]
  - [233.6, 77.49]
