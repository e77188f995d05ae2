"""A restart removes only what it computes again. All else it keeps, or it refuses to start."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from program import FLOW, HEAT, assert_same_run, contents, nablacl, run, run_words, table

OUT, ASIDE = Path("out"), Path("out/set_aside.1")


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """`ahead` has a checkpoint at t = 1 and output up to t = 2, as after a kill."""
    root = tmp_path_factory.mktemp("prepared")
    run(FLOW, root / "whole")
    run(FLOW, root / "ahead", "time.end=1")
    run(FLOW, root / "ahead", "checkpoint=false", restart=True)
    return root


@pytest.fixture
def before(prepared):
    """Copies `ahead` to out, and gives its contents."""
    shutil.copytree(prepared / "ahead", OUT)
    return contents(OUT)


def every_byte(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refusal(file, *settings):
    found = every_byte(OUT)
    said = run(file, OUT, *settings, restart=True, status=2)
    assert every_byte(OUT) == found
    return said


def times(series):
    found = []
    for path in sorted(series.glob("*.h5")):
        with h5py.File(path) as file:
            found.append(file.attrs["time"])
    assert series.with_suffix(".xdmf").read_text().count("<Time ") == len(found)
    return found


def assert_nothing_is_lost(before):
    after = contents(OUT)
    for name, content in before.items():
        places = [value for path, value in after.items() if path.endswith(name)]
        if name.endswith((".csv", ".xdmf")):
            assert set(content.splitlines()) <= set(b"".join(places).splitlines()), name
        elif name not in ("checkpoint.h5", "snapshots.nc"):  # the second is only an index
            assert content in places, name


@pytest.mark.usefixtures("before")
def test_what_comes_again_is_removed_and_named(prepared):
    (OUT / "snapshots/000003.h5").rename(OUT / "snapshots/000003.h5.partial")
    said = run(FLOW, OUT, restart=True)
    assert "again: 10 rows of diagnostics.csv, 1 file in snapshots/, 2 files in pictures/, " in said
    assert_same_run(OUT, prepared / "whole")
    assert not ASIDE.exists()


@pytest.mark.parametrize("end", [1, 1.7])
def test_an_end_before_the_last_output_is_refused_unless_allowed(before, end):
    said = refusal(FLOW, f"time.end={end}")
    assert "holds output up to t = 2" in said
    assert "--set time.end=2" in said
    nablacl(*run_words(FLOW, OUT, [f"time.end={end}"], restart=True), "--allow-changes")
    assert_nothing_is_lost(before)
    assert times(ASIDE / "snapshots") == [1.5, 2]
    assert times(OUT / "snapshots")[-1] == end


@pytest.mark.usefixtures("before")
def test_pictures_alone_show_how_far_a_run_got():
    for name in ("diagnostics.csv", "spectra.csv", "snapshots.xdmf"):
        (OUT / name).unlink()
    shutil.rmtree(OUT / "snapshots")
    assert "holds output up to t = 2" in refusal(FLOW, "time.end=1.5")


@pytest.mark.parametrize(
    "setting",
    [
        "output.every=1",
        "diagnostics.every=0.5",
        "time.cfl=0.1",
        "output.pictures={values: [w], range: [-1, 1]}",
        "output.snapshots={values: [w], precision: single}",
    ],
)
def test_output_that_would_come_out_otherwise_is_set_aside(before, setting):
    assert "keeping in out/set_aside.1" in run(FLOW, OUT, setting, restart=True)
    assert_nothing_is_lost(before)
    assert times(OUT / "snapshots") == ([0, 0.5, 1, 2] if setting == "output.every=1" else [0, 0.5, 1, 1.5, 2])
    assert (np.diff(table(OUT / "diagnostics.csv")["t"]) > 0).all()
    assert "every: 0.5" in (ASIDE / "settings.yaml").read_text()


def test_editing_the_folders_own_settings_loses_nothing(before):
    settings = OUT / "settings.yaml"
    settings.write_text("# mine\n" + settings.read_text().replace("every: 0.5", "every: 1"))
    run(settings, OUT, restart=True)
    assert_nothing_is_lost(before)
    assert (ASIDE / "settings.yaml").read_text().startswith("# mine")


@pytest.mark.usefixtures("before")
def test_files_of_the_user_with_the_names_of_a_series_are_kept():
    """As in a folder from release 0.1.0, which wrote none of these."""
    data = xarray.load_dataset(OUT / "snapshots.nc")
    data.to_netcdf(OUT / "snapshots.nc")
    (OUT / "spectra.nc").unlink()
    (OUT / "spectra.png").write_text("mine")
    run(FLOW, OUT, restart=True)
    assert xarray.load_dataset(ASIDE / "snapshots.nc").equals(data)
    assert (ASIDE / "spectra.png").read_text() == "mine"


def test_going_back_keeps_the_output_at_an_earlier_end():
    run(FLOW, OUT, "time.end=0.5")
    run(FLOW, OUT, "time.end=0.75", restart=True)
    before = contents(OUT)
    (OUT / "checkpoint.h5").unlink()
    assert "rename checkpoint.previous.h5" in refusal(FLOW)
    (OUT / "checkpoint.previous.h5").rename(OUT / "checkpoint.h5")
    run(FLOW, OUT, restart=True)
    assert_nothing_is_lost(before)
    assert times(ASIDE / "snapshots") == [0.75]


def test_a_series_that_is_dropped_stays_and_can_come_back(before):
    run(FLOW, OUT, "output.snapshots={name: renamed}", restart=True)
    assert times(OUT / "snapshots") == [0, 0.5, 1, 1.5, 2]
    run(FLOW, OUT, "time.end=3", restart=True)
    assert_nothing_is_lost(before)
    assert times(OUT / "snapshots") == [0, 0.5, 1, 2.5, 3]
    assert times(OUT / "renamed") == [1.5, 2]


@pytest.mark.usefixtures("before")
@pytest.mark.parametrize(
    ("kind", "file"),
    [
        ("snapshots", "mine/000000.h5"),
        ("snapshots", "mine.xdmf"),
        ("pictures", "mine/w_000007.png"),
        ("pictures", "mine"),
        ("spectra", "mine.csv"),
    ],
)
def test_a_new_series_may_not_take_the_name_of_a_users_files(kind, file):
    (OUT / file).parent.mkdir(exist_ok=True)
    (OUT / file).write_text("t,step,k,w\n5,900,1,1\n")
    assert "the series 'mine' is new to this run" in refusal(FLOW, f"output.{kind}={{name: mine}}")


@pytest.mark.usefixtures("before")
@pytest.mark.parametrize("file", ["snapshots/000006.h5", "pictures/w_000006.png"])
def test_a_users_file_with_the_name_of_later_output_is_kept(file):
    (OUT / file).write_text("mine")
    run(FLOW, OUT, "time.end=3", restart=True)
    assert (ASIDE / file).read_text() == "mine"


@pytest.mark.parametrize(
    ("other", "evidence"),
    [
        (["parameters.nu=2", "time.end=0.5"], "parameters.nu is 2, but was 1"),
        (["time.step=0.05", "time.end=0.5"], "rows of diagnostics.csv"),
        (["time.step=0.001", "time.end=0.5"], "rows of diagnostics.csv"),
        (["time.end=2"], "rows of diagnostics.csv"),
    ],
)
def test_another_runs_checkpoint_is_refused(other, evidence):
    run(HEAT, OUT)
    run(HEAT, "other", *other)
    shutil.copy("other/checkpoint.h5", OUT)
    said = refusal(HEAT, *other, "time.end=3")
    assert "from another run" in said
    assert evidence in said


def test_so_is_one_that_differs_only_in_the_contents_of_an_initial_file():
    for folder, height in ((OUT, 1), (Path("other"), 2)):
        np.save("u.npy", np.full(32, float(height)))
        run(HEAT, folder, "fields.u={file: u.npy}", "checkpoint.every=0.5")
    shutil.copy("other/checkpoint.previous.h5", OUT / "checkpoint.h5")
    assert "from another run" in refusal(HEAT, "fields.u={file: u.npy}")


def test_a_branch_keeps_a_run_file_that_is_named_settings():
    run(HEAT, "first")
    OUT.mkdir()
    shutil.copy("first/checkpoint.h5", OUT)
    shutil.copy(HEAT, OUT / "settings.yaml")
    run(OUT / "settings.yaml", OUT, "time.end=2", restart=True)
    assert (ASIDE / "settings.yaml").read_text() == HEAT.read_text()
