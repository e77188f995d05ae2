"""Runs the program as a user does, and reads what it wrote."""

import csv
import os
import subprocess
import time
from pathlib import Path

import h5py
import netCDF4
import numpy as np

PROGRAM = os.environ["NABLACL"]
DATA = Path(__file__).parent / "data"
ANALYSIS, DECAY, FLOW, HEAT, SWEEP = (DATA / f"{name}.yaml" for name in ("analysis", "decay", "flow", "heat", "sweep"))


def nablacl(*words, status=0, **options):
    """Returns both output streams as one text, after checking the exit status."""
    command = [PROGRAM, *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def run_words(file, folder, settings, restart):
    overrides = [word for setting in settings for word in ("--set", setting)]
    return ["run", *overrides, str(file), "--output", str(folder), *(["--restart"] if restart else [])]


def run(file, folder, *settings, restart=False, **options):
    return nablacl(*run_words(file, folder, settings, restart), **options)


def start(file, folder, *settings, restart=False):
    words = [PROGRAM, *run_words(file, folder, settings, restart)]
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def wait_until(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None, process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.002)


def table(path):
    with open(path, newline="") as file:
        names, *rows = csv.reader(file)
    return dict(zip(names, np.array(rows, dtype=float).T, strict=True))


def arrays(path):
    if Path(path).suffix == ".nc":
        with netCDF4.Dataset(path) as file:
            return {name: np.asarray(variable[...]) for name, variable in file.variables.items()}
    with h5py.File(path) as file:
        return {name: file[name][()] for name in file}


def checkpoint_time(folder):
    with h5py.File(folder / "checkpoint.h5") as file:
        return file.attrs["time"]


def contents(folder):
    """All that a run computed, bit for bit. It leaves out the settings and the spare checkpoint."""
    found = {}
    for path in folder.rglob("*"):
        if path.is_dir() or path.name in ("settings.yaml", "checkpoint.previous.h5"):
            continue
        name = str(path.relative_to(folder))
        is_hdf5 = path.suffix in (".h5", ".nc")
        found[name] = {key: value.tobytes() for key, value in arrays(path).items()} if is_hdf5 else path.read_bytes()
    return found


def assert_same_run(folder, reference):
    ours, theirs = contents(folder), contents(reference)
    assert sorted(ours) == sorted(theirs)
    assert [name for name in ours if ours[name] != theirs[name]] == []


def assert_same_series(folder, reference, tolerance=1e-12):
    """The tables and series at the top of two folders agree."""
    for path in [*reference.glob("*.nc"), *reference.glob("*.csv")]:
        read = arrays if path.suffix == ".nc" else table
        ours, theirs = read(folder / path.name), read(path)
        assert list(ours) == list(theirs)
        for name in theirs:
            np.testing.assert_allclose(ours[name], theirs[name], rtol=0, atol=tolerance, err_msg=f"{name} in {path}")
