"""The C interface through ctypes, on PyOpenCL arrays, against NumPy. Usage: c_api_test.py LIBRARY"""

import sys
import unittest
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array

sys.path.insert(0, str(Path(__file__).parents[2] / "examples" / "fft"))
from nablacl_fft import Plan, Spec, load

LIBRARY = load(sys.argv.pop(1))
QUEUE = cl.CommandQueue(cl.create_some_context(interactive=False))
RANDOM = np.random.default_rng(1)


class CInterface(unittest.TestCase):
    def test_real_transform_is_numpys(self):
        values = RANDOM.normal(size=(12, 16))
        signal = cl_array.to_device(QUEUE, values)
        spectrum = cl_array.empty(QUEUE, (12, 9), np.complex128)
        plan = Plan(LIBRARY, QUEUE, Spec(shape=(12, 16), kind=1))
        plan.forward(signal, spectrum)
        np.testing.assert_allclose(spectrum.get(), np.fft.rfft2(values), atol=1e-13)

        not_hermitian = RANDOM.normal(size=(12, 9)) + 1j * RANDOM.normal(size=(12, 9))
        spectrum.set(not_hermitian)
        plan.inverse(spectrum, signal)
        np.testing.assert_allclose(signal.get(), np.fft.irfft2(not_hermitian), atol=1e-15)

    def test_a_slice_is_transformed_in_place(self):
        values = RANDOM.normal(size=(3, 4)) + 0j
        data = cl_array.to_device(QUEUE, values)
        Plan(LIBRARY, QUEUE, Spec(shape=(4,), scaling=2)).forward(data[1], data[1])
        values[1] = np.fft.fft(values[1], norm="ortho")
        np.testing.assert_allclose(data.get(), values, atol=1e-15)

    def test_an_error_names_its_cause(self):
        with self.assertRaisesRegex(RuntimeError, "above 13"):
            Plan(LIBRARY, QUEUE, Spec(shape=(17,), provider=2))


if __name__ == "__main__":
    unittest.main()
