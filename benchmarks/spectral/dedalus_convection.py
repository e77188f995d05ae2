"""Times a stage of convection between rigid plates in Dedalus 3 and in nablacl, on one core and with the same modes.

Usage: dedalus_convection.py PATH_OF_NABLACL
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["POCL_MAX_PTHREAD_COUNT"] = "1"

import dedalus.public as d3
import numpy as np

STEP = 1e-3
VISCOSITY = 1e-3


def dedalus_stage(modes: tuple[int, ...], steps: int) -> float:
    """Seconds, for RK443 with a fixed step, so that its matrices are factored only once."""
    names = ["x", "y"][: len(modes) - 1] + ["z"]
    coords = d3.CartesianCoordinates(*names)
    dist = d3.Distributor(coords, dtype=np.float64)
    along = [d3.RealFourier(coords[name], size, (0, 4), dealias=1.5) for name, size in zip(names[:-1], modes)]
    across = d3.ChebyshevT(coords["z"], modes[-1], (0, 1), dealias=1.5)
    bases = (*along, across)
    p, b, u = dist.Field(bases=bases), dist.Field(bases=bases), dist.VectorField(coords, bases=bases)
    tau_p, tau_b = dist.Field(), [dist.Field(bases=along) for _ in range(2)]
    tau_u = [dist.VectorField(coords, bases=along) for _ in range(2)]
    up = coords.unit_vector_fields(dist)[-1]
    lift_basis = across.derivative_basis(1)
    grad_u = d3.grad(u) + up * d3.Lift(tau_u[0], lift_basis, -1)
    grad_b = d3.grad(b) + up * d3.Lift(tau_b[0], lift_basis, -1)
    # As in nablacl's run, the rotational form spares transforms.
    inertia = d3.cross(u, d3.curl(u)) if len(modes) == 3 else d3.skew(u) * d3.div(d3.skew(u))
    problem = d3.IVP([p, b, u, tau_p, *tau_b, *tau_u])
    problem.add_equation((d3.trace(grad_u) + tau_p, 0))
    heat = d3.dt(b) - VISCOSITY * d3.div(grad_b) + d3.Lift(tau_b[1], lift_basis, -1)
    problem.add_equation((heat, -u @ d3.grad(b)))
    momentum = d3.dt(u) - VISCOSITY * d3.div(grad_u) + d3.grad(p) - b * up + d3.Lift(tau_u[1], lift_basis, -1)
    problem.add_equation((momentum, inertia))
    for condition in ((b(z=0), 1), (b(z=1), 0), (u(z=0), 0), (u(z=1), 0), (d3.integ(p), 0)):
        problem.add_equation(condition)
    solver = problem.build_solver(d3.RK443)
    x, *_, z = dist.local_grids(*bases)
    b["g"] = 1 - z + 0.1 * np.cos(np.pi * x) * np.sin(np.pi * z)
    for _ in range(2):
        solver.step(STEP)
    start = time.perf_counter()
    for _ in range(steps):
        solver.step(STEP)
    return (time.perf_counter() - start) / steps / 4


def nablacl_stage(program: str, modes: tuple[int, ...], steps: int) -> float:
    """Seconds, from the rate of steps that a run reports, which leaves out the start."""
    axes = len(modes)
    height, zeros = "xyz"[axes - 1], "0, " * (axes - 1)
    text = f"""
grid:
  points: {[size * 3 // 2 for size in modes]}
  length: {[4] * (axes - 1) + [1]}
  basis: [{"fourier, " * (axes - 1)}chebyshev]
fields:
  u: [{zeros}0]
  b: 1 - {height} + 0.1*cos(pi*x)*sin(pi*{height})
walls: {{lower: [u = 0, b = 1], upper: [u = 0, b = 0]}}
equations:
  u: project(cross(u, curl(u)) + [{zeros}b]) + {VISCOSITY}*lap(u)
  b: -advect(u, b) + {VISCOSITY}*lap(b)
time: {{step: {STEP}, end: {steps * STEP}}}
checkpoint: false
"""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "run.yaml").write_text(text)
        for name in ("cold", "warm"):
            command = [program, "run", "run.yaml", "--output", name, "--set", "device=cpu"]
            result = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    return 1 / float(re.findall(r"([\d.]+) steps/s", result.stdout + result.stderr)[-1]) / 3


def main() -> None:
    for modes, steps in (((256, 64), 40), ((64, 64, 32), 3)):
        theirs = dedalus_stage(modes, steps)
        ours = nablacl_stage(os.path.abspath(sys.argv[1]), modes, 40 * steps)
        print(f"{modes}: Dedalus {1e3 * theirs:.3g} ms, nablacl {1e3 * ours:.3g} ms, ratio {theirs / ours:.1f}")


if __name__ == "__main__":
    main()
