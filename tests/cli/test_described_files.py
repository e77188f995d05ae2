"""Initial values in files that say more than their numbers: netCDF, MATLAB, and HDF5 that points elsewhere."""

from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pytest
import xarray as xr
from test_initial_files import COMPLEX, SCALAR, SHAPE, VECTOR, load, loaded, save_npy

X, Y = (np.arange(count) * 2 * np.pi / count for count in (32, 16))
FIELD = xr.DataArray(SCALAR, {"y": Y, "x": X}, name="other")
FORMATS = ["NETCDF4", "NETCDF3_CLASSIC", "NETCDF3_64BIT", "NETCDF3_64BIT_DATA"]


def save(array, format="NETCDF4", **options):
    array.to_netcdf("f.nc", format=format, engine="netcdf4", **options)
    return "file: ../f.nc"


def save_raw(values, format="NETCDF4", rows=16, **attributes):
    with netCDF4.Dataset("f.nc", "w", format=format) as file:
        file.createDimension("y", 16)
        file.createDimension("x", 32)
        variable = file.createVariable("f", values.dtype, ("y", "x"), fill_value=attributes.pop("_FillValue", None))
        variable[:rows] = values[:rows]
        variable.setncatts(attributes)
    return "file: ../f.nc"


def assert_loads(field, values, *settings, atol=1e-12):
    load(field, *settings)
    np.testing.assert_allclose(loaded(), values, atol=atol)


@pytest.mark.parametrize("format", FORMATS)
def test_packed_records_in_any_order_are_unpacked(format):
    turned = (FIELD + 300).T[::-1].expand_dims(time=[7.0])
    packing = {"dtype": "i2", "scale_factor": 1e-3, "add_offset": 300.0, "_FillValue": -32768}
    field = save(turned, format, encoding={"other": packing}, unlimited_dims=["time"])
    assert_loads(field, SCALAR + 300, atol=6e-4)


@pytest.mark.parametrize("format", FORMATS[:2])
def test_rows_may_be_records_and_bytes_unsigned(format):
    assert_loads(save(FIELD[::-1], format, unlimited_dims=["y"]), SCALAR)
    counts = np.arange(512).reshape(SHAPE) % 256
    load(save_raw(counts.astype("i1"), format, _Unsigned="true"), folder="bytes")
    np.testing.assert_allclose(loaded("bytes"), counts, atol=1e-10)


@pytest.mark.parametrize("format", FORMATS[:2])
@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ({"_FillValue": -999.9}, "its _FillValue, -999.9"),
        ({"missing_value": [1e20, -999.9]}, "its missing_value"),
        ({"valid_range": [-10.0, 10.0]}, "valid_range"),
        ({"valid_max": 1.0}, "valid_max"),
        ({"rows": 15}, "default fill value"),
        ({"scale_factor": "2"}, "not a number"),
    ],
)
def test_gaps_are_refused(format, attributes, cause):
    values = np.where(SCALAR > 2, -999.9, SCALAR).astype("f4")
    assert cause in load(save_raw(values, format, **attributes), status=2)


@pytest.mark.parametrize(
    ("array", "values"),
    [
        (xr.concat([FIELD, FIELD[:, :1].assign_coords(x=[2 * np.pi])], "x")[:, ::-1], SCALAR),
        (xr.DataArray(VECTOR, dims=["direction", "y", "x"], name="f").transpose("x", "direction", "y"), VECTOR),
        (FIELD.rename(y="z").T, SCALAR),
        (FIELD.assign_coords(x=np.arange(32), y=Y.astype("f4")), SCALAR),
        (FIELD.assign_coords(x=("x", X, {"axis": "X"})).rename(x="along", y="across").T, SCALAR),
    ],
)
def test_names_and_coordinates_place_the_values(array, values):
    assert_loads(save(array), values)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (FIELD.assign_coords(x=X - np.pi), "along x, the origin -3.1415927 and the length 6.2831853"),
        (FIELD.assign_coords(y=Y + np.pi / 16), "along y, the origin 0.19634954"),
        (FIELD.assign_coords(x=X**2), "not evenly spaced"),
        (FIELD.assign_coords(x=np.linspace(0, 2 * np.pi, 32)), "resample: true"),
        (FIELD.expand_dims(time=2), "several times"),
        (FIELD.expand_dims(z=2), "(z: 2, y: 16, x: 32)"),
    ],
)
def test_arrays_of_another_box_are_refused(array, cause):
    assert cause in load(save(array), status=2)


def test_a_truncated_classic_file_is_refused():
    field = save(FIELD, "NETCDF3_CLASSIC")
    Path("f.nc").write_bytes(Path("f.nc").read_bytes()[:-100])
    assert "truncated" in load(field, status=2)


@pytest.mark.parametrize("format", FORMATS[:2])
def test_a_snapshot_saved_again_by_xarray_reads_back(format):
    load(save_npy(VECTOR), folder="first")
    with xr.open_dataset("first/snapshots/000000.h5") as data:
        if format != "NETCDF4":  # It has no lists of texts.
            del data["f.x"].attrs["DIMENSION_LABELS"], data["f.y"].attrs["DIMENSION_LABELS"]
        field = save(data.transpose(), format)
    assert_loads(field, VECTOR)
    assert "another box" in load(field, "grid.basis=cosine", folder="wrong", status=2)


def test_resampling_refuses_what_it_would_distort():
    assert "looks transposed" in load(save_npy(SCALAR.T[::2, ::2]) + ", resample: true", status=2)
    closed = np.cos(np.linspace(0, 2 * np.pi, 17)) + 0 * SCALAR[:, :1]
    assert "repeats its first" in load(save_npy(closed) + ", resample: true", status=2)
    assert_loads(save_npy(SCALAR.T) + ", axes: [x, y], resample: true", SCALAR)


def save_matlab(values):
    """As `save -v7.3` does: column by column, behind a block of text."""
    stored = np.ascontiguousarray(values.T)
    with h5py.File("f.mat", "w", userblock_size=512) as file:
        file["A"] = stored.view([("real", "f8"), ("imag", "f8")]) if np.iscomplexobj(values) else stored
        file["A"].attrs["MATLAB_class"] = np.bytes_("double")
    with open("f.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")
    return f"file: ../f.mat, complex: {np.iscomplexobj(values)}"


@pytest.mark.parametrize(("stored", "values"), [(SCALAR, SCALAR), (SCALAR.T, SCALAR), (COMPLEX, COMPLEX)])
def test_the_shape_tells_matlabs_order(stored, values):
    assert_loads(save_matlab(stored), values)


def test_a_square_from_matlab_needs_its_axes_named():
    field = save_matlab(SCALAR[:, :16])
    assert "meshgrid" in load(field, "grid.points=[16, 16]", status=2)
    assert_loads(field + ", axes: [y, x]", SCALAR[:, :16], "grid.points=[16, 16]")
    Path("f.mat").write_bytes(b"MATLAB 5.0 MAT-file".ljust(200))
    assert "-v7.3" in load(field, folder="old", status=2)


def virtual(file, rows=16):
    layout = h5py.VirtualLayout(SHAPE, "f8")
    layout[:rows] = h5py.VirtualSource("source", "values", SHAPE)[:rows]
    file.create_virtual_dataset("f", layout)


def linked(file):
    file["f"] = h5py.ExternalLink("source", "values")


def external(file):
    SCALAR.tofile("data/source")
    file.create_dataset("f", SHAPE, "f8", external=[("source", 0, h5py.h5f.UNLIMITED)])


def save_with(make):
    Path("data").mkdir()
    with h5py.File("data/source", "w") as file:
        file["values"] = SCALAR
    with h5py.File("data/f.h5", "w") as file:
        file["decoy"] = 0 * SCALAR
        make(file)
    return "file: ../data/f.h5"


@pytest.mark.parametrize("make", [virtual, linked, external])
def test_values_in_another_file_need_that_file(make):
    field = save_with(make)
    assert_loads(field, SCALAR)
    Path("data/source").write_bytes(Path("data/source").read_bytes()[:-100])
    assert ("cannot be opened" if make is linked else "truncated") in load(field, folder="short", status=2)
    Path("data/source").unlink()
    assert "is missing" in load(field, folder="gone", status=2)


def half_written(file, **options):
    file.create_dataset("f", SHAPE, "f8", chunks=(4, 32), compression="gzip", **options)[:8] = SCALAR[:8]


def unknown_filter(file):
    dataset = file.create_dataset("f", SHAPE, "f8", chunks=SHAPE, compression=300, allow_unknown_filter=True)
    dataset.id.write_direct_chunk((0, 0), b"bytes")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda file: virtual(file, rows=8), "256 of its 512 values"),
        (lambda file: file.create_dataset("f", SHAPE, "f8"), "never written"),
        (half_written, "2 of its 4 chunks were never written"),
        (unknown_filter, "filter 300"),
    ],
)
def test_values_that_hdf5_cannot_give_are_refused(make, cause):
    assert cause in load(save_with(make), status=2)


def test_a_chosen_fill_value_stands_for_unwritten_chunks():
    field = save_with(lambda file: half_written(file, fillvalue=2))
    assert_loads(field, np.vstack([SCALAR[:8], np.full((8, 32), 2)]))


def test_a_dataset_of_an_unknown_format_is_reported_as_that():
    with h5py.File("f.h5", "w") as file:
        file["f"], file["decoy"] = SCALAR.astype("f4"), SCALAR
    # The description of a float32 starts with its version, 1, and its class, 1.
    Path("f.h5").write_bytes(Path("f.h5").read_bytes().replace(b"\x11\x20\x1f\x00\x04", b"\xf1\x20\x1f\x00\x04"))
    said = load("file: ../f.h5", status=2)
    assert "cannot open 'f'" in said
    assert "later HDF5" in said
