"""Fields and their equations."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._devices import MpiCommunicator, open_device, ranks_of
from ._expressions import Expr, Scope, Value
from ._grid import Grid, settings_on

#: Text such as "dy(T) + 3*T = 0", or the two sides as a pair.
Condition = str | tuple[Value, Value]


def _bases(basis: str | Sequence[str] | Sequence[Sequence[str]]) -> list[list[_core.Basis]]:
    rows = np.atleast_2d(np.asarray(basis)).tolist()
    try:
        return [[_core.Basis[name] for name in row] for row in rows]
    except KeyError as error:
        raise _core.InputError(f"unknown basis {error}; use one of {', '.join(_core.Basis.__members__)}") from None


class Problem(Scope):
    """Fields, parameters and equations on a grid. It is only a description: a `Simulation` runs it.

    Args:
        grid: The box.
        device, precision, engine, tune: As in a run file. A precision may be a NumPy type too.
        members: Above 0, the problem is an ensemble of so many runs. Arrays then have the member as their first index.
        first_member: The number of the first, if it is part of a larger ensemble.
        communicator: An mpi4py communicator, whose ranks share the grid and make the same calls.

    Attributes:
        slab: This rank's part of the first index of the grid's arrays.
        shape: The shape of that part.
    """

    def __init__(
        self,
        grid: Grid,
        *,
        device: str = "auto",
        precision: DTypeLike = "double",
        engine: str = "auto",
        tune: bool = False,
        members: int = 0,
        first_member: int = 0,
        communicator: MpiCommunicator | None = None,
    ) -> None:
        if min(members, first_member) < 0:
            raise _core.InputError("members and first_member cannot be negative")
        settings = settings_on(grid, precision, engine=engine, tune=tune)
        self._ranks = ranks_of(communicator)
        backend = open_device(device, settings.precision, self._ranks.rank_on_node)
        self._problem = _core.Problem(backend, settings, self._ranks, members, first_member)
        super().__init__(grid, self._problem, settings.precision)
        first, count = self._problem.slab
        self.slab = slice(first, first + count)
        self.shape: tuple[int, ...] = (count, *grid.shape[1:])
        self._members: tuple[int, ...] = (members,) if members else ()

    @property
    def member(self) -> Expr:
        """In an ensemble, each member's number."""
        return self["member"]

    def field(
        self,
        name: str,
        initial: Value,
        *,
        complex: bool | None = None,
        uniform: bool = False,
        basis: str | Sequence[str] | Sequence[Sequence[str]] | None = None,
    ) -> Expr:
        """Adds a scalar, vector or tensor field, as `initial` is. The options are those of a run file.

        An array is indexed [component, z, y, x], with the member before those in an ensemble. By default the field is
        complex if its initial value is.
        """
        bases = [] if basis is None else _bases(basis)
        with self._lock:
            start = self._compile(initial)
            is_complex = start.is_complex if complex is None else complex
            return Expr(self, self._problem.field(name, start, is_complex, bases, uniform), name)

    def evolve(self, field: Expr | str, rate: Value) -> None:
        """States ∂field/∂t = rate."""
        with self._lock:
            self._problem.evolve(self._compile(field), self._compile(rate))

    def walls(
        self,
        lower: str | list[Condition] | None = None,
        upper: str | list[Condition] | None = None,
        flux: str | list[Condition] | None = None,
    ) -> None:
        """Adds conditions at the ends of a Chebyshev axis: `walls(lower=["u = 0", (T, 1)], upper=...)`."""
        with self._lock:
            for wall, conditions in zip(_core.Wall, (lower, upper, flux), strict=True):
                for condition in [conditions] if isinstance(conditions, str) else conditions or []:
                    if isinstance(condition, str):
                        self._problem.condition(wall, condition)
                    elif isinstance(condition, tuple) and len(condition) == 2:
                        self._problem.condition(wall, *map(self._compile, condition))
                    else:
                        raise TypeError("give a list of conditions, each as text or as a pair (left, right)")

    def _samples(self, array: NDArray[Any]) -> _core.Expr:
        axes = len(self.shape)
        outer = array.shape[:-axes]
        fits = array.ndim >= axes and all(n in (1, own) for n, own in zip(array.shape[-axes:], self.shape, strict=True))
        members = self._members if outer else ()
        if not fits or outer[: len(members)] != members:
            each = f", or {self._members + self.shape} with one for each member" if self._members else ""
            raise _core.InputError(f"an array of values has the shape {self.shape}{each}, not {array.shape}")
        if len(outer) > len(members):
            if outer[len(members)] > 8:
                raise _core.InputError(f"a vector has at most 8 components, but the array's shape is {array.shape}")
            return _core.vector([self._samples(part) for part in np.moveaxis(array, len(members), 0)])
        if array.dtype.kind == "c":
            return self._samples(array.real).add(self._samples(array.imag).multiply(_core.Expr(1j)))
        return self._problem.samples(np.ascontiguousarray(np.broadcast_to(array, members + self.shape), np.float64))
