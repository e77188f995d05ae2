"""Whatever goes wrong, what was written before survives."""

import os
import random
import resource
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import DATA, FLOW, HEAT, PROGRAM, arrays, assert_same_run, checkpoint_time, contents, run, table


def test_an_earlier_run_is_never_overwritten(tmp_path):
    run(HEAT, "out")
    before = contents(tmp_path / "out")
    assert "already holds diagnostics.csv" in run(HEAT, "out", "time.end=2", status=2)
    assert contents(tmp_path / "out") == before
    Path("out/checkpoint.h5").unlink()
    assert "no checkpoint.h5" in run(HEAT, "out", restart=True, status=2)
    assert Path("out/diagnostics.csv").read_bytes() == before["diagnostics.csv"]
    assert "cannot restart" in run(HEAT, "mistyped", restart=True, status=2)


def test_other_files_may_share_the_folder():
    Path("job.log").write_text("kept")
    run(HEAT, ".")
    assert Path("job.log").read_text() == "kept"
    assert "cannot make the folder" in run(HEAT, "job.log", status=2)


def test_a_damaged_checkpoint_is_refused_and_the_one_before_it_serves(tmp_path):
    run(HEAT, "whole")
    run(HEAT, "out", "checkpoint.every=0.4")
    path, places = Path("out/checkpoint.h5"), random.Random(2)
    good = path.read_bytes()
    flips = [good[:at] + bytes([good[at] ^ 4]) + good[at + 1 :] for at in places.sample(range(30, len(good)), 10)]
    for damaged in [b"", good[:100], good[: len(good) // 2], good[:-1], *flips]:
        path.write_bytes(damaged)
        said = run(HEAT, "out", "time.end=2", restart=True, status=2)
        assert "truncated or damaged" in said
        assert "checkpoint.previous.h5" in said
    path.write_bytes(good.replace(b"format 1", b"format 2", 1))
    assert "later release" in run(HEAT, "out", restart=True, status=2)
    Path("out/checkpoint.previous.h5").replace(path)
    assert "from t = 0.8" in run(HEAT, "out", restart=True)
    assert_same_run(tmp_path / "out", tmp_path / "whole")


def test_a_blow_up_keeps_the_last_good_checkpoint(tmp_path):
    said = run(HEAT, "out", "parameters.nu=-1", "time.end=100", "checkpoint.every=0.5", status=1)
    assert "the field 'u' is no longer finite at t = " in said
    assert "no smaller step will help" in said
    assert f"checkpoint, at t = {checkpoint_time(tmp_path / 'out'):g}, is kept" in said
    assert checkpoint_time(tmp_path / "out") > 0
    assert np.isfinite(arrays("out/checkpoint.h5")["u"]).all()
    assert (table("out/diagnostics.csv")["square"] > 0).all()  # no NaN; the square of a finite field may overflow


def assert_continues_after_failure(folder, *settings):
    assert list(folder.rglob("*.partial")) == []
    run(FLOW, folder, *settings, restart=True)
    run(FLOW, folder.parent / "whole", *settings)
    assert_same_run(folder, folder.parent / "whole")


def test_a_limit_on_file_sizes(tmp_path):
    """A limit that only the table of spectra reaches, and that leaves room for the driver's own files."""
    settings = ["output={spectra: {every: 0.01}}", "checkpoint.every=5", "time.end=100"]
    run(FLOW, "warm", *settings, "time.end=0.1")
    limit = 2 << 20
    said = run(
        FLOW, "out", *settings, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert "spectra.csv: File too large" in said
    assert Path("out/spectra.csv").read_text().endswith("\n")
    assert_continues_after_failure(tmp_path / "out", *settings)


@pytest.fixture(scope="module")
def failing_close(tmp_path_factory):
    library = tmp_path_factory.mktemp("preload") / "failing_close.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, DATA / "failing_close.c"], check=True)
    # A sanitized program would otherwise insist on being loaded first.
    return {"LD_PRELOAD": str(library), "ASAN_OPTIONS": os.getenv("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


@pytest.mark.parametrize(
    "file",
    [
        "diagnostics.csv",
        "spectra.csv",
        "snapshots.xdmf",
        "settings.yaml.partial",
        "w_000001.png.partial",
        "000001.h5.partial",
        "checkpoint.h5.partial",
    ],
)
def test_a_failed_close_is_an_error(tmp_path, failing_close, file):
    run(FLOW, "out", "time.end=0")
    said = run(FLOW, "out", restart=True, status=1, env={**os.environ, **failing_close, "FAILING_CLOSE": file})
    assert f"{file}: Disk quota exceeded" in said
    assert_continues_after_failure(tmp_path / "out")


def test_a_file_that_does_not_fit_standard_output_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([PROGRAM, "init", "heat", "-"], stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 1
    assert b"No space left on device" in done.stderr


@pytest.mark.parametrize("kibibytes", [8, 40, 64, 96, 128, 160])
def test_a_full_disk(tmp_path, kibibytes):
    """A small file system, mounted in a namespace of its own, fills up at a different write each time."""
    namespace = ["unshare", "--map-root-user", "--mount"]
    os.mkdir("disk")
    mount = f"mount -t tmpfs -o size={kibibytes}k none disk"
    if subprocess.run([*namespace, "sh", "-c", mount], capture_output=True, check=False).returncode != 0:
        pytest.skip("this system lets no user mount a file system")
    settings = ["checkpoint.every=0.3", "output.pictures=null", "output.every=0.1"]
    command = shlex.join([PROGRAM, "run", str(FLOW), "--output", "disk", *(f"--set={each}" for each in settings)])
    script = f"{mount} && {command}; status=$?; cp -a disk out; exit $status"
    done = subprocess.run([*namespace, "sh", "-c", script], capture_output=True, check=False, text=True)
    assert done.returncode == 1, done.stderr
    assert done.stderr.endswith("No space left on device\n")
    assert done.stderr.count("\n") == 1
    assert_continues_after_failure(tmp_path / "out", *settings)
