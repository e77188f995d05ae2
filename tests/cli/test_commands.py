import json
import os
import pty
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import FLOW, HEAT, PROGRAM, assert_same_run, nablacl, run, start, table


def test_rows_fall_on_each_multiple_and_the_end(tmp_path):
    said = run(HEAT, "out", "diagnostics.every=0.1", "time.end=0.355", "parameters.nu=1/2")
    rows = table("out/diagnostics.csv")
    assert list(rows) == ["t", "step", "dt", "square"]
    assert list(rows["t"]) == [0, 0.1, 0.2, 0.3, 0.355]
    assert list(rows["step"]) == [0, 10, 20, 30, 36]
    np.testing.assert_allclose(rows["dt"], [0.01, 0.01, 0.01, 0.01, 0.005])
    np.testing.assert_allclose(rows["square"], np.exp(-rows["t"]) / 2, rtol=1e-13)
    for part in ("device: ", "engine: fused", "finished at t = 0.355: 36 steps", "square = 0.35058"):
        assert part in said

    run("out/settings.yaml", "again")
    assert_same_run(tmp_path / "again", tmp_path / "out")


def test_without_time_it_evaluates_once():
    run(HEAT, "out", "time=null", "equations=null")
    assert Path("out/diagnostics.csv").read_text().startswith("t,step,dt,square\n0,0,0,0.")
    np.testing.assert_allclose(table("out/diagnostics.csv")["square"], [0.5])


def test_each_run_gets_a_new_folder():
    nablacl("run", HEAT)
    nablacl("run", HEAT, "--set", "time.end=2")
    assert [table(f"runs/{name}/diagnostics.csv")["t"][-1] for name in ("heat", "heat-2")] == [1, 2]


def test_column_names_stay_text():
    run(HEAT, "out", """diagnostics.values={'a, "b" <é>': mean(u^2)}""")
    assert list(table("out/diagnostics.csv"))[3:] == ['a, "b" <é>']


@pytest.mark.parametrize(
    ("old", "new", "parts"),
    [
        ("nu*lap(u)", "mu*lap(u)", ["bad.yaml:10:6: unknown name 'mu'", "'nu'?"]),
        ("nu*lap(u)", "'nu*lap(u) + div(u)'", ["bad.yaml:10:19:", "vector"]),
        ("  u: nu", "  v: nu", ["bad.yaml:10:3: 'v' is not a field"]),
        ("mean(u^2)", "u^2", ["bad.yaml:17:13:", "varies over the grid"]),
        ("sin(x)", "1/x", ["bad.yaml:8:6:", "not finite"]),
        ("grid:", "device: abacus\ngrid:", ["bad.yaml:2:9:", "abacus"]),
        ("grid:\n  points: [32]", "engine: fused\ngrid:\n  points: [1009]", ["bad.yaml:2:9:", "cannot serve"]),
        ("[32]", "[16384, 16384, 16384]", ["bad.yaml:2:1:", "too large"]),
    ],
)
def test_bad_input_names_its_place_and_leaves_nothing(old, new, parts):
    Path("bad.yaml").write_text(HEAT.read_text().replace(old, new))
    said = run("bad.yaml", "out", status=2)
    assert [part for part in parts if part not in said] == [], said
    assert not Path("out").exists()


def test_bad_command_lines():
    assert "No such file" in nablacl("run", "missing.yaml", status=2)
    assert "did you mean 'check'" in nablacl("chekc", status=2)
    assert "--frobnicate" in nablacl("run", HEAT, "--frobnicate", status=2)
    assert "--output" in nablacl("run", HEAT, "--restart", status=2)
    assert "nablacl init" in nablacl(status=2)


def test_an_override_may_be_a_list():
    assert "32 x 16 points" in nablacl("check", "--set", "grid.points=[32, 16]", HEAT)


def test_devices(tmp_path):
    assert re.search(r"^(cpu|gpu):0 ", nablacl("devices"), re.MULTILINE)
    without = {key: value for key, value in os.environ.items() if key != "OCL_ICD_FILENAMES"}
    without["OCL_ICD_VENDORS"] = str(tmp_path)
    assert "OpenCL" in nablacl("devices", status=2, env=without)
    assert "OpenCL" in run(HEAT, "out", status=2, env=without)


def test_check_plans_without_running():
    said = nablacl("check", FLOW, "--kernels", "kernels.cl")
    for part in ("engine: fused", "|m| <= 10, 5", "2/3 rule", "linear: ", "nonlinear: ", "forward", "memory: "):
        assert part in said
    assert "kernel" in Path("kernels.cl").read_text()
    assert os.listdir() == ["kernels.cl"]
    assert "library engine runs" in nablacl("check", HEAT, "--set", "grid.points=1009")


def test_the_file_in_the_help_is_valid():
    lines = nablacl("run", "--help").partition("A run file is YAML")[2].splitlines()
    Path("help.yaml").write_text("\n".join(line for line in lines if line.startswith("  ")))
    assert "equation of u.y" in nablacl("check", "help.yaml")


def test_init_writes_the_gallery_and_overwrites_nothing():
    gallery = Path(__file__).parents[2] / "config"
    assert [line.split()[0] for line in nablacl("init").splitlines()] == sorted(p.stem for p in gallery.glob("*.yaml"))
    nablacl("init", "taylor_green")
    assert Path("taylor_green.yaml").read_text() == (gallery / "taylor_green.yaml").read_text()
    assert "exists" in nablacl("init", "taylor_green", status=2)
    assert "did you mean 'taylor_green'" in nablacl("init", "taylor-green", status=2)


def test_profile():
    assert "calls" in nablacl("run", HEAT, "--output", "out", "--profile").lower()
    trace = json.loads(Path("out/profile.json").read_text())
    assert sum(event["ph"] == "X" for event in trace["traceEvents"]) >= 100


def test_a_log_gets_plain_progress_lines():
    with start(HEAT, "out", "time.end=1e6", "diagnostics.every=1000") as process:
        line = next(line for line in process.stdout if "left" in line)
        process.terminate()
    assert re.fullmatch(r" *\d+%  t = \S+  dt = 0.01  \S+ steps/s  .* left  step \d+\n", line)


def test_a_terminal_gets_a_bar():
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "run", HEAT], stdout=terminal, check=True, env={**os.environ, "TERM": "xterm"})
    os.close(terminal)
    shown = b""
    while b"results are in" not in shown:
        shown += os.read(screen, 4096)
    assert re.search(rb"\r\[#* +\] +1%  t = 0.01  dt = 0.01", shown)
