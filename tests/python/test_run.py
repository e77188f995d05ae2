"""Whole runs, and the package among its neighbours."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import nablacl
import nbclient
import nbformat
import numpy as np
import pytest

HEAT = {
    "grid": {"points": [16], "length": 2 * np.pi},
    "parameters": {"κ": np.float32(0.5)},
    "fields": {"u": "sin(x)"},
    "equations": {"u": "κ*lap(u)"},
    "time": {"step": 0.1, "end": 1},
    "diagnostics": {"every": 0.5, "values": {"energy": "mean(u^2)"}},
    "output": {"every": 0.5, "snapshots": ["u"]},
}


def python(code, *launcher):
    words = [*launcher, sys.executable, "-c", f"HEAT = {json.dumps(HEAT, default=float)}\n{code}"]
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def assert_succeeds(process):
    said, errors = process.communicate(timeout=300)
    assert process.returncode == 0, said + errors
    return errors


def test_a_dict_a_file_and_the_command_agree():
    result = nablacl.run(HEAT, output="a")
    np.testing.assert_allclose(result.diagnostics["energy"], np.exp([0, -0.5, -1]) / 2)
    u = result.series["snapshots"].u
    assert abs(u - np.exp(-u.t / 2) * np.sin(u.x)).max() < 1e-14
    u.close()
    later = nablacl.run(Path("a/settings.yaml"), "a", {"time.end": 2}, restart=True)
    assert later.finished and later.series["snapshots"].t.size == 5
    command = [Path(sys.executable).with_name("nablacl"), "run", "a/settings.yaml", "--output", "b"]
    subprocess.run(command, check=True)
    assert Path("a/diagnostics.csv").read_text() == Path("b/diagnostics.csv").read_text()


def test_an_ensemble():
    rates = np.linspace(0, 1, 3)
    result = nablacl.run(HEAT, set={"ensemble": {"lists": {"κ": rates}, "at_once": 2}, "parameters": None})
    np.testing.assert_allclose(result.diagnostics["energy"], np.exp(-2 * rates * result.diagnostics["t"]) / 2)
    assert list(result.series["snapshots"]["κ"]) == list(rates)


def test_errors_keep_their_messages():
    with pytest.raises(nablacl.InputError, match="unknown key 'ennd'"):
        nablacl.run(HEAT, set={"time.ennd": 2})
    with pytest.raises(ValueError, match="missing.yaml"):
        nablacl.run("missing.yaml")
    with pytest.raises(ValueError, match="numpy.save"):
        nablacl.run(HEAT | {"fields": {"u": np.zeros(1)}})
    assert "etdrk4" in nablacl.check(HEAT)


def test_ctrl_c_saves_a_checkpoint_while_other_threads_run():
    process = python("""
import nablacl, threading, time, pathlib
def watch():
    while not pathlib.Path("long/diagnostics.csv").exists(): time.sleep(0.1)
    time.sleep(1.5)
    print(flush=True)
threading.Thread(target=watch).start()
HEAT |= {"output": None, "diagnostics": None}
try:
    nablacl.run(HEAT, "long", {"time.end": 1e9}, progress=True)
except KeyboardInterrupt:
    import h5py
    assert h5py.File("long/checkpoint.h5").attrs["step"] > 0
problem = nablacl.Problem(nablacl.Grid(16, 1))
problem.evolve(problem.field("u", 1), "lap(u)")
simulation = nablacl.Simulation(problem, step=0.1)
simulation.step()
try:
    print(flush=True)
    simulation.advance_to(1e9)
except KeyboardInterrupt:
    assert abs(simulation["u"] - 1).max() < 1e-9
""")
    for _ in range(2):
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
    assert "of 1e+09" in assert_succeeds(process)


@pytest.mark.parametrize("order", ["h5py, netCDF4, nablacl", "nablacl, netCDF4, h5py"])
def test_beside_other_copies_of_hdf5(order):
    code = f"""
import {order}
with h5py.File("start.h5", "w") as file: file["u"] = [3.0]*16
nablacl.run(HEAT, "a", {{"fields.u": {{"file": "start.h5"}}}})
assert abs(h5py.File("a/snapshots/000002.h5")["u"][0] - 3) + abs(netCDF4.Dataset("a/snapshots.nc")["u"][2, 0] - 3) < 1e-13
"""
    assert assert_succeeds(python(code)) == ""


def test_a_forked_process_is_refused():
    code = """
import multiprocessing, nablacl
nablacl.devices()
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply_async(nablacl.devices, error_callback=lambda error: print(error, file=__import__("sys").stderr)).wait()
"""
    assert "spawn" in assert_succeeds(python(code))


@pytest.mark.skipif("MPIRUN" not in os.environ, reason="nablacl is built without MPI")
def test_ranks():
    code = """
from mpi4py import MPI
import nablacl, numpy as np
grid = nablacl.Grid([16, 12], "2*pi")
x, y = grid.coordinates
problem = nablacl.Problem(grid, communicator=MPI.COMM_WORLD)
wave = np.sin(x + y)[problem.slab]
problem.evolve(problem.field("u", wave), "lap(u)")
simulation = nablacl.Simulation(problem, step=0.1)
simulation.advance_to(1)
assert wave.shape == (6, 16) and abs(simulation["u"] - np.exp(-2)*wave).max() < 1e-14
result = nablacl.run(HEAT, "a", {"ensemble.members": 4}, communicator=MPI.COMM_WORLD)
assert abs(result.diagnostics["energy"][-1] - [np.exp(-1)/2]*4).max() < 1e-14
MPI.Finalize()
"""
    assert_succeeds(python(code, os.environ["MPIRUN"], "-n", "2"))


def test_the_notebook():
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/python/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2
