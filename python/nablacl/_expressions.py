"""Expressions, and the names that they may use."""

from __future__ import annotations

import numbers
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._grid import Grid

#: An expression, its text or a number; a list of those for a vector; or, in an initial value, an array.
Value: TypeAlias = "Expr | str | complex | NDArray[Any] | Sequence[Value]"

# NumPy's names, where the language has others.
_FUNCTION_NAMES = {"absolute": "abs", "conjugate": "conj", "maximum": "max", "minimum": "min", "matmul": "dot"}
_OPERATIONS = {"add", "subtract", "negative", "multiply", "divide", "power", "less", "less_equal", "equal", "not_equal"}


def _scope_of(values: Sequence[Value]) -> Scope | None:
    for value in values:
        scope = value._scope if isinstance(value, Expr) else isinstance(value, list | tuple) and _scope_of(value)
        if scope:
            return scope
    return None


def _build(make: Callable[..., _core.Expr], *values: Value) -> Expr:
    scope = _scope_of(values)
    if scope is None:
        raise TypeError("one of the arguments must be an expression, such as problem.x or a field")
    with scope._lock:
        return Expr(scope, make(*map(scope._compile, values)))


def call(name: str, *arguments: Value) -> Expr:
    """Any function of the equation language, by its name: `call("erfc", x)`."""
    return _build(lambda *compiled: _core.call(name, compiled), *arguments)


def _operator(name: str, reflected: bool = False) -> Callable[[Expr, Value], Expr]:
    make = getattr(_core.Expr, name)
    return (lambda a, b: _build(make, b, a)) if reflected else (lambda a, b: _build(make, a, b))


class Expr:
    """A scalar, vector or tensor expression. Building one computes nothing.

    It takes `+ - * / **`, comparisons, `abs`, `@` for `dot`, NumPy's functions such as `numpy.sin`, and those of
    `nablacl.ops`. Components are `u.x` or `u[0]`, and `A.xy` or `A[0][1]`.
    """

    def __init__(self, scope: Scope, compiled: _core.Expr, field_name: str = "") -> None:
        self._scope, self._compiled, self._field_name = scope, compiled, field_name

    def __repr__(self) -> str:
        kind = ("complex " if self._compiled.is_complex else "") + ("scalar", "vector", "tensor")[len(self.shape)]
        return f"<{kind} field {self._field_name}>" if self._field_name else f"<{kind} expression>"

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", True)
    __pow__, __rpow__ = _operator("power"), _operator("power", True)
    __lt__, __gt__ = _operator("less"), _operator("less", True)
    __le__, __ge__ = _operator("less_equal"), _operator("less_equal", True)
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")  # type: ignore[assignment]

    def __neg__(self) -> Expr:
        return _build(_core.Expr.negative, self)

    def __pos__(self) -> Expr:
        return self

    def __abs__(self) -> Expr:
        return call("abs", self)

    def __matmul__(self, other: Value) -> Expr:
        return call("dot", self, other)

    def __rmatmul__(self, other: Value) -> Expr:
        return call("dot", other, self)

    def __bool__(self) -> bool:
        raise TypeError("an expression is neither true nor false; write (a < x)*(x < b), or use ops.where")

    def __array_ufunc__(self, function: np.ufunc, method: str, *values: Value, **options: Any) -> Any:
        name = function.__name__
        if method != "__call__" or options:
            return NotImplemented
        if name.startswith("greater"):
            name, values = name.replace("greater", "less"), values[::-1]
        if name in _OPERATIONS:
            return _build(getattr(_core.Expr, name), *values)
        return call(_FUNCTION_NAMES.get(name, name.replace("arc", "a")), *values)

    @property
    def shape(self) -> tuple[int, ...]:
        """The extent of each index: () for a scalar, (3,) for a vector, (3, 3) for a tensor."""
        return tuple(self._compiled.shape)

    def __getitem__(self, index: int) -> Expr:
        return _build(lambda value: value.component(index), self)

    def __iter__(self) -> Iterator[Expr]:
        if not self.shape:
            raise TypeError("a scalar has no components")
        return (self[index] for index in range(self.shape[0]))

    def __getattr__(self, name: str) -> Expr:
        if not re.fullmatch("[xyz]{1,2}", name):
            raise AttributeError(f"an expression has no attribute {name!r}")
        row = self["xyz".index(name[0])]
        return row["xyz".index(name[1])] if name[1:] else row


def numbers_in(values: ArrayLike) -> NDArray[Any]:
    if np.ma.is_masked(values):  # type: ignore[no-untyped-call, unused-ignore]
        raise _core.InputError("the array has masked values")
    array = np.asarray(values)
    if array.dtype.kind not in "biufc":
        raise TypeError(f"numbers are needed, not {array.dtype if array.ndim else type(values).__name__}")
    return array


def one_for_each(values: ArrayLike) -> list[complex]:
    array = numbers_in(values)
    if array.ndim > 1 or array.size == 0:
        raise _core.InputError(f"a parameter is one number, or one for each member, not of shape {array.shape}")
    return [complex(value) for value in array.flat]


def _builtin(name: str, meaning: str) -> property:
    return property(lambda scope: scope[name], doc=meaning)


class Scope:
    """The names that expressions on one grid may use."""

    def __init__(self, grid: Grid, compiled: _core.Scope, precision: _core.Precision) -> None:
        self.grid = grid
        self._names = compiled
        self._real = np.dtype(np.float64 if precision == _core.Precision.double else np.float32)
        # The expressions and simulations of a scope share its graph, and calls on a device release the GIL.
        self._lock = threading.RLock()

    x, y, z = (_builtin(name, "A coordinate.") for name in "xyz")
    kx, ky, kz = (_builtin(name, "A wavenumber, for the symbol of a multiplier.") for name in ("kx", "ky", "kz"))
    k = _builtin("k", "The length of the wave vector.")
    t = _builtin("t", "The time.")

    def __getitem__(self, text: str) -> Expr:
        """The expression that a name or any other text stands for: `problem["curl(u)"]`."""
        with self._lock:
            return Expr(self, self._names.parse(text))

    def define(self, name: str, value: Value) -> Expr:
        """Gives an expression a name that texts can use."""
        with self._lock:
            return Expr(self, self._names.define(name, self._compile(value)))

    def parameter(self, name: str, value: ArrayLike) -> Expr:
        """A named number that can change without compiling anything. In an ensemble, each member may have its own."""
        with self._lock:
            return Expr(self, self._names.parameter(name, one_for_each(value)))

    def set_parameter(self, name: str, value: complex) -> None:
        """Changes a parameter, for all members and for each simulation that has not been given its own value."""
        with self._lock:
            self._names.set_parameter(name, value)

    def _compile(self, value: Value) -> _core.Expr:
        """The caller holds the lock."""
        if isinstance(value, Expr):
            return self._names.adopt(value._compiled)
        if isinstance(value, str):
            return self._names.parse(value)
        if isinstance(value, list | tuple):
            return self._names.adopt(_core.vector([self._compile(part) for part in value]))
        array = numbers_in(float(value) if isinstance(value, numbers.Rational) else value)  # type: ignore[arg-type]
        return self._samples(array) if array.ndim else self._names.adopt(_core.Expr(complex(array)))

    def _samples(self, array: NDArray[Any]) -> _core.Expr:
        raise _core.InputError("an array cannot stand in this expression; make it an input, or use a list for a vector")
