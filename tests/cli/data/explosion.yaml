# The solution is start/(1 - start*t).
grid: {points: [8], length: 1}
ensemble:
  lists: {start: [0.2, 0.5, 2, -1]}
fields: {u: start}
equations: {u: u^2}
time: {step: 0.01, end: 1}
diagnostics: {every: 0.25, values: {size: mean(u)}}
output:
  every: 0.25
  snapshots: {well: true}
  profiles: {average: members}
