"""Profiles, probes, histograms and spectra against formulas, and the files that hold whole series."""

from pathlib import Path

import numpy as np
import pytest
import xarray
from PIL import Image
from program import ANALYSIS, FLOW, HEAT, nablacl, run


def f(x, y, z):
    return (np.cos(7 * x) + 2 * np.sin(x)) * (np.sin(y) + np.sin(9 * y)) * (1 + z**3)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysis") / "out"
    run(ANALYSIS, folder)
    return lambda name: xarray.open_dataset(folder / f"{name}.nc").isel(t=0)


def test_probes_are_exact_between_the_points(opened):
    probes = opened("probes")
    x, y, z = probes.x, probes.y, probes.z
    np.testing.assert_allclose(probes.square, f(x, y, z) ** 2 * x, atol=1e-12)
    slope = (np.cos(7 * x) + 2 * np.sin(x)) * (np.cos(y) + 9 * np.cos(9 * y)) * (1 + z**3)
    plane, heights = opened("plane"), opened("profiles").z
    top = ((np.sin(plane.x + 1) + np.cos(7 * plane.x)) * np.sin(plane.y) * heights).max()
    np.testing.assert_allclose(probes.slope, slope / top, atol=1e-12)


def test_profiles_are_means_over_the_other_axes(opened):
    profile, plane = opened("profiles"), opened("plane")
    np.testing.assert_allclose(profile.square, 2.5 * (1 + profile.z**3) ** 2, atol=1e-13)
    assert abs(plane.f - f(plane.x, plane.y, 0)).max() < 1e-13


def test_a_coarse_snapshot_keeps_the_low_modes(opened):
    coarse = opened("snapshots")
    assert coarse.f.shape == (8, 4, 6)
    assert abs(coarse.f - 2 * np.sin(coarse.x) * np.sin(coarse.y) * (1 + coarse.z**3)).max() < 1e-13


def test_histograms_are_densities_over_the_volume(opened):
    np.testing.assert_allclose(opened("histograms").height, [0.5, 0.5], rtol=1e-13)
    own = opened("own_bins")
    width = float(own["f.bin"][1] - own["f.bin"][0])
    assert float(own.f.sum()) * width == pytest.approx(1, abs=1e-12)
    assert float((own.f * own["f.bin"] ** 2).sum()) * width == pytest.approx(2.5 * 8 / 7, rel=0.25)


def test_spectra_along_one_axis(opened):
    expected = np.zeros(9)
    expected[[1, 7]] = np.array([2, 0.5]) * (8 / 7) / 2
    np.testing.assert_allclose(opened("spectra").f, expected, atol=1e-13)
    both = opened("cross_spectra")
    at_first = (np.cos(1) + 0.5) * 0.5 * 0.2
    np.testing.assert_allclose(both.both, at_first * (both.ky == 1), atol=1e-13)
    np.testing.assert_allclose(both["both.flux"], -at_first * (both.ky >= 1), atol=1e-13)


def test_many_small_snapshots_share_a_file():
    run(HEAT, "many", "output={every: 0.01, snapshots: true}", "time.end=0.5")
    run(HEAT, "few", "output={every: 0.25, snapshots: true}", "time.end=0.5")
    assert not Path("many/snapshots").exists()
    assert len(list(Path("few/snapshots").iterdir())) == 3
    many, few = (xarray.open_dataset(f"{name}/snapshots.nc") for name in ("many", "few"))
    assert many.t.size == 51
    for name in few:
        assert abs(many[name].sel(t=few.t) - few[name]).max() < 1e-9


def test_a_changed_series_keeps_its_earlier_times():
    series = "output={{every: 0.1, profiles: {{values: {{value: '{}'}}}}, pictures: {{values: {{line: x}}, slice: {{y: 0}}}}}}"
    run(FLOW, "out", series.format("y"), "time.end=0.2")
    assert "profiles.earlier1.nc" in run(FLOW, "out", series.format("2*y"), "time.end=0.4", restart=True)
    assert list(xarray.open_dataset("out/profiles.earlier1.nc").t) == [0, 0.1, 0.2]
    assert list(xarray.open_dataset("out/profiles.nc").t) == [0.3, 0.4]
    for plot in ("profiles.png", "pictures.line.png"):
        assert len(Image.open(f"out/{plot}").getcolors(1 << 20)) > 3


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("probes={at: [[0, 0, 0]]}", "outside the box"),
        ("probes={at: [[2, 0]]}", "needs 3 coordinates"),
        ("probes=true", "need their places"),
        ("spectra={along: z}", "not across them"),
        ("cross_spectra=[f]", "a named pair"),
        ("histograms={average: time}", "give a 'range'"),
        ("profiles={from: 1}", "only for 'average: time'"),
        ("snapshots={points: 32}", "only 16 points"),
    ],
)
def test_mistakes_are_named(setting, message):
    assert message in nablacl("check", ANALYSIS, "--set", f"output.{setting}", status=2)
