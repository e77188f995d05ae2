"""The transforms of NumPy and SciPy, on an OpenCL device.

A PyOpenCL array stays on its device, and the work is queued on its queue. A NumPy array is copied to `device` and back.
Arrays of 32-bit floats keep their precision; all others give doubles. The first call for a shape compiles its kernels.
`overwrite_x` and `workers` are taken so that calls written for SciPy work, and have no effect.

The module is a backend for SciPy too: `with scipy.fft.set_backend(nablacl.fft): ...`
"""

import operator
from collections.abc import Callable
from typing import Any, Literal, TypeVar

import numpy as np

from . import _core
from ._transform import Integers, Kind, transform

Norm = Literal["backward", "ortho", "forward"] | None
_Function = TypeVar("_Function", bound=Callable[..., Any])

_KINDS = {
    "fft": Kind("complex", inverse=False),
    "ifft": Kind("complex", inverse=True),
    "rfft": Kind("real", inverse=False),
    "irfft": Kind("real", inverse=True),
    "hfft": Kind("real", inverse=True, hermitian=True),
    "ihfft": Kind("real", inverse=False, hermitian=True),
}
_BY_NAME: dict[str, Callable[..., Any]] = {}


def _named(function: _Function, name: str) -> _Function:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"As scipy.fft.{name}, for a NumPy or PyOpenCL array. `out` receives the result, if it is given."
    _BY_NAME[name] = function
    return function


def _length(n: int | None) -> int | None:
    if n is not None and operator.index(n) < 1:
        raise _core.InputError(f"invalid number of data points ({n}) specified")
    return n


def _out(out: Any, fifth: Any) -> Any:
    """The fifth argument is NumPy's `out`, or SciPy's `overwrite_x`."""
    return fifth if out is None and getattr(fifth, "ndim", 0) > 0 else out


def _trigonometric(name: str, type: int, norm: Norm, orthogonalize: bool | None) -> Kind:
    if type not in (1, 2, 3, 4):
        raise _core.InputError(f"the type is 1, 2, 3 or 4, not {type!r}")
    if type != 4 and orthogonalize not in (None, norm == "ortho"):
        raise NotImplementedError("orthogonalize goes with norm='ortho', and with no other")
    return Kind(f"{name.removeprefix('i')[:3]}{int(type)}", inverse=name.startswith("i"))


def _fft(name: str) -> Callable[..., Any]:
    kind = _KINDS[name]

    def function(
        x: Any, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
        workers: int | None = None, *, out: Any = None, device: str = "auto",
    ) -> Any:  # fmt: skip
        return transform(x, kind, _length(n), operator.index(axis), norm, _out(out, overwrite_x), device)

    return _named(function, name)


def _fftn(name: str) -> Callable[..., Any]:
    kind, usual_axes = _KINDS[name[:-1]], (-2, -1) if name.endswith("2") else None

    def function(
        x: Any, s: Integers = None, axes: Integers = usual_axes, norm: Norm = None, overwrite_x: bool = False,
        workers: int | None = None, *, out: Any = None, device: str = "auto",
    ) -> Any:  # fmt: skip
        return transform(x, kind, s, axes, norm, _out(out, overwrite_x), device)

    return _named(function, name)


def _dct(name: str) -> Callable[..., Any]:
    def function(
        x: Any, type: int = 2, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
        workers: int | None = None, orthogonalize: bool | None = None, *, out: Any = None, device: str = "auto",
    ) -> Any:  # fmt: skip
        kind = _trigonometric(name, type, norm, orthogonalize)
        return transform(x, kind, _length(n), operator.index(axis), norm, out, device)

    return _named(function, name)


def _dctn(name: str) -> Callable[..., Any]:
    def function(
        x: Any, type: int = 2, s: Integers = None, axes: Integers = None, norm: Norm = None, overwrite_x: bool = False,
        workers: int | None = None, orthogonalize: bool | None = None, *, out: Any = None, device: str = "auto",
    ) -> Any:  # fmt: skip
        return transform(x, _trigonometric(name, type, norm, orthogonalize), s, axes, norm, out, device)

    return _named(function, name)


fft, fft2, fftn = _fft("fft"), _fftn("fft2"), _fftn("fftn")
ifft, ifft2, ifftn = _fft("ifft"), _fftn("ifft2"), _fftn("ifftn")
rfft, rfft2, rfftn = _fft("rfft"), _fftn("rfft2"), _fftn("rfftn")
irfft, irfft2, irfftn = _fft("irfft"), _fftn("irfft2"), _fftn("irfftn")
hfft, hfft2, hfftn = _fft("hfft"), _fftn("hfft2"), _fftn("hfftn")
ihfft, ihfft2, ihfftn = _fft("ihfft"), _fftn("ihfft2"), _fftn("ihfftn")
dct, dctn = _dct("dct"), _dctn("dctn")
idct, idctn = _dct("idct"), _dctn("idctn")
dst, dstn = _dct("dst"), _dctn("dstn")
idst, idstn = _dct("idst"), _dctn("idstn")


fftfreq, rfftfreq, fftshift, ifftshift = np.fft.fftfreq, np.fft.rfftfreq, np.fft.fftshift, np.fft.ifftshift


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` up that has no prime factor above 7, for real and complex transforms alike."""
    return _core.next_fast_size(target)


__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(method: Callable[..., Any], args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """SciPy calls this. It does itself what is declined here: long doubles, plans and a separate `orthogonalize`."""
    function = _BY_NAME.get(method.__name__)
    if function is None or options.get("plan") is not None:
        return NotImplemented
    array = args[0] if args else options["x"]
    if (array.dtype if hasattr(array, "dtype") else np.asarray(array).dtype).char in "gGO":
        return NotImplemented
    try:
        return function(*args, **{key: value for key, value in options.items() if key != "plan"})
    except NotImplementedError:
        return NotImplemented
