"""Restarts that change parameters or diagnostics."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from program import FLOW, HEAT, arrays, contents, nablacl, run, run_words, table

OUT = Path("out")
RECORD = OUT / "settings.changes.txt"


def change(file, *settings, status=0):
    return nablacl(*run_words(file, OUT, settings, restart=True), "--allow-changes", status=status)


def stored(name):
    with h5py.File(OUT / "checkpoint.h5") as file:
        return file.attrs[name]


def test_a_parameter_changes_when_asked_and_is_recorded():
    run(HEAT, OUT)
    assert "add --allow-changes" in run(HEAT, OUT, "parameters.nu=2", restart=True, status=2)
    assert "restart: parameters.nu is 2, but was 1" in change(HEAT, "parameters.nu=2", "time.end=1.5")
    change(HEAT, "parameters.nu=0.5", "time.end=2")
    rows = table(OUT / "diagnostics.csv")
    exponents = np.interp(rows["t"], [0, 1, 1.5, 2], [0, 1, 2, 2.25])
    np.testing.assert_allclose(rows["square"], np.exp(-2 * exponents) / 2, rtol=1e-13)
    assert list(rows["step"]) == list(range(0, 201, 25))
    assert RECORD.read_text() == stored("changes")
    assert RECORD.read_text().splitlines() == [
        "after t = 1, step 100: parameters.nu is 2, but was 1",
        "after t = 1.5, step 150: parameters.nu is 0.5, but was 2",
    ]


def test_a_change_is_saved_before_the_first_step_and_can_be_taken_back():
    run(HEAT, OUT)
    change(HEAT, "parameters.nu=2")
    assert "nu is 1, but was 2" in run(HEAT, OUT, restart=True, status=2)
    run(HEAT, OUT, "parameters.nu=2", "time.end=2", "checkpoint=false", restart=True)
    (OUT / "checkpoint.previous.h5").replace(OUT / "checkpoint.h5")
    run(HEAT, OUT, "time.end=2", restart=True)
    assert not RECORD.exists()
    assert table(OUT / "diagnostics.csv")["square"][-1] == pytest.approx(np.exp(-4) / 2, rel=1e-13)
    assert table(OUT / "set_aside.2/diagnostics.csv")["square"][-1] == pytest.approx(np.exp(-6) / 2, rel=1e-13)


def test_the_multistep_history_and_the_next_step_follow_the_new_parameter():
    """The mean grows at the rate a, which each step gets exactly unless it extrapolates from the old rate."""
    settings = ["parameters.a=1", "equations.u=nu*lap(u) + a", "diagnostics.values={mean: mean(u)}"]
    settings.append("time={stepper: etdab2, cfl: 0.5, velocity: a + 0*u, end: 1}")
    run(HEAT, OUT, *settings)
    change(HEAT, *settings, "parameters.a=50", "time.end=2", "checkpoint.wall_limit=1e-6")
    assert stored("last_step") == pytest.approx(0.5 * (2 * np.pi / 32) / 50)
    run(HEAT, OUT, *settings, "parameters.a=50", "time.end=2", restart=True)
    assert table(OUT / "diagnostics.csv")["mean"][-1] == pytest.approx(51, rel=1e-12)


def test_the_noise_goes_on_where_it_was():
    noisy = "equations.u=nu*lap(u) + white_noise(3, 1)"
    run(HEAT, "whole", noisy, "time.end=2")
    run(HEAT, OUT, noisy)
    change(HEAT, noisy, "parameters.nu=1+1e-12", "time.end=2")
    np.testing.assert_allclose(arrays(OUT / "checkpoint.h5")["u"], arrays("whole/checkpoint.h5")["u"], atol=1e-10)


def test_other_diagnostics_keep_the_earlier_rows_and_change_no_step():
    run(FLOW, "whole")
    run(FLOW, OUT, "time.end=0.5")
    change(FLOW, "diagnostics.values={twice: mean(w^2)}", "time.end=1")
    change(FLOW, "diagnostics.values={twice: mean(w^2), enstrophy: mean(w^2)/2}")
    rows, whole = table(OUT / "diagnostics.csv"), table("whole/diagnostics.csv")
    t, enstrophy = whole["t"], whole["enstrophy"]
    assert list(rows) == ["t", "step", "dt", "enstrophy", "twice"]
    np.testing.assert_allclose(rows["enstrophy"], np.where((t > 0.5) & (t <= 1), np.nan, enstrophy), rtol=1e-14)
    np.testing.assert_allclose(rows["twice"], np.where(t > 0.5, 2 * enstrophy, np.nan), rtol=1e-14)
    assert contents(OUT)["checkpoint.h5"] == contents(Path("whole"))["checkpoint.h5"]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("equations.u=-rate*u", "equations.u is -rate*u"),
        ("definitions.rate=2*nu", "definitions.rate is 2*nu"),
        ("grid.points=[64]", "grid.points"),
        ("parameters.height=2", "it sets the initial 'u'"),
    ],
)
def test_what_a_restart_cannot_change_is_refused_all_the_same(setting, cause):
    settings = ["parameters.height=1", "fields.u=height*sin(x)", "definitions.rate=nu", "equations.u=rate*lap(u)"]
    run(HEAT, OUT, *settings, "time.end=0")
    before = contents(OUT)
    assert cause in change(HEAT, *settings, setting, status=2)
    assert contents(OUT) == before


def test_a_power_that_moves_the_dealiasing_cut_is_refused():
    settings = ["parameters.p=2", "equations.u=lap(u) - u^p", "time.end=0"]
    run(HEAT, OUT, *settings)
    assert "moves the dealiasing cut" in change(HEAT, *settings, "parameters.p=3", status=2)
    assert not RECORD.exists()
