"""Run files with the characters of a paper, and the mathematics that `check` prints."""

from pathlib import Path

import numpy as np
import xarray as xr
from program import HEAT, nablacl, run, table

PAPER = """\
grid: {points: [8], length: 2·π}
parameters:
\u00a0\u00a0\u00b5:\u00a02.5×10⁻¹
fields:
  θ: sin(x)
equations:
  𝜃: −μ\u2009·\u2009θ
time: {step: 0.5, end: 1}
diagnostics: {values: {⟨θ²⟩: mean(θ²), zeros: mean(x == 0)}}
output: {snapshots: {name: поле}}
"""


def test_greek_names_reach_the_output():
    Path("paper.yaml").write_text(PAPER)
    assert "'п' (U+043F)" in run("paper.yaml", "out", status=2)
    run("paper.yaml", "out", "output.snapshots.name=θ_all", "parameters.μ=1/2")
    rows = table("out/diagnostics.csv")
    np.testing.assert_allclose([rows["⟨θ²⟩"][-1], rows["zeros"][-1]], [np.exp(-1) / 2, 1 / 8])
    with xr.open_dataset("out/θ_all/000001.h5") as data:
        np.testing.assert_allclose(data["θ"], np.exp(-0.5) * np.sin(data.x), atol=1e-14)


def test_a_restart_sees_greek_names_through_their_spellings():
    Path("paper.yaml").write_text(PAPER.replace("поле", "all"))
    run("paper.yaml", "out", "time.end=0.5")
    assert "parameters.μ is 1, but was 0.25" in run("paper.yaml", "out", "parameters.μ=1", restart=True, status=2)
    run("paper.yaml", "out", "equations.θ=-μ*θ", restart=True)
    np.testing.assert_allclose(table("out/diagnostics.csv")["⟨θ²⟩"][-1], np.exp(-0.5) / 2)


def test_a_field_may_use_the_last_of_many_definitions():
    chain = ", ".join(["d0: 0", *(f"d{index}: d{index - 1} + 1" for index in range(1, 102))])
    run(HEAT, "out", f"definitions={{{chain}}}", "fields.u=d101", "time=null", "equations=null")
    np.testing.assert_allclose(table("out/diagnostics.csv")["square"], 101**2)


def test_check_prints_mathematics():
    Path("waves.yaml").write_text(
        "grid: {points: [8, 8], length: 1}\nparameters: {F1: 2}\nfields: {psi: {initial: x, complex: true}, u: y}\n"
        "equations: {psi: i*abs(psi)^2*psi, u: F1*u^3 - lap(lap(u))}\ntime: {step: 1, end: 1}"
    )
    said = nablacl("check", "waves.yaml")
    for part in ("linear: -k^4\n", "nonlinear: F1*F#3\n", "F#3 = fft(u^3)\n", "abs(psi)^2*re(psi))\n"):
        assert part in said
