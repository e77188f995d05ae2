"""Under mpirun, a run gives what it gives alone, and ends as a whole."""

import os
import signal
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image
from program import DATA, DECAY, FLOW, PROGRAM, SWEEP, arrays, assert_same_series, run, run_words, table, wait_until

MPIRUN = os.environ["MPIRUN"]
WIDE = "grid.points=[64, 18]"  # so that each of three ranks holds modes


def launch(*commands):
    """Each command is a number of ranks and the program's words."""
    words = [word for ranks, own in commands for word in (":", "-n", str(ranks), PROGRAM, *own)]
    return subprocess.Popen([MPIRUN, *words[1:]], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def finish(process, status=0):
    said = process.communicate(timeout=300)[0]
    assert process.returncode == status, said
    assert said.count("error: ") <= 1, said
    return said


def run_on(ranks, file, folder, *settings, restart=False, status=0):
    return finish(launch((ranks, run_words(file, folder, settings, restart))), status)


def numbers(path):
    if path.suffix == ".png":
        return {"pixels": np.asarray(Image.open(path).convert("RGB"), dtype=float)}
    return arrays(path) if path.suffix == ".h5" else table(path)


def assert_close_runs(folder, reference):
    def files(root):
        return sorted(path.relative_to(root) for path in root.rglob("*") if path.name != "checkpoint.previous.h5")

    assert files(folder) == files(reference)
    for name in files(folder):
        if name.suffix not in (".h5", ".csv", ".png") or name.name == "diagnostics.png":
            continue
        ours, theirs = numbers(folder / name), numbers(reference / name)
        assert list(ours) == list(theirs)
        for key, expected in theirs.items():
            tolerance = 3 if key == "pixels" else 1e-6 if expected.dtype == np.float32 else 1e-11
            assert ours[key].shape == expected.shape
            np.testing.assert_allclose(ours[key], expected, rtol=0, atol=tolerance, err_msg=f"{name}: {key}")


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    run(FLOW, folder, WIDE)
    return folder


def test_a_checkpoint_continues_on_any_number_of_ranks(tmp_path, alone):
    said = run_on(2, FLOW, "out", WIDE, "time.end=0.5")
    assert said.count("ranks: 2, in slabs of up to 9 points along y") == said.count("finished at") == 1
    run_on(3, FLOW, "out", WIDE, "time.end=1", restart=True)
    run(FLOW, "out", WIDE, "time.end=1.5", restart=True)
    run_on(2, FLOW, "out", WIDE, restart=True)
    assert_close_runs(tmp_path / "out", alone)


def test_slices_and_spectra_in_3d_with_a_rank_that_has_no_points(tmp_path):
    settings = ["output.pictures={values: {wave: re(psi)}, slice: {z: 5}}", "output.spectra=[psi]"]
    settings.append("diagnostics.every=0.25")
    run(DECAY, "alone", *settings)
    run_on(5, DECAY, "out", *settings, "time.end=0.5")
    run_on(5, DECAY, "out", *settings, restart=True)
    assert_close_runs(tmp_path / "out", tmp_path / "alone")


def test_each_rank_reads_its_slab_of_an_initial_field(tmp_path, alone):
    y, x = np.meshgrid(*(np.arange(n) * 2 * np.pi / n for n in (18, 64)), indexing="ij")
    w = np.sin(17 * x + 2 * y) + np.cos(9 * x - 4 * y)
    np.save("fortran.npy", np.asfortranarray(w))
    np.savez_compressed("packed.npz", v=np.stack([w, 2 * w]))
    with h5py.File("fields.h5", "w") as file:
        file["c"] = np.stack([w, 3 * w], axis=-1)
        file["coarse"] = (np.sin(9 * x + y) + np.cos(x))[::3, ::2]
    Path("files.yaml").write_text(f"""
grid: {{points: [64, 18], length: 2*pi}}
fields:
  a: {{file: fortran.npy}}
  v: {{file: packed.npz}}
  c: {{file: fields.h5}}
  d: {{file: fields.h5, dataset: coarse, resample: true}}
  w: {{file: {alone}}}
output: {{snapshots: [a, v, c, d, w]}}
""")
    run_on(2, "files.yaml", "out")
    found = arrays("out/snapshots/000000.h5")
    last = arrays(alone / "snapshots/000004.h5")["w"]
    expected = {"a": w, "v.x": w, "v.y": 2 * w, "c.y": 3 * w, "d": np.sin(9 * x + y) + np.cos(x), "w": last}
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, rtol=0, atol=1e-12, err_msg=name)


def test_bad_input_is_said_once():
    assert "at most 4 ranks, not 5" in run_on(5, FLOW, "out", "grid.points=[32, 4]", status=2)
    assert "unknown key 'tyme'" in run_on(2, FLOW, "out", "tyme.end=1", status=2)
    assert "unknown command" in finish(launch((2, ["ran"])), status=2)
    assert not Path("out").exists()


def test_an_error_on_one_rank_ends_all():
    words = run_words(FLOW, "out", [WIDE], False)
    said = finish(launch((2, words), (1, run_words("missing.yaml", "out", [], False))), status=2)
    assert "error: on rank 2: cannot open missing.yaml" in said
    said = finish(launch((1, words), (1, [*words, "--set", "parameters.nu=1"])), status=2)
    assert "on rank 1: the ranks share one run" in said


def test_a_blow_up_keeps_the_last_good_checkpoint(tmp_path):
    said = run_on(2, FLOW, "out", WIDE, "parameters.nu=-1e5", "checkpoint.every=1e-6", status=1)
    assert "no smaller step will help" in said
    assert "on rank" not in said
    assert "\x1b" not in said
    assert np.isfinite(arrays("out/checkpoint.h5")["w"]).all()


def rank_process(launcher, rank):
    children = "".join(path.read_text() for path in Path(f"/proc/{launcher.pid}/task").glob("*/children")).split()
    wanted = f"OMPI_COMM_WORLD_RANK={rank}\0".encode()
    return next(int(pid) for pid in children if wanted in Path(f"/proc/{pid}/environ").read_bytes())


@pytest.mark.parametrize("trouble", ["SIGTERM", "SIGKILL", "a lost folder"])
def test_trouble_in_the_middle_leaves_a_checkpoint_that_continues(tmp_path, trouble):
    out, settings = tmp_path / "out", [WIDE, "checkpoint.every=0.1"]
    with launch((2, run_words(FLOW, out, [*settings, "time.end=1e5"], False))) as process:
        wait_until((out / "snapshots/000001.h5").exists, process)
        if trouble == "a lost folder":
            (out / "snapshots").rename(out / "moved")
            assert "error: cannot write" in finish(process, status=1)
            (out / "moved").rename(out / "snapshots")
        else:
            os.kill(rank_process(process, 1), getattr(signal, trouble))
            said = finish(process, status=1 if trouble == "SIGTERM" else 128 + signal.SIGKILL)
            assert said.count("stopped by a signal") == (trouble == "SIGTERM")
    end = f"time.end={int(table(out / 'diagnostics.csv')['t'][-1]) + 1}"
    run(FLOW, out, *settings, end, restart=True)
    run(FLOW, "alone", *settings, end)
    assert_close_runs(out, tmp_path / "alone")


@pytest.mark.parametrize("name", ["layer", "polymer"] if "NABLACL_WIDE_TESTS" in os.environ else ["layer"])
def test_walls_and_coupled_fields_are_shared_out(tmp_path, name):
    settings = ("output={}", "checkpoint=false")
    run(DATA / f"{name}.yaml", tmp_path / "alone", *settings)
    run_on(2, DATA / f"{name}.yaml", tmp_path / "shared", *settings)
    ours, theirs = (table(tmp_path / folder / "diagnostics.csv")["energy"] for folder in ("shared", "alone"))
    np.testing.assert_allclose(ours, theirs, rtol=1e-11, atol=1e-20)


def test_ranks_share_out_members():
    run(SWEEP, "alone")
    assert "which 2 ranks share out" in run_on(2, SWEEP, "shared", "time.end=0.5")
    run(SWEEP, "shared", restart=True)
    assert_same_series(Path("shared"), Path("alone"))


def test_analysis_and_averages_on_ranks():
    single = ["ensemble=null", "parameters={nu: 0.2, c: -2, seed: 13}", WIDE, "output.pictures=false"]
    single += ["output.probes={values: [w], at: [1, 5]}", "output.histograms={values: [w], bins: 8}"]
    run(SWEEP, "alone", *single)
    run_on(2, SWEEP, "shared", *single, "time.end=0.5")
    run_on(2, SWEEP, "shared", *single, restart=True)
    assert_same_series(Path("shared"), Path("alone"))
