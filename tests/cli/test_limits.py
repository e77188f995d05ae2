"""A run that fits the device is not refused for the device's limit on one buffer."""

import math
import os
from pathlib import Path

import numpy as np
import pytest
from program import arrays, run, table

# PoCL then has 1 GiB, and allows a buffer a quarter of that.
SMALL_DEVICE = os.environ | {"POCL_MEMORY_LIMIT": "1", "NABLACL_DEVICE": "pocl"}


def test_work_arrays_may_exceed_a_buffer():
    # This flow keeps its shape, and its five fields between the passes take 289 MiB.
    Path("flow.yaml").write_text("""
grid: {points: [256, 256, 256], length: 2*pi}
fields:
  u: [sin(z) + cos(y), sin(x) + cos(z), sin(y) + cos(x)]
equations:
  u: project(cross(u, curl(u))) + lap(u)/10
time: {stepper: etdrk2, step: 0.01, end: 0.01}
diagnostics: {values: {square: "mean(dot(u, u))"}}
checkpoint: false
""")
    run("flow.yaml", "out", env=SMALL_DEVICE)
    assert table("out/diagnostics.csv")["square"][-1] == pytest.approx(3 * math.exp(-0.002), rel=1e-12)


def test_a_snapshot_may_exceed_a_buffer():
    Path("wave.yaml").write_text("""
grid: {points: [336, 336, 336], length: 2*pi, dealias: 1/4}
fields: {u: sin(x + 2*y + 3*z)}
output: {snapshots: [u]}
checkpoint: false
""")
    run("wave.yaml", "out", env=SMALL_DEVICE)
    x = np.arange(336) * 2 * np.pi / 336
    found = arrays("out/snapshots/000000.h5")["u"][:, :, 5]
    np.testing.assert_allclose(found, np.sin(x[5] + 2 * x + 3 * x[:, None]), rtol=0, atol=1e-12)
