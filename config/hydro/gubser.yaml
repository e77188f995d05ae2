# Gubser flow, an exact solution with strong transverse expansion. Run it with: build/bin/hydro config/hydro/gubser.yaml
device: auto
precision: double
grid:
  points: [200, 200, 1]       # x, y, eta
  spacing: [0.05, 0.05, 1]    # fm, fm, rapidity
equation_of_state: conformal
initial:
  flow: gubser
  energy_density: 1           # GeV/fm^3, on the axis
  q: 1                        # 1/fm
time:
  start: 1                    # fm/c
  end: 2
  every: 0.25
