"""Each member of an ensemble is its own single run, however the members are grouped."""

import shutil
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from PIL import Image
from program import DATA, SWEEP, assert_same_series, nablacl, run, start, table, wait_until


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep") / "out"
    run(SWEEP, folder)
    return folder


def test_members_follow_their_own_parameters(whole):
    data = xarray.open_dataset(whole / "snapshots.nc")
    assert data.a.dims == ("t", "member", "y", "x")
    assert list(data.nu) == [0.1, 0.1, 0.2, 0.2, 0.4, 0.4]
    assert list(data.c) == [1, -2] * 3
    assert list(data.seed) == list(range(10, 16))
    exact = np.exp(-5 * data.nu * data.t) * np.sin(data.x + 2 * data.y - data.c * data.t)
    assert abs(data.a - exact).max() < 1e-13
    rows = table(whole / "diagnostics.csv")
    assert list(rows)[:4] == ["t", "step", "dt", "member"]
    np.testing.assert_allclose(rows["power"].reshape(5, 6), (data.a**2).mean(["x", "y"]), rtol=1e-12)
    assert list(rows["member"]) == list(range(6)) * 5
    assert (whole / "snapshots.nc").stat().st_size < 1.1 * (data.a.nbytes + data.w.nbytes)
    assert Image.open(whole / "pictures.a.film.png").n_frames == 5


def test_a_member_equals_its_single_run(whole):
    alone = ["ensemble=null", "parameters={nu: 0.2, c: -2, seed: 13}", "output={snapshots: [w]}"]
    run(SWEEP, "alone", *alone)
    single = xarray.open_dataset("alone/snapshots.nc").w.sel(t=1)
    assert abs(xarray.open_dataset(whole / "snapshots.nc").w.sel(t=1, member=3) - single).max() < 1e-12


def test_means_over_time_and_members(whole):
    mean = xarray.open_dataset(whole / "mean.nc")
    assert list(mean.t) == [0.25, 0.5, 0.75, 1]
    members = xarray.open_dataset(whole / "snapshots.nc")[["nu", "c"]]
    t = xarray.DataArray(np.linspace(0.25, 1, 16), dims="s")
    exact = np.exp(-5 * members.nu * t) * np.sin(mean.x + 2 * mean.y - members.c * t)
    assert abs(mean.a.sel(t=1) - exact.assign_coords(s=t).integrate("s").mean("member") / 0.75).max() < 1e-13


def test_turns_and_restarts_change_nothing(whole):
    for folder, grouping in (("together", []), ("turns", ["ensemble.at_once=4"])):
        run(SWEEP, folder, "time.end=0.5", *grouping)
        run(SWEEP, folder, restart=True)
        assert_same_series(Path(folder), whole)
    assert len(list(Path("turns/turns").glob("*/checkpoint.h5"))) == 2
    assert len(list(Path("turns/pictures").iterdir())) == 5
    assert "that has the members 0 to 5" in run(SWEEP, "turns", "ensemble.members=12", restart=True, status=2)


def test_a_kill_spoils_nothing():
    long = ["time.end=15", "checkpoint.every=1", "output.pictures=false"]
    run(SWEEP, "straight", *long)
    process = start(SWEEP, "killed", *long)
    series = Path("killed/snapshots.nc")
    wait_until(lambda: series.exists() and series.stat().st_size > 150_000, process)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    with xarray.open_dataset(series) as left:
        assert left.t.size > 5
        assert left.w.equals(xarray.open_dataset("straight/snapshots.nc").w.sel(t=left.t))
    run(SWEEP, "killed", *long, restart=True)
    assert_same_series(Path("killed"), Path("straight"), tolerance=0)


@pytest.mark.parametrize("control", ["{step: 0.01, end: 1}", "{tolerance: 1e-8, end: 1}"])
def test_a_member_that_blows_up_leaves_the_others(control):
    said = run(DATA / "explosion.yaml", "out", f"time={control}")
    assert "member 2 is stopped" in said
    members, rows = table("out/members.csv"), table("out/diagnostics.csv")
    assert 0.49 < members["stopped_at"][2] <= 0.75
    assert np.isnan(members["stopped_at"][[0, 1, 3]]).all()
    np.testing.assert_allclose(rows["size"][-4:], [0.25, 1, np.nan, -0.5], rtol=1e-6)
    mean = xarray.open_dataset("out/profiles.nc").isel(t=-1)
    assert mean.members == 3
    np.testing.assert_allclose(mean.u, 0.25, rtol=1e-6)
    with h5py.File("out/snapshots.well/snapshots.hdf5") as well:
        assert well["t0_fields/u"].shape == (3, 5, 8)
        np.testing.assert_allclose(well["scalars/start"], [0.2, 0.5, -1])

    run(DATA / "explosion.yaml", "out", f"time={control}", "time.end=1.25", restart=True)
    np.testing.assert_array_equal(table("out/members.csv")["stopped_at"], members["stopped_at"])
    assert "all members have blown up" in run(
        DATA / "explosion.yaml", "all", f"time={control}", "ensemble.lists.start=[2, 3, 4, 5]", status=1
    )


def test_initial_values_from_files(whole):
    last = xarray.open_dataset(whole / "snapshots.nc").w
    np.save("all.npy", last.sel(t=1))
    for member in range(6):
        np.save(f"w{member:02}.npy", last.sel(t=1, member=member))
    shutil.copy(whole / "snapshots.nc", "series.nc")
    sources = {
        "{file: all.npy, axes: [member, y, x]}": last.sel(t=1),
        "{file: 'w{member:02}.npy'}": last.sel(t=1),
        f"{{file: {whole}}}": last.sel(t=1),
        "{file: series.nc, time: 0.5}": last.sel(t=0.5),
        "{file: series.nc, member: 2}": last.sel(t=1, member=2, drop=True),
    }
    for index, (source, expected) in enumerate(sources.items()):
        run(SWEEP, str(index), f"fields.w={source}", "time.end=0", "ensemble.only=[1, 4]", "output={snapshots: [a, w]}")
        assert abs(xarray.open_dataset(f"{index}/snapshots.nc").w.isel(t=0, drop=True) - expected).max() < 1e-13


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("ensemble.members=7", "must be a multiple"),
        ("ensemble.members=1e7", "at most 1048576 members"),
        ("ensemble={lists: {nu: [1, 2], c: [1]}}", "side by side"),
        ("ensemble.product.mu=[1, 2]", "nothing uses 'mu'"),
        ("ensemble.only=6", "there is no member 6"),
        ("time.end=nu", "the same for all members"),
        ("parameters.seed=[1, 2]", "move this list to 'ensemble"),
        ("parameters.seed=1/(member - 3)", "for member 3"),
        ("parameters.seed=member/2", "a seed is a whole number"),
        ("equations.a=-c*a^seed", "set 'dealias'"),
    ],
)
def test_mistakes_are_named(setting, message):
    assert message in nablacl("check", SWEEP, "--set", setting, status=2)
