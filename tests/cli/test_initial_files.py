"""Initial values in files that NumPy and h5py wrote, and in those of earlier runs."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from program import arrays, assert_same_run, run, table

SHAPE = (16, 32)
VALUES = np.random.default_rng(1).normal(size=(3, *SHAPE))
SCALAR, VECTOR, COMPLEX = VALUES[0], VALUES[:2], VALUES[0] + 1j * VALUES[1]


def load(field, *settings, folder="out", status=0):
    """Runs a file in another folder than the current one, and returns what was said."""
    Path("case").mkdir(exist_ok=True)
    Path("case/load.yaml").write_text(
        f"grid: {{points: [32, 16], length: 2*pi}}\nfields:\n  f: {{{field}}}\noutput: {{snapshots: true}}\n"
    )
    return run("case/load.yaml", folder, *settings, status=status)


def loaded(folder="out"):
    data = arrays(f"{folder}/snapshots/000000.h5")
    if "f.re" in data:
        return data["f.re"] + 1j * data["f.im"]
    return data["f"] if "f" in data else np.array([data["f.x"], data["f.y"]])


def save_npy(values, version=None):
    with open("f.npy", "wb") as file:
        np.lib.format.write_array(file, values, version)
    return "file: ../f.npy"


def save_npz(values):
    np.savez_compressed("f.npz", other=np.arange(3), f=values)
    return "file: ../f.npz"


def save_hdf5(values, libver=None, **options):
    with h5py.File("f.h5", "w", libver=libver) as file:
        file["x"] = np.arange(32)
        file.create_dataset("start/here", data=values, **options)
    return "file: ../f.h5, dataset: /start/here"


@pytest.mark.parametrize(
    ("save", "values", "options"),
    [
        (save_npy, SCALAR, {}),
        (save_npy, SCALAR.astype(">f4"), {"version": (2, 0)}),
        (save_npy, (100 * SCALAR).astype("i2"), {"version": (3, 0)}),
        (save_npy, SCALAR > 0, {}),
        (save_npy, np.asfortranarray(VECTOR), {}),
        (save_npy, np.asfortranarray(COMPLEX.astype("c8")), {}),
        (save_npz, np.asfortranarray(SCALAR), {}),
        (save_hdf5, VECTOR.astype("f4"), {"compression": "gzip", "shuffle": True, "fletcher32": True}),
        (save_hdf5, SCALAR.round(1), {"compression": "lzf", "shuffle": True, "chunks": (5, 32)}),
        (save_hdf5, SCALAR.astype("f2"), {"libver": "v110"}),
        (save_hdf5, SCALAR > 0, {}),
        (save_hdf5, COMPLEX, {"compression": "gzip"}),
        (save_hdf5, COMPLEX.astype("c8"), {}),
    ],
)
def test_arrays_arrive_unchanged(save, values, options):
    load(f"{save(values, **options)}, complex: {np.iscomplexobj(values)}")
    np.testing.assert_allclose(loaded(), values.astype(complex), atol=1e-12)


def test_components_may_come_last_or_from_separate_files():
    load(save_npy(np.stack(VECTOR, axis=-1)))
    np.testing.assert_allclose(loaded(), VECTOR, atol=1e-12)
    np.save("a.npy", VECTOR[0])
    np.save("b.npy", VECTOR[1])
    load("initial: 0", "fields.f={file: [a.npy, b.npy]}", folder="separate")
    np.testing.assert_allclose(loaded("separate"), VECTOR, atol=1e-12)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (SCALAR.T, "transpose it"),
        (SCALAR[:8], "resample: true"),
        (SCALAR.ravel(), "the grid needs (16, 32)"),
        (np.where(SCALAR > 2, np.nan, 0), "NaN"),
        (SCALAR.astype(object), "dtype"),
        (COMPLEX, "complex"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(values, cause):
    said = load(save_npy(values), status=2)
    assert "load.yaml:3:13" in said
    assert cause in said


@pytest.mark.parametrize("save", [save_npy, save_npz, save_hdf5])
def test_truncated_files_are_refused(save):
    field = save(SCALAR)
    (path,) = Path().glob("f.*")
    path.write_bytes(path.read_bytes()[:-900])
    assert "truncated" in load(field, status=2)


def test_a_missing_file_or_dataset_is_named():
    assert "there is no file" in load("file: nowhere.npy", status=2)
    assert "did you mean 'start/here'" in load(save_hdf5(SCALAR).replace("here", "hear"), status=2)


def test_a_restart_does_not_need_the_file(tmp_path):
    stepping = ["equations.f=lap(f)", "time={step: 0.125, end: 1}", "output.every=0.5", "diagnostics.every=0.5"]
    field = save_npy(SCALAR)
    load(field, *stepping)
    load(field, *stepping, "time.end=0.5", folder="halves")
    Path("f.npy").unlink()
    run("case/load.yaml", "halves", *stepping, restart=True)
    assert_same_run(tmp_path / "halves", tmp_path / "out")


def test_interpolation_passes_through_the_old_points():
    """Random values fill every mode, the highest too."""
    load(save_npy(SCALAR[:, :16]) + ", resample: true", "grid.points=[32, 32]")
    np.testing.assert_allclose(loaded()[::2, ::2], SCALAR[:, :16], atol=1e-12)


@pytest.mark.parametrize("source", ["first", "first/snapshots/000000.h5"])
def test_an_earlier_run_is_resampled(source):
    """One axis gains points and one loses some, with the mode that it cannot hold."""
    load("initial: exp(i*(x - 3*y)) + cos(10*y), complex: true", "grid.points=[16, 32]", folder="first")
    load(f"file: ../{source}, complex: true")
    y, x = np.ogrid[0 : 2 * np.pi : np.pi / 8, 0 : 2 * np.pi : np.pi / 16]
    np.testing.assert_allclose(loaded(), np.exp(1j * (x - 3 * y)), atol=1e-12)
    assert "another box" in load(f"file: ../{source}, complex: true", "grid.length=1", folder="wrong", status=2)


def test_resampling_and_spectra_between_walls():
    """Every third cell centre of the finer grid is one of the old ones."""
    walls = ["grid={points: [48], length: 1, basis: sine}", "output.spectra=true"]
    load(save_npy(SCALAR[0, :16]) + ", resample: true", *walls)
    np.testing.assert_allclose(loaded()[1::3], SCALAR[0, :16], atol=1e-12)
    np.testing.assert_allclose(table("out/spectra.csv")["f"].sum() * np.pi, np.mean(loaded() ** 2) / 2)
