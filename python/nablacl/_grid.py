"""The box and its points."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._settings import settings_of

Numbers = float | str | Sequence[float | str]


class Grid:
    """A box of one to three dimensions. The arguments are the keys of a run file's `grid`.

    Lists are in x, y, z order, and one value serves all axes. Arrays are indexed the other way round: [z, y, x].

        Grid([256, 64], length=[4, 1], basis=["fourier", "chebyshev"])
    """

    def __init__(
        self,
        points: int | Sequence[int],
        length: Numbers,
        origin: Numbers = 0,
        basis: str | Sequence[str] = "fourier",
        *,
        dealias: Numbers | None = None,
        truncation: str | None = None,
    ) -> None:
        keys = {
            "points": points,
            "length": length,
            "origin": origin,
            "basis": basis,
            "dealias": dealias,
            "truncation": truncation,
        }
        self._keys = deepcopy(keys)
        self._own_settings = settings_of({"grid": self._keys}, "Grid", [])

    @property
    def shape(self) -> tuple[int, ...]:
        """That of an array of values at the points: the points, reversed."""
        return tuple(reversed(self._own_settings.points))

    @cached_property
    def axes(self) -> tuple[NDArray[np.float64], ...]:
        """The coordinates along x, y and z, each as a flat array, for plots."""
        return tuple(self._own_settings.coordinates(axis) for axis in range(len(self.shape)))

    @property
    def coordinates(self) -> tuple[NDArray[np.float64], ...]:
        """The same, shaped so that they broadcast against the fields: `x, y = grid.coordinates`."""
        return tuple(reversed(np.meshgrid(*reversed(self.axes), indexing="ij", sparse=True)))

    def __repr__(self) -> str:
        return f"Grid({', '.join(f'{key}={value!r}' for key, value in self._keys.items() if value is not None)})"


def settings_on(grid: Grid, precision: DTypeLike, **keys: Any) -> _core.Settings:
    if not isinstance(grid, Grid):
        raise TypeError(f"a nablacl.Grid is needed, not {grid!r}")
    name = precision if isinstance(precision, str) else np.dtype(precision).name
    return settings_of({"grid": grid._keys, "precision": name, **keys}, "arguments", [])
