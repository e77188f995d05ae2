"""Times what Python adds: a step beside that of spectral_benchmark, and small FFT calls beside pyvkfft's.

Usage: overheads.py SPECTRAL_BENCHMARK [cpu|gpu]
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import nablacl
import numpy as np
import pyopencl
import pyopencl.array
import pyvkfft.fft

POINTS = 128
ROUNDS = 3


def seconds(call: Callable[[], object], finish: Callable[[], object], calls: int) -> float:
    samples = []
    for _ in range(6):
        start = time.perf_counter()
        for _ in range(calls):
            call()
        finish()
        samples.append((time.perf_counter() - start) / calls)
    return float(np.median(samples[1:]))


def time_steps(benchmark: str, device: str) -> None:
    flow = nablacl.Problem(nablacl.Grid([POINTS] * 3, 2 * POINTS), device=device)
    flow.parameter("nu", 0.1)
    flow.evolve(flow.field("u", "project(random([1, 2, 3], 0.01*(k < 0.5)))"), "project(cross(u, curl(u))) + nu*lap(u)")
    simulation = nablacl.Simulation(flow, stepper="rk4", step=0.01)
    command = [benchmark, "--brief", "--no-baseline", "--device", device, f"navier_stokes:{POINTS}^3:double"]
    ours, theirs = [], []
    for _ in range(ROUNDS):
        calls = 8 if device == "cpu" else 400
        ours.append(1e3 * seconds(simulation.step, lambda: simulation.measure("mean(u.x)"), calls))
        # Some OpenCL loaders alter the process's environment, but not Python's copy of it.
        table = subprocess.run(command, check=True, capture_output=True, text=True, env=os.environ).stdout
        theirs.append(float(table.partition("| double |")[2].partition("|")[0]))
    print(f"a step at {POINTS}^3: {min(ours):.4g} ms from Python, {min(theirs):.4g} from C++")


def time_ffts(device: str) -> None:
    wanted = pyopencl.device_type.CPU if device == "cpu" else pyopencl.device_type.GPU
    found = next(each for platform in pyopencl.get_platforms() for each in platform.get_devices() if each.type & wanted)
    queue = pyopencl.CommandQueue(pyopencl.Context([found]))
    print("| Shape | nablacl, µs | pyvkfft, µs | With `out` | With `dest` |")
    for shape in [(256,), (32, 32), (16, 16, 16)]:
        array, out = (pyopencl.array.zeros(queue, shape, np.complex64) for _ in range(2))
        calls: list[Callable[[], object]] = [
            partial(nablacl.fft.fftn, array),
            partial(pyvkfft.fft.fftn, array),
            partial(nablacl.fft.fftn, array, out=out),
            partial(pyvkfft.fft.fftn, array, out),
        ]
        times = np.min([[seconds(call, queue.finish, 200) for call in calls] for _ in range(ROUNDS)], axis=0)
        print(f"| {'×'.join(map(str, shape))} | {' | '.join(f'{1e6 * each:.1f}' for each in times)} |")


if __name__ == "__main__":
    kind = sys.argv[2] if len(sys.argv) > 2 else "cpu"
    time_ffts(kind)
    time_steps(sys.argv[1], kind)
