"""nablacl.fft gives what SciPy gives. scripts/scipy_fft_tests runs SciPy's own tests too."""

import os
import random

import nablacl
import numpy as np
import pyopencl
import pyopencl.array as cla
import pytest
import scipy.fft

RANDOM_CALLS = 150 if os.environ.get("NABLACL_WIDE_TESTS") else 8


def noise(shape, dtype, seed=0):
    real, imaginary = 10 * np.random.default_rng(seed).standard_normal((2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def assert_like_scipy(result, expected):
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    assert abs(result - expected).max() <= 100 * np.finfo(expected.dtype).eps * abs(expected).max()


@pytest.mark.parametrize(
    ("name", "dtype", "options"),
    [
        ("fft", "int16", {"n": 6, "axis": 1}),
        ("fftn", "complex128", {"axes": (0, 2, 3), "norm": "ortho"}),
        ("rfftn", "float64", {"s": (4, 6), "axes": (3, 0)}),
        ("irfftn", "complex128", {"norm": "forward"}),
        ("hfft", "complex128", {"n": 4}),
        ("ihfft2", "float32", {}),
        ("idct", "complex128", {"type": 2, "axis": 0, "norm": "ortho"}),
    ],
)
def test_on_the_host_and_on_views_of_the_device(queue, name, dtype, options):
    whole = noise((4, 8, 6, 5), dtype)
    view = np.s_[:, ::-2, :4, 1:]
    expected = getattr(scipy.fft, name)(whole[view], **options)
    assert_like_scipy(getattr(nablacl.fft, name)(whole[view], **options), expected)
    on_device = cla.to_device(queue, whole)
    assert_like_scipy(getattr(nablacl.fft, name)(on_device[view], **options).get(), expected)
    assert np.array_equal(on_device.get(), whole)


@pytest.mark.parametrize("seed", range(RANDOM_CALLS))
def test_random_calls(seed):
    pick = random.Random(seed)
    name = pick.choice(["fft", "ifft", "rfft", "irfft", "hfft", "ihfft", "dct", "idct", "dst", "idst"]) + "n"
    shape = [pick.choice([2, 4, 5]) for _ in range(pick.randint(1, 5))]
    axes = pick.sample(range(len(shape)), pick.randint(1, len(shape)))
    options = {"axes": axes, "norm": pick.choice([None, "ortho", "forward"])}
    options |= pick.choice([{}, {"s": [pick.choice([-1, 4, 5]) for _ in axes]}])
    options |= {} if "fft" in name else {"type": pick.randint(1, 4)}
    array = noise(shape, "float64" if name in ("rfftn", "ihfftn") else pick.choice(["float64", "complex128"]), seed).T
    assert_like_scipy(getattr(nablacl.fft, name)(array, **options), getattr(scipy.fft, name)(array, **options))


def test_out_and_other_queues(queue):
    values = noise((3, 4), "complex128")
    array = cla.to_device(pyopencl.CommandQueue(queue.context), values) * 2
    row = array.with_queue(queue)[1]
    assert nablacl.fft.fft(row, out=row) is row
    assert_like_scipy(array.get()[1], np.fft.fft(2 * values[1]))
    out = np.empty((4, 3), complex).T
    assert_like_scipy(nablacl.fft.fft(values.astype(">c16"), out=out), np.fft.fft(values))
    assert nablacl.fft.fft(values, None, -1, None, out) is out
    assert nablacl.fft.rfft(np.zeros((0, 4))).shape == (0, 3)


def test_as_a_backend_of_scipy(queue):
    values = noise((3, 4), "complex128")
    with scipy.fft.set_backend(nablacl.fft):
        assert isinstance(scipy.fft.fft(cla.to_device(queue, values), workers=2), cla.Array)
        assert scipy.fft.fft(values.astype(np.clongdouble)).dtype == np.clongdouble


def test_mistakes_are_refused(queue):
    array = cla.zeros(queue, 4, complex)
    beyond = cla.Array(queue, (4,), complex, strides=(1 << 20,), data=array.data)
    for error, message, call in [
        (ValueError, "data points", lambda: nablacl.fft.fft(array, n=0)),
        (IndexError, "out of bounds", lambda: nablacl.fft.fft(array, axis=1)),
        (ValueError, "repeated axis", lambda: nablacl.fft.fftn(array, axes=(0, 0))),
        (ValueError, "norm", lambda: nablacl.fft.fft(array, norm="none")),
        (TypeError, "real sequence", lambda: nablacl.fft.rfft(array)),
        (TypeError, "cannot transform", lambda: nablacl.fft.fft(["a"])),
        (TypeError, "CommandQueue", lambda: nablacl.fft.fft(array.with_queue(None))),
        (ValueError, "out must be complex128", lambda: nablacl.fft.fft(array, out=cla.zeros(queue, 8, float))),
        (ValueError, "beyond its buffer", lambda: nablacl.fft.fft(beyond)),
    ]:
        with pytest.raises(error, match=message):
            call()
