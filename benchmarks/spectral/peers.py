"""Times a step in the tools that users would pick instead: exponax on a GPU, FluidSim on a CPU.

Usage: peers.py exponax|fluidsim CASE...   It prints "CASE seconds" for each case that the tool can run.
Both take four-stage steps here, from random fields. spectral_benchmark --peers calls this.
"""

import contextlib
import io
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

STEP = 0.01
VISCOSITY = 1e-4

Stepper = tuple[Callable[[], object], int]  # a call that waits for its result, and the steps that it takes


def exponax_stepper(equation: str, points: int, dimensions: int, precision: str, members: int) -> Stepper | None:
    import exponax
    import jax

    jax.config.update("jax_enable_x64", precision == "double")
    grid = (dimensions, 2.0 * points, points, STEP)
    if equation == "navier_stokes":
        stepper = exponax.stepper.NavierStokesVelocity(*grid, diffusivity=VISCOSITY, order=4)
    elif equation == "vorticity":
        stepper = exponax.stepper.NavierStokesVorticity(*grid, diffusivity=VISCOSITY, order=4)
    elif equation == "kuramoto_sivashinsky":
        stepper = exponax.stepper.KuramotoSivashinskyConservative(*grid, order=4)
    else:
        return None
    steps = 2 if dimensions == 3 or (members and dimensions == 2) else 128
    values = 0.1 * jax.random.normal(jax.random.key(1), (stepper.num_channels, *[points] * dimensions))
    modes = jax.numpy.stack([exponax.fft(values)] * members) if members else exponax.fft(values)

    # It stays in Fourier space between steps. As an argument, the stepper's arrays are not baked into the code.
    def advance(leaves: list[Any], start: Any) -> Any:
        rebuilt = structure.unflatten([leaves[arrays.index(i)] if i in arrays else x for i, x in enumerate(flat)])
        step = jax.vmap(rebuilt.step_fourier) if members else rebuilt.step_fourier
        return jax.lax.fori_loop(0, steps, lambda _, state: step(state), start)

    flat, structure = jax.tree.flatten(stepper)
    arrays = [i for i, leaf in enumerate(flat) if isinstance(leaf, jax.Array)]
    compiled = jax.jit(advance)
    return lambda: compiled([flat[i] for i in arrays], modes).block_until_ready(), steps


def fluidsim_stepper(equation: str, points: int, dimensions: int, precision: str, members: int) -> Stepper | None:
    solvers = {"navier_stokes": "ns3d", "vorticity": "ns2d"}
    if equation not in solvers or precision != "double" or members:
        return None
    import fluidsim

    simulation_class = fluidsim.import_simul_class_from_key(solvers[equation])
    params = simulation_class.create_default_params()
    for axis in "xyz"[:dimensions]:
        params.oper[f"n{axis}"] = points
        params.oper[f"L{axis}"] = 2.0 * points
    params.oper.type_fft = f"fft{dimensions}d.with_pyfftw"
    params.nu_2 = VISCOSITY
    params.init_fields.type = "noise"
    params.time_stepping.USE_CFL = False
    params.time_stepping.deltat0 = STEP
    params.output.HAS_TO_SAVE = False
    with contextlib.redirect_stdout(io.StringIO()):
        simulation = simulation_class(params)
    return simulation.time_stepping.one_time_step_computation, 1


def main(tool: str, cases: list[str]) -> None:
    make = {"exponax": exponax_stepper, "fluidsim": fluidsim_stepper}[tool]
    for case in cases:
        equation, size, precision = case.split(":")
        members, _, size = size.rpartition("@")
        points, _, power = size.partition("^")
        dimensions = int(power or 1)
        # Neither has flat boxes in this form, and larger grids take them minutes to set up.
        fits = points.isdigit() and int(points) ** dimensions <= 2**24
        stepper = make(equation, int(points), dimensions, precision, int(members or 0)) if fits else None
        if stepper is None:
            continue
        run, steps = stepper
        seconds = []
        for _ in range(4):
            start = time.perf_counter()
            run()
            seconds.append((time.perf_counter() - start) / steps)
        print(case, statistics.median(seconds[1:]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
