"""One transform of a NumPy or PyOpenCL array, with the arguments of NumPy and SciPy."""

import operator
import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from . import _core
from ._devices import DeviceArray, backend_of, buffer_of, is_on_device, mark_written, open_device, pattern_of, wait_for

Integers = int | Iterable[int] | None
Shape = tuple[int, ...]

# By NumPy's character for a type.
_OPENCL_TYPES = {"?": "uchar", "b": "char", "B": "uchar", "h": "short", "H": "ushort", "i": "int", "I": "uint"}
_OPENCL_TYPES |= {"l": "long", "L": "ulong", "q": "long", "Q": "ulong"}
_OPENCL_TYPES |= {"f": "float", "F": "float", "d": "double", "D": "double"}


class Kind(NamedTuple):
    name: str  # of an FftKind
    inverse: bool
    hermitian: bool = False


class _Plan(NamedTuple):
    compiled: _core.ArrayFft | None  # None if the input is empty
    shape: Shape  # of the result
    dtype: np.dtype[Any]
    backend: _core.Backend
    pattern: DeviceArray  # of the result


def _integers(values: Integers, role: str) -> Shape | None:
    try:
        if values is None:
            return None
        if isinstance(values, int):
            return (values,)
        return tuple(map(operator.index, values)) if isinstance(values, Iterable) else (operator.index(values),)
    except TypeError:
        raise _core.InputError(f"{role} must be a scalar or iterable of integers") from None


def _axes_of(shape: Shape, lengths: Shape | None, axes: Shape | None) -> Shape:
    if axes is None:
        if lengths is not None and len(lengths) > len(shape):
            raise _core.InputError("shape requires more axes than are present")
        return tuple(range(0 if lengths is None else len(shape) - len(lengths), len(shape)))
    if lengths is not None and len(lengths) != len(axes):
        raise _core.InputError("when given, axes and shape arguments have to be of the same length")
    return normalize_axis_tuple(axes, len(shape))


def _signal_shape(shape: Shape, lengths: Shape | None, axes: Shape, is_halved: bool) -> list[int]:
    signal = list(shape)
    if lengths is None and is_halved:
        signal[axes[-1]] = 2 * (shape[axes[-1]] - 1)
    for axis, length in zip(axes, lengths or (), strict=False):
        signal[axis] = shape[axis] if length == -1 else length
    if any(signal[axis] < 1 for axis in axes):
        raise _core.InputError(f"invalid number of data points ({[signal[axis] for axis in axes]}) specified")
    return signal


@lru_cache(maxsize=64)
def _plan(
    place: Any, shape: Shape, strides: Shape, dtype: np.dtype[Any], kind: Kind, lengths: Shape | None, axes: Shape | None,
    norm: Any,
) -> _Plan:  # fmt: skip
    """`place` is a queue, or the name of a device."""
    if dtype.char not in _OPENCL_TYPES or not dtype.isnative:
        raise TypeError(f"cannot transform an array of {dtype}")
    if norm not in (None, "backward", "ortho", "forward"):
        raise _core.InputError(f'Invalid norm value {norm!r}; should be "backward", "ortho" or "forward".')
    is_real, is_complex, is_single = kind.name == "real", dtype.kind == "c", dtype.char in "fF"
    if is_real and not kind.inverse and is_complex:
        raise TypeError("the input must be a real sequence")
    axes = _axes_of(shape, lengths, axes)
    if not axes:
        raise _core.InputError("at least 1 axis must be transformed")
    signal = _signal_shape(shape, lengths, axes, is_real and kind.inverse)

    result = list(signal)
    if is_real and not kind.inverse:
        result[axes[-1]] = signal[axes[-1]] // 2 + 1
    gives_complex = not kind.inverse if is_real else kind.name == "complex" or is_complex
    result_type = np.dtype("fdFD"[2 * gives_complex + (not is_single)])
    precision = _core.Precision.single if is_single else _core.Precision.double
    backend = open_device(place, precision) if isinstance(place, str) else backend_of(place)

    scaling = norm or "backward"
    if kind.hermitian:  # it runs as the opposite direction
        scaling = {"backward": "forward", "forward": "backward"}.get(scaling, scaling)
    form = _core.ArrayForm(shape, strides, _OPENCL_TYPES[dtype.char], dtype.itemsize >> is_complex, is_complex)
    job = _core.FftJob(
        signal, axes, _core.FftKind[kind.name], kind.inverse, _core.Scaling[scaling], precision, kind.hermitian
    )
    compiled = None if 0 in shape else _core.ArrayFft.plan(backend, form, job)
    pattern = None if isinstance(place, str) else pattern_of(place, tuple(result), result_type)
    return _Plan(compiled, tuple(result), result_type, backend, pattern)


def _check_out(out: Any, plan: _Plan) -> None:
    if out.shape != plan.shape or out.dtype != plan.dtype:
        raise _core.InputError(f"out must be {plan.dtype} of shape {plan.shape}, not {out.dtype} of shape {out.shape}")


def _on_device(array: DeviceArray, plan: _Plan, out: DeviceArray | None) -> DeviceArray:
    if out is None:
        out = sys.modules["pyopencl.array"].empty_like(plan.pattern, allocator=array.allocator)
    elif is_on_device(out) and out.flags.c_contiguous:
        _check_out(out, plan)
        wait_for(plan.backend, out)
    else:
        raise TypeError("out must be a C-contiguous PyOpenCL array")
    if plan.compiled is None:
        return out.fill(0) if out.size else out
    wait_for(plan.backend, array)
    mark_written((out,), plan.compiled.run(buffer_of(array), array.offset, buffer_of(out), out.offset))
    return out


def _on_host(array: Any, plan: _Plan, out: Any) -> Any:
    if out is not None:
        if not isinstance(out, np.ndarray):
            raise TypeError("out must be a NumPy array")
        _check_out(out, plan)
    is_usable = out is not None and out.flags.carray and plan.compiled is not None
    result = out if is_usable else np.zeros(plan.shape, plan.dtype)
    if plan.compiled is not None:
        plan.compiled.run_on_host(array, result)
    if out is not None and not is_usable:
        out[...] = result
    return result if out is None else out


def transform(array: Any, kind: Kind, lengths: Integers, axes: Integers, norm: Any, out: Any, device: str) -> Any:
    on_device = is_on_device(array)
    if not on_device:
        array = np.asarray(array)
        dtype = np.dtype(np.float32) if array.dtype.char == "e" else array.dtype.newbyteorder("=")
        array = np.require(array, dtype, ["C", "A"])
    lengths, axes = _integers(lengths, "shape"), _integers(axes, "axes")
    if kind.name != "real" and () in (lengths, axes, array.shape) and not lengths and not axes and out is None:
        return array.copy()
    plan = _plan(
        array.queue if on_device else device, array.shape, array.strides, array.dtype, kind, lengths, axes, norm
    )
    return (_on_device if on_device else _on_host)(array, plan, out)
