"""Output, opened with the readers that people use and compared with exact solutions."""

from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
import xarray as xr
from PIL import Image
from program import DECAY, arrays, run, table
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader


def exact(x, y, z, t):
    psi = np.exp(1j * (x + 3 * z) - t) + 0 * y
    zero = 0 * psi.real
    return {
        "u.x": np.sin(x) * np.cos(2 * y) * np.exp(-0.5 * t) + zero,
        "u.y": np.cos(z) * np.exp(-0.1 * t) + zero,
        "u.z": 0.5 + zero,
        "psi.re": psi.real,
        "psi.im": psi.imag,
    }


@pytest.fixture(scope="module")
def decay(tmp_path_factory):
    folder = tmp_path_factory.mktemp("output") / "a run & <more>"
    run(DECAY, folder)
    return folder


def test_h5py_finds_dimensions_and_provenance(decay):
    with h5py.File(decay / "snapshots/000001.h5") as file:
        assert [dimension.label for dimension in file["u.x"].dims] == ["z", "y", "x"]
        z, y, x = (dimension[0][:] for dimension in file["u.x"].dims)
        np.testing.assert_allclose(x, -np.pi + np.arange(32) * np.pi / 8, atol=1e-15)
        for name, values in exact(x, y[:, None], z[:, None, None], 0.5).items():
            np.testing.assert_allclose(file[name], values, atol=1e-13)
        assert file["t"][()] == file.attrs["time"] == 0.5
        assert file.attrs["settings"] == (decay / "settings.yaml").read_text()
        assert file.attrs["format_version"] == 1
        assert file.attrs["version"].count(".") == 2
        assert file.attrs["device"]


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
@pytest.mark.parametrize(("series", "dims"), [("snapshots", "tzyx"), ("plane", "tzx"), ("line", "tz")])
def test_xarray_joins_a_series(decay, engine, series, dims):
    data = xr.concat([xr.open_dataset(path, engine=engine) for path in sorted((decay / series).iterdir())], "t")
    assert list(data.t) == [0, 0.5, 1]
    assert data["u.x"].dtype == (np.float32 if series == "plane" else np.float64)
    for name in data.data_vars:
        assert data[name].dims == tuple(dims)
        assert abs(data[name] - exact(data.x, data.y, data.z, data.t)[name]).max() < 1e-7


def read_xdmf(path, time, stride=(1, 1, 1)):
    reader = vtkXdmfReader(file_name=str(path), stride=stride)
    reader.UpdateInformation()
    times = reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS())
    reader.UpdateTimeStep(time)
    return times, reader.GetOutputDataObject(0)


@pytest.mark.parametrize(("series", "points"), [("snapshots", 8192), ("plane", 512), ("line", 16)])
def test_vtk_places_each_value_at_its_point(decay, series, points):
    times, mesh = read_xdmf(decay / f"{series}.xdmf", 0.5)
    assert times == (0, 0.5, 1)
    assert mesh.GetNumberOfPoints() == points
    truth = exact(*np.array([mesh.GetPoint(index) for index in range(points)]).T, 0.5)
    np.testing.assert_allclose(vtk_to_numpy(mesh.GetPointData().GetArray("u.x")), truth["u.x"], atol=1e-7)
    vector = vtk_to_numpy(mesh.GetPointData().GetArray("u"))
    np.testing.assert_allclose(vector.T, [truth["u.x"], truth["u.y"], truth["u.z"]], atol=1e-7)


@pytest.mark.parametrize(
    ("points", "held"), [([6], ""), ([6, 8], ""), ([6, 8], "x: 0.5"), ([6, 8, 10], "y: 0.5"), ([6, 8, 10], "x: 0.5")]
)
def test_vtk_reads_every_other_point_of_planes_and_lines(tmp_path, points, held):
    formula = " + ".join(["x", "10*y", "100*z"][: len(points)])
    (tmp_path / "ramp.yaml").write_text(
        f"grid: {{points: {points}, length: 1}}\n"
        f"output: {{snapshots: {{name: θ, values: {{ω: {formula}, v: [x, -x]}}, slice: {{{held}}}}}}}"
    )
    run("ramp.yaml", "out")
    shape = arrays("out/θ/000000.h5")["ω"].shape
    for item in ElementTree.parse("out/θ.xdmf").iterfind(".//DataItem[@Format='HDF']"):
        assert tuple(map(int, item.get("Dimensions").split())) == shape
    _, mesh = read_xdmf("out/θ.xdmf", 0, stride=(2, 2, 2))
    assert mesh.GetNumberOfPoints() == np.prod(shape) / 2 ** len(shape)
    at = np.array([mesh.GetPoint(index) for index in range(mesh.GetNumberOfPoints())])
    np.testing.assert_allclose(vtk_to_numpy(mesh.GetPointData().GetArray("ω")), at @ [1, 10, 100], atol=1e-12)
    np.testing.assert_allclose(vtk_to_numpy(mesh.GetPointData().GetArray("v")), at[:, :1] * [1, -1, 0], atol=1e-12)


def test_spectra_put_each_mode_in_its_shell(decay):
    rows = table(decay / "spectra.csv")
    last = {name: column[rows["t"] == 1] for name, column in rows.items()}
    assert list(last["k"]) == list(range(len(last["k"])))
    expected = np.zeros((2, len(last["k"])))
    expected[0, :3] = [1 / 8, np.exp(-0.2) / 4, np.exp(-1) / 8]
    expected[1, 3] = np.exp(-2) / 2
    np.testing.assert_allclose([last["u"], last["psi"]], expected, atol=1e-14)


def test_pictures_show_the_field(decay):
    names = sorted(path.name for path in (decay / "pictures").iterdir())
    assert names == [f"{name}_00000{number}.png" for name in ("u", "wave") for number in range(3)]
    # Along x, cos(x + 3z) is red where it is positive and blue where it is negative.
    row = np.asarray(Image.open(decay / "pictures/wave_000000.png"), dtype=float)[150, 130 : 130 + 512]
    wave = np.cos(-np.pi + (np.arange(512) + 0.5) * 4 * np.pi / 512 + 3 * (1 + np.pi))
    assert np.corrcoef(row[:, 0] - row[:, 2], wave)[0, 1] > 0.9


def test_the_plot_shows_a_falling_curve(decay):
    pixels = np.asarray(Image.open(decay / "diagnostics.png"), dtype=int)
    down, across = np.nonzero(pixels[..., 2] - pixels[..., 0] > 100)
    assert np.corrcoef(down, across)[0, 1] > 0.95


def test_a_large_snapshot_arrives_whole_through_the_second_queue(tmp_path):
    """Each component takes two pieces, and the second is shorter."""
    (tmp_path / "large.yaml").write_text(
        "{grid: {points: [1000, 600], length: 1}, definitions: {v: [x + 1000*y, x*y]}, output: {snapshots: [v]}}"
    )
    run("large.yaml", "out")
    data = arrays("out/snapshots/000000.h5")
    x, y = data["x"], data["y"][:, None]
    np.testing.assert_allclose([data["v.x"], data["v.y"]], [x + 1000 * y, x * y], rtol=1e-14)
    _, mesh = read_xdmf("out/snapshots.xdmf", 0)
    np.testing.assert_array_equal(
        vtk_to_numpy(mesh.GetPointData().GetArray("v")).T.reshape(3, 600, 1000), [data["v.x"], data["v.y"], 0 * x * y]
    )
