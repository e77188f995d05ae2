"""Chebyshev walls, tensors, and coupled and uniform fields in files: restarts, snapshots and initial values."""

import numpy as np
import pytest
import xarray
from program import DATA, arrays, assert_same_run, run, table
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader

LAYER, POLYMER = DATA / "layer.yaml", DATA / "polymer.yaml"


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folders = {file: tmp_path_factory.mktemp("whole") / "run" for file in (LAYER, POLYMER)}
    for file, folder in folders.items():
        run(file, folder)
    return folders


@pytest.mark.parametrize("file", [LAYER, POLYMER])
def test_a_restart_continues_bit_for_bit(whole, tmp_path, file):
    run(file, tmp_path / "run", "time.end=0.25")
    run(file, tmp_path / "run", restart=True)
    assert_same_run(tmp_path / "run", whole[file])


def test_a_history_of_other_terms_is_not_used(whole, tmp_path):
    run(POLYMER, tmp_path / "run", "time.end=0.25", "time.coupling=explicit")
    run(POLYMER, tmp_path / "run", restart=True)
    ours, theirs = (table(folder / "diagnostics.csv")["energy"] for folder in (tmp_path / "run", whole[POLYMER]))
    np.testing.assert_allclose(ours, theirs, rtol=2e-4)


def test_snapshots_have_the_chebyshev_points(whole):
    points = np.sin(np.pi * (np.arange(24) + 0.5) / 48) ** 2
    with xarray.open_dataset(whole[LAYER] / "snapshots/000002.h5") as snapshot:
        np.testing.assert_allclose(snapshot.y, points, atol=1e-15)
        values = snapshot["T"].values
    reader = vtkXdmfReader(file_name=str(whole[LAYER] / "snapshots.xdmf"))
    reader.UpdateTimeStep(0.5)
    mesh = reader.GetOutputDataObject(0)
    np.testing.assert_allclose(vtk_to_numpy(mesh.GetYCoordinates()), points, atol=1e-15)
    np.testing.assert_array_equal(vtk_to_numpy(mesh.GetPointData().GetArray("T")), values.ravel())


def test_the_spectrum_along_the_walls_sums_to_the_energy(whole):
    spectra = table(whole[LAYER] / "spectra.csv")
    total = spectra["u"][spectra["t"] == 0.5].sum() * np.pi / 2
    assert total == pytest.approx(table(whole[LAYER] / "diagnostics.csv")["energy"][-1], rel=1e-12)


def test_walls_are_resampled(whole, tmp_path):
    fields = [f"fields.{name}={{file: {whole[LAYER]}}}" for name in ("u", "T")]
    only_fields = [f"{key}=null" for key in ("time", "equations", "walls", "output")]
    run(LAYER, tmp_path / "run", "grid.points=[32, 40]", *only_fields, *fields)
    energy = table(whole[LAYER] / "diagnostics.csv")["energy"][-1]
    assert table(tmp_path / "run/diagnostics.csv")["energy"][0] == pytest.approx(energy, rel=1e-10)


@pytest.mark.parametrize("source", ["", "snapshots/000002.h5"])
def test_a_symmetric_tensor_is_stored_once_and_read_back(whole, tmp_path, source):
    last = arrays(whole[POLYMER] / "snapshots/000002.h5")
    assert sorted(name for name in last if name.startswith("S")) == ["S.xx", "S.xy", "S.yy"]
    file = whole[POLYMER] / source
    fields = [f"fields.S={{file: {file}}}", f"fields.gain={{file: {file}, uniform: true}}"]
    run(POLYMER, tmp_path / "run", "time.end=0", *fields)
    first = arrays(tmp_path / "run/snapshots/000000.h5")
    assert sorted(first) == sorted(last)
    for name in ("S.xx", "S.xy", "gain"):
        np.testing.assert_allclose(first[name], last[name], atol=1e-14)
