"""A problem's state on the device."""

import math
import operator
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._expressions import Expr, Value, numbers_in, one_for_each
from ._problem import Problem
from ._progress import is_watched, time_bar

_NO_LAST_STEP = 2**63 - 1


class Simulation:
    """Steps a problem, and reads and writes its fields: `simulation["curl(u)"]`, `simulation["u"] = array`.

    The arguments are the keys of a run file's `time`. Give `step`, `cfl` or `tolerance`; without any, time stays at 0.
    The device is first used, and kernels are compiled, when the state is first needed.
    """

    def __init__(
        self,
        problem: Problem,
        *,
        step: float | None = None,
        cfl: float | None = None,
        tolerance: float | None = None,
        stepper: str | None = None,
        velocity: "Value | None" = None,
        coupling: Literal["exact", "explicit"] = "exact",
    ) -> None:
        if coupling not in ("exact", "explicit"):
            raise _core.InputError(f"coupling is 'exact' or 'explicit', not {coupling!r}")
        self.problem = problem
        with problem._lock:
            carrier = None if velocity is None else problem._compile(velocity)
            stepping = _core.Stepping(stepper or "", step, cfl, carrier, tolerance, coupling == "exact")
            steps = any(setting is not None for setting in (step, cfl, tolerance, stepper))
            self._state = _core.Simulation.plan(problem._problem, stepping if steps else None)

    @property
    def time(self) -> float:
        """The simulated time."""
        return self._state.time

    @property
    def steps(self) -> int:
        """How many have been taken."""
        return self._state.steps

    def __repr__(self) -> str:
        return f"<Simulation at t = {self.time:g}, step {self.steps}>"

    def step(self, count: int = 1) -> None:
        """Takes so many steps. With a fixed step it may return before the device has finished them."""
        with self.problem._lock:
            last = self._state.steps + operator.index(count)
            while self._state.steps < last:
                self._state.advance(math.inf, last)

    def advance_to(self, time: float, *, progress: bool | None = None) -> None:
        """Steps until just that time, and raises BlowUpError if a field is then no longer finite.

        After Ctrl-C the state is that of a whole step. By default a terminal or a notebook shows a bar.
        """
        if not math.isfinite(time):
            raise _core.InputError("the time to advance to is not finite")
        time = float(time)
        self._advance(time)
        if self.time == time:
            return
        shown = (is_watched() if progress is None else progress) and self.problem._ranks.rank == 0
        with time_bar(self.time, time, shown) as bar:
            while self.time != time:
                self._advance(time)
                bar.update(self.time - bar.n)

    def _advance(self, time: float) -> None:
        with self.problem._lock:
            self._state.advance(time, _NO_LAST_STEP)

    def set_parameter(self, name: str, value: ArrayLike) -> None:
        """Changes a parameter from the next step on, for this simulation alone. It compiles nothing."""
        with self.problem._lock:
            self._state.set_parameter(name, one_for_each(value))

    def __getitem__(self, value: Value) -> NDArray[Any]:
        """A field, or any expression, at the points: a new array [member, component, z, y, x]."""
        problem = self.problem
        with problem._lock:
            compiled = problem._compile(value)
            parts = (2,) if compiled.is_complex else ()
            array = np.empty((*problem._members, *compiled.shape, *parts, *problem.shape), problem._real)
            self._state.read_into(compiled, array)
        if not parts:
            return array
        pairs = np.ascontiguousarray(np.moveaxis(array, -1 - len(problem.shape), -1))
        return pairs.view(np.result_type(array.dtype, np.complex64))[..., 0]

    def __setitem__(self, key: Expr | str, values: ArrayLike) -> None:
        """Gives a field new values. Like initial ones, they are cut to the kept modes and obey its constraints."""
        problem, array = self.problem, numbers_in(values)
        with problem._lock:
            field, name = problem._compile(key), key._field_name if isinstance(key, Expr) else key
            if not name:
                raise _core.InputError("only a whole field can be given values")
            own = (*field.shape, *problem.shape)
            shape = problem._members + own
            fits = all(given in (1, wanted) for given, wanted in zip(array.shape[::-1], shape[::-1], strict=False))
            if not fits or array.ndim not in (0, len(own), len(shape)):
                raise _core.InputError(f"{name!r} has the shape {shape}, not {array.shape}")
            array = np.broadcast_to(array, shape)
            if field.is_complex:
                array = np.stack([array.real, array.imag], -1 - len(problem.shape))
            elif array.dtype.kind == "c":
                raise _core.InputError(f"complex values for the real field {name!r}")
            self._state.write(name, np.ascontiguousarray(array, problem._real))

    def measure(self, *quantities: Value) -> Any:
        """The value of a reduction such as "mean(u^2)": a float or, in an ensemble, an array by member.

        Several give a tuple, and share their transforms.
        """
        if not quantities:
            raise TypeError("give at least one quantity")
        with self.problem._lock:
            values = self._state.measure([self.problem._compile(quantity) for quantity in quantities])
        each = list(values.reshape(-1, len(quantities)).T) if self.problem._members else values.tolist()
        return each[0] if len(quantities) == 1 else tuple(each)

    def spectrum(
        self, value: Value, other: "Value | None" = None, *, along: Literal["x", "y", "z"] | None = None
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The wavenumbers k and the energy spectrum E(k), over shells or along one axis.

        With `other` it is their cross-spectrum.
        """
        problem = self.problem
        names = list("xyz"[: len(problem.shape)])
        if along is not None and along not in names:
            raise _core.InputError(f"along is one of {names}, not {along!r}")
        axis = None if along is None else names.index(along)
        with problem._lock:
            second = None if other is None else problem._compile(other)
            sums = self._state.spectrum(problem._compile(value), second, axis).reshape(*problem._members, -1)
        return problem.grid._own_settings.shell_width(axis) * np.arange(sums.shape[-1], dtype=np.float64), sums

    @property
    def stopped_members(self) -> dict[int, float]:
        """The members of an ensemble that have blown up, each with the time at which that was found."""
        with self.problem._lock:
            return self._state.stopped_members()
