"""Spectral expressions on PyOpenCL arrays."""

import math
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._devices import DeviceArray, backend_of, buffer_of, is_on_device, mark_written, wait_for
from ._expressions import Expr, Scope, Value
from ._grid import Grid, settings_on


class _Form(NamedTuple):
    role: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]


class SpectralOperator(Scope):
    """An expression that is applied to PyOpenCL arrays as they lie, on the queue that it is given.

        poisson = SpectralOperator(queue, grid)
        poisson.set_outputs(ops.inv_lap(poisson.input("rho")))
        phi = poisson(cells[2:-2, 2:-2, 0])

    Each array is one component, indexed [z, y, x], with one more index in front for a batch. No mode is cut.
    """

    def __init__(self, queue: Any, grid: Grid, *, precision: DTypeLike = "double", engine: str = "auto") -> None:
        settings = settings_on(grid, precision, engine=engine)
        self._queue, self._backend = queue, backend_of(queue)
        self._operator = _core.SpectralOperator(self._backend, settings)
        super().__init__(grid, self._operator, settings.precision)
        self._inputs: list[_Form] = []
        self._outputs: list[_Form] = []
        self._kernels: dict[str, bool] = {}

    def _form(self, role: str, is_complex: bool, is_halved: bool) -> _Form:
        *slower, points = self.grid.shape
        dtype = np.result_type(self._real, np.complex64) if is_complex else self._real
        return _Form(role, dtype, (*slower, points // 2 + 1 if is_halved else points))

    def input(self, name: str, *, vector: bool = False, complex: bool = False, modes: bool = False) -> Expr:
        """The next input, or one for each axis. With `modes` it holds what `fft.rfftn(f, norm="forward")` gives."""
        with self._lock:
            value = self._operator.input(name, vector, complex, modes)
            self._inputs += [self._form(repr(name), complex or modes, modes and not complex)] * math.prod(value.shape)
            return Expr(self, value)

    def symbol(self, name: str, *, complex: bool = False, whole: bool = False) -> Expr:
        """The next input, as the symbol of a multiplier. It has the modes of `rfftn` or, if `whole`, of `fftn`."""
        with self._lock:
            value = self._operator.symbol(name, complex, whole)
            self._inputs.append(self._form(repr(name), complex, not whole))
            return Expr(self, value)

    def kernel(self, name: str, *, complex: bool = False) -> Expr:
        """An array as the kernel of a convolution. `set_kernel` gives its values."""
        with self._lock:
            self._kernels[name] = complex
            return Expr(self, self._operator.kernel(name, complex))

    def set_outputs(self, *values: Value, modes: bool = False) -> None:
        """Compiles the operator. Each component of each value is an output, at the points or as modes."""
        with self._lock:
            compiled = [self._compile(value) for value in values]
            self._operator.set_outputs([(value, modes) for value in compiled])
            self._outputs = [
                self._form("an output", value.is_complex or modes, modes and not value.is_complex)
                for value in compiled
                for _ in range(math.prod(value.shape))
            ]

    def set_kernel(self, name: str, values: DeviceArray, centre: Sequence[int] = ()) -> None:
        """Copies a kernel's values. `centre` is the array's index of zero separation, by default the middle."""
        with self._lock:
            form = self._form(repr(name), self._kernels.get(name, False), False)
            if is_on_device(values) and values.ndim == len(form.shape):
                form = form._replace(shape=values.shape)
            self._operator.set_kernel(name, self._view(values, form), centre[::-1])

    def _view(self, array: DeviceArray, form: _Form) -> _core.View:
        if not is_on_device(array):
            raise TypeError(f"{form.role} must be a PyOpenCL array, not {type(array).__name__}")
        if array.dtype != form.dtype:
            raise TypeError(f"{form.role} must have the type {form.dtype}, not {array.dtype}")
        axes, size = len(form.shape), form.dtype.itemsize
        if array.shape[-axes:] != form.shape or array.ndim > axes + 1:
            raise _core.InputError(f"{form.role} must have the shape {form.shape}, not {array.shape}")
        if any(place < 0 or place % size for place in (array.offset, *array.strides)):
            raise _core.InputError(f"the offset and strides of {form.role} must be multiples of {size}, from 0 up")
        strides = [stride // size for stride in array.strides]
        members, member_stride = (array.shape[0], strides[0]) if array.ndim > axes else (1, 0)
        wait_for(self._backend, array)
        place = (strides[-axes:][::-1], array.offset // size, members, member_stride)
        return _core.View(buffer_of(array), form.shape[::-1], *place)

    def __call__(self, *inputs: DeviceArray, out: DeviceArray | Sequence[DeviceArray] | None = None) -> Any:
        """Queues the work, and returns the output, or a tuple of several. Without `out` they are new arrays."""
        with self._lock:
            if not self._outputs:
                raise _core.InputError("the operator has no outputs yet; call set_outputs")
            views = self._views(inputs, self._inputs, "inputs")
            if out is None:
                batch = max((array.shape[: -len(self.grid.shape)] for array in inputs), default=())
                new = sys.modules["pyopencl.array"].Array
                out = [new(self._queue, batch + form.shape, form.dtype) for form in self._outputs]
            outputs = tuple(out) if isinstance(out, list | tuple) else (out,)
            done = self._operator.apply(self._backend, views, self._views(outputs, self._outputs, "outputs"))
            mark_written(outputs, done)
        return outputs[0] if len(outputs) == 1 else outputs

    def _views(self, arrays: Sequence[DeviceArray], forms: list[_Form], role: str) -> list[_core.View]:
        if len(arrays) != len(forms):
            raise _core.InputError(f"the operator has {len(forms)} {role}, one for each component, not {len(arrays)}")
        return [self._view(array, form) for array, form in zip(arrays, forms, strict=True)]
