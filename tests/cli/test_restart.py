import fcntl
import random
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from program import (
    DATA,
    FLOW,
    HEAT,
    PROGRAM,
    assert_same_run,
    checkpoint_time,
    contents,
    run,
    run_words,
    start,
    table,
    wait_until,
)

ENDLESS = ["time.end=1e5"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    run(FLOW, folder)
    return folder


def rows_in(folder):
    path = folder / "diagnostics.csv"
    return path.read_bytes().count(b"\n") - 1 if path.exists() else 0


def test_a_later_end_continues_bit_for_bit(tmp_path, whole):
    run(FLOW, "out", "time.end=0")
    run(FLOW, "out", "time.end=0.5", restart=True)
    run(FLOW, "out", "time.end=1.5", restart=True)
    run(FLOW, "out", restart=True)
    assert_same_run(tmp_path / "out", whole)
    assert "0 steps" in run(FLOW, "out", restart=True)
    assert_same_run(tmp_path / "out", whole)


@pytest.mark.parametrize("settings", [["time={tolerance: 1e-8, end: 1}"], ["precision=single"]])
def test_so_do_error_control_and_single_precision(tmp_path, settings):
    settings = [*settings, "diagnostics.every=0.1"]
    run(HEAT, "whole", *settings)
    run(HEAT, "out", *settings, "time.end=0.3")
    run(HEAT, "out", *settings, restart=True)
    assert_same_run(tmp_path / "out", tmp_path / "whole")


def test_the_wall_time_limit_stops_between_output_times(tmp_path, whole):
    assert "wall-time limit" in run(FLOW, "out", "checkpoint.wall_limit=1e-6")
    assert 0 < checkpoint_time(tmp_path / "out") < 0.1
    run(FLOW, "out", restart=True)
    assert_same_run(tmp_path / "out", whole)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_with_a_checkpoint(tmp_path, stop):
    out = tmp_path / "out"
    with start(FLOW, out, *ENDLESS) as process:
        wait_until(lambda: rows_in(out) > 3, process)
        process.send_signal(stop)
        assert "--restart" in process.communicate()[0]
        assert process.returncode == 1
    assert checkpoint_time(out) >= table(out / "diagnostics.csv")["t"][-1]
    end = f"time.end={int(checkpoint_time(out)) + 1}"
    run(FLOW, out, end, restart=True)
    run(FLOW, "whole", end)
    assert_same_run(out, tmp_path / "whole")


def test_under_nohup_a_hangup_does_nothing(tmp_path):
    out = tmp_path / "out"
    command = ["nohup", PROGRAM, *run_words(HEAT, out, ENDLESS, restart=False)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            wait_until(lambda: rows_in(out) > 1, process)
            process.send_signal(signal.SIGHUP)
            time.sleep(0.2)
            rows = rows_in(out)
            wait_until(lambda: rows_in(out) > rows, process)
            assert checkpoint_time(out) == 0
        finally:
            process.kill()


def test_sigusr1_saves_and_goes_on_while_the_folder_stays_locked(tmp_path):
    out = tmp_path / "out"
    process = start(HEAT, out, *ENDLESS)
    try:
        wait_until(lambda: rows_in(out) > 1, process)
        assert checkpoint_time(out) == 0
        process.send_signal(signal.SIGUSR1)
        wait_until(lambda: checkpoint_time(out) > 0, process)
        for restart in (False, True):
            assert "in use by another run" in run(HEAT, out, restart=restart, status=2)
        rows = rows_in(out)
        wait_until(lambda: rows_in(out) > rows, process)
    finally:
        process.kill()
        process.communicate()


@pytest.mark.parametrize("interval", ["checkpoint.every=0.33", "checkpoint.wall_every=1e-6 s"])
def test_checkpoints_at_intervals_change_nothing(tmp_path, whole, interval):
    run(FLOW, "out", interval)
    assert_same_run(tmp_path / "out", whole)
    (tmp_path / "out/checkpoint.previous.h5").replace(tmp_path / "out/checkpoint.h5")
    assert 1.6 < checkpoint_time(tmp_path / "out") < 2
    run(FLOW, "out", restart=True)
    assert_same_run(tmp_path / "out", whole)


def test_fifty_kills_lose_nothing(tmp_path):
    """Most strike while output and checkpoints are being written, and every fifth during the start."""
    out, moments = tmp_path / "out", random.Random(1)
    settings = ["checkpoint.every=0.15", "output.every=0.2", "output.pictures={every: 5}"]
    furthest = 0
    for kill in range(50):
        furthest = max(furthest, rows_in(out))
        with start(FLOW, out, *settings, *ENDLESS, restart=kill > 0) as process:
            if kill % 5 == 0:
                next(line for line in process.stdout if line.startswith("output: "))
            else:
                wait_until(lambda furthest=furthest: rows_in(out) > furthest, process)
            time.sleep(moments.uniform(0, 0.02))
            process.kill()
            assert process.wait() == -signal.SIGKILL, process.stdout.read()
    assert checkpoint_time(out) > 0
    end = f"time.end={int(rows_in(out) / 10) + 1}"
    run(FLOW, out, *settings, end, restart=True)
    run(FLOW, "whole", *settings[1:], end)
    assert_same_run(out, tmp_path / "whole")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("parameters.nu=0.03", "parameters.nu is 0.03, but was 0.02"),
        ("grid.points=[32, 32]", "grid.points is [32,32], but was [32,16]"),
        ("grid.dealias=none", "grid.dealias"),
        ("precision=single", "precision"),
        ("time.stepper=rk4", "time.stepper"),
        ("definitions.u=curl(inv_lap(w))", "definitions.u"),
        ("equations.w=lap(w)", "equations.w"),
        ("diagnostics.values.top=max(w)", "diagnostics.values"),
        ("time.end=1", "already at t = 2"),
    ],
)
def test_contradictions_are_refused(whole, setting, cause):
    before = contents(whole)
    assert cause in run(FLOW, whole, setting, restart=True, status=2)
    assert contents(whole) == before


def test_layout_output_and_the_step_may_change():
    run(HEAT, "out")
    changes = ["parameters.last=2", "time.end=last", "time.step=0.05", "equations.u=nu * lap( u )", "parameters.nu=2/2"]
    run(HEAT, "out", *changes, "diagnostics.every=0.5", restart=True)
    rows = table("out/diagnostics.csv")
    assert list(rows["t"]) == [0, 0.25, 0.5, 0.75, 1, 1.5, 2]
    assert rows["step"][-1] == 120


def test_a_checkpoint_of_format_1_still_restarts(tmp_path):
    """The file was written by release 0.1.0 from heat.yaml, and must never be made again."""
    (tmp_path / "out").mkdir()
    shutil.copy(DATA / "heat_checkpoint_v1.h5", "out/checkpoint.h5")
    run(HEAT, "out", "time.end=1.5", restart=True)
    rows = table("out/diagnostics.csv")
    assert list(rows["step"]) == [125, 150]
    np.testing.assert_allclose(rows["square"], np.exp([-2.5, -3]) / 2, rtol=1e-13)


def test_a_released_checkpoint_continues_on_the_modes_that_it_holds(tmp_path):
    """The file was written by release 0.1.0 from well.yaml at t = 0.5, and must never be made again."""
    (tmp_path / "out").mkdir()
    shutil.copy(DATA / "well_checkpoint_v1.h5", "out/checkpoint.h5")
    for end in (1, 1.5):
        run(DATA / "well.yaml", "out", f"time.end={end}", restart=True)
    rows = table("out/diagnostics.csv")
    assert list(rows["step"]) == [100, 150]
    assert max(rows["error"]) < 1e-8


def test_a_restart_waits_for_a_dying_run_to_release_the_folder(tmp_path):
    out = tmp_path / "out"
    run(HEAT, out, "time.end=1")
    with (out / ".lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = start(HEAT, out, "time.end=2", restart=True)
        time.sleep(1)
        assert checkpoint_time(out) == 1
    said = process.communicate()[0]
    assert process.returncode == 0, said
    assert checkpoint_time(out) == 2
