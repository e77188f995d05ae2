"""A SpectralOperator reads and writes PyOpenCL's views as they lie."""

import nablacl
import numpy as np
import pyopencl.array as cla
import pytest
from nablacl import ops

GRID = nablacl.Grid([8, 6], "2*pi")
X, Y = GRID.coordinates
WAVE = np.sin(X + 2 * Y)


def test_views_batches_and_mistakes(queue):
    poisson = nablacl.SpectralOperator(queue, GRID)
    poisson.set_outputs(poisson.parameter("G", 1) * ops.inv_lap(poisson.input("rho")))
    poisson.set_parameter("G", -5)
    host = np.full((2, 10, 12, 3), 7.0)
    host[:, 2:-2, 2:-2, 0] = [WAVE, 2 * WAVE]
    cells = cla.to_device(queue, host)
    rho = cells[:, 2:-2, 2:-2, 0]
    poisson(rho, out=cells[:, 2:-2, 2:-2, 2])
    host[:, 2:-2, 2:-2, 2] = [WAVE, 2 * WAVE]
    np.testing.assert_allclose(cells.get(), host, atol=1e-13)
    np.testing.assert_allclose(poisson(cla.to_device(queue, WAVE.T.copy()).T).get(), WAVE, atol=1e-13)

    for error, message, arrays in [
        (TypeError, "PyOpenCL array", [WAVE]),
        (TypeError, "type float64", [cla.zeros(queue, (6, 8), np.float32)]),
        (ValueError, r"shape \(6, 8\)", [cla.zeros(queue, (8, 6), float)]),
        (ValueError, "from 0 up", [rho[0, ::-1]]),
        (ValueError, "has 1 inputs", [rho, rho]),
        (ValueError, "buffer", [cla.Array(queue, (6, 8), float, strides=(1 << 20, 8), data=cells.data)]),
    ]:
        with pytest.raises(error, match=message):
            poisson(*arrays)


def test_symbols_kernels_and_modes(queue):
    operator = nablacl.SpectralOperator(queue, GRID)
    f = operator.input("f")
    operator.set_outputs(
        ops.multiplier(operator.symbol("S"), ops.periodic_convolve(operator.kernel("g"), f)), modes=True
    )
    operator.set_kernel("g", cla.to_device(queue, np.array([[0.0, 0.0, 1.0]])), centre=(0, 0))
    symbol = np.ones((6, 1)) * np.arange(5.0)
    modes = operator(cla.to_device(queue, WAVE), cla.to_device(queue, symbol)).get()
    expected = symbol * np.fft.rfftn(np.roll(WAVE, 2, axis=1), norm="forward") * 4 * np.pi**2 / WAVE.size
    np.testing.assert_allclose(modes, expected, atol=1e-14)
