"""Calls nablacl's C interface on PyOpenCL arrays. The structures mirror nablacl/fft/fft_c.h."""

import ctypes
import weakref
from ctypes import c_double, c_int, c_size_t, c_void_p
from typing import Any


class Layout(ctypes.Structure):
    _fields_ = (("strides", c_size_t * 3), ("batch_distance", c_size_t), ("split", c_int))


class Spec(ctypes.Structure):
    _fields_ = (
        ("shape", c_size_t * 3),
        ("batch", c_size_t),
        ("kind", c_int),
        ("precision", c_int),
        ("scaling", c_int),
        ("axes", c_int),
        ("in_place", c_int),
        ("overwrite_input", c_int),
        ("provider", c_int),
        ("tune", c_int),
        ("forward_factor", c_double),
        ("inverse_factor", c_double),
        ("signal", Layout),
        ("spectrum", Layout),
        ("workspace", c_void_p),
        ("vkfft", c_int * 14),
    )


class Call(ctypes.Structure):
    _fields_ = (
        ("queue", c_void_p),
        ("input_offset", c_size_t),
        ("output_offset", c_size_t),
        ("input_imaginary", c_void_p),
        ("output_imaginary", c_void_p),
        ("input_imaginary_offset", c_size_t),
        ("output_imaginary_offset", c_size_t),
        ("wait_count", c_size_t),
        ("wait_for", c_void_p),
        ("done", c_void_p),
    )


def load(path: str = "libnablacl_c.so") -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    library.nablacl_last_error.restype = ctypes.c_char_p
    return library


class Plan:
    """Transforms run on `queue`, a pyopencl.CommandQueue, and take pyopencl.array.Array objects."""

    def __init__(self, library: ctypes.CDLL, queue: Any, spec: Spec) -> None:
        self._library = library
        self._plan = c_void_p()
        self._check(library.nablacl_fft_create(c_void_p(queue.int_ptr), ctypes.byref(spec), ctypes.byref(self._plan)))
        weakref.finalize(self, library.nablacl_fft_destroy, self._plan)

    def forward(self, signal: Any, spectrum: Any) -> None:
        self._run(self._library.nablacl_fft_forward, signal, spectrum)

    def inverse(self, spectrum: Any, signal: Any) -> None:
        self._run(self._library.nablacl_fft_inverse, spectrum, signal)

    def _run(self, direction: Any, source: Any, target: Any) -> None:
        call = Call(input_offset=source.offset, output_offset=target.offset)
        buffers = (c_void_p(array.base_data.int_ptr) for array in (source, target))
        self._check(direction(self._plan, *buffers, ctypes.byref(call)))

    def _check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self._library.nablacl_last_error().decode())
