"""Whole runs, from a file or a dict."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._devices import MpiCommunicator, ranks_of
from ._progress import is_watched, time_bar
from ._settings import path_text, settings_of, to_yaml

if TYPE_CHECKING:
    import xarray

RunFile = str | os.PathLike[str] | Mapping[str, Any]


class _Series(Mapping[str, "xarray.Dataset"]):
    def __init__(self, folder: Path) -> None:
        self._files = {file.stem: file for file in sorted(folder.glob("*.nc"))}

    def __getitem__(self, name: str) -> xarray.Dataset:
        import xarray

        if name not in self._files:
            raise KeyError(f"the run has no series {name!r}; it has {list(self)}")
        return xarray.open_dataset(self._files[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def __repr__(self) -> str:
        return f"<series {list(self)}>"


class Result:
    """What `run` gives.

    Attributes:
        folder: Where the run's files are.
        finished: False if it ended at its wall-time limit.
        time, steps: How far it has come.
        stopped_members: The members of an ensemble that have blown up, each with the time at which it was stopped.
        diagnostics: The columns of diagnostics.csv, such as "t". Those of an ensemble are indexed [time, member].
        series: The snapshots, spectra, profiles and so on, each by its name as an `xarray.Dataset`.
    """

    def __init__(self, result: _core.RunResult, members: int) -> None:
        self.folder: Path = Path(result.folder).absolute()
        self.finished: bool = result.finished
        self.time: float = result.time
        self.steps: int = result.steps
        self.stopped_members: dict[int, float] = result.stopped_members
        self.series: Mapping[str, xarray.Dataset] = _Series(self.folder)
        # An ensemble in turns has its table only once all have finished.
        columns = _core.diagnostics(str(self.folder)) if (self.folder / "diagnostics.csv").exists() else []
        shape = (-1, members) if members else (-1,)
        self.diagnostics: dict[str, NDArray[np.float64]] = {name: column.reshape(shape) for name, column in columns}

    def __repr__(self) -> str:
        return f"<Result at t = {self.time:g} in {self.folder}>"


def _holds_array(value: object) -> bool:
    if isinstance(value, Mapping | list | tuple):
        return any(map(_holds_array, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, np.ndarray) and value.ndim > 0


def _load(file: RunFile, changes: Mapping[str, Any] | None) -> _core.Settings:
    changes = changes or {}
    for key, value in [*changes.items(), *(file.items() if isinstance(file, Mapping) else ())]:
        if key.split(".")[0] == "fields" and _holds_array(value):
            raise _core.InputError(
                "a run takes an initial array from a file: numpy.save it, and give {'file': path}; or use Problem"
            )
    overrides = [f"{key}={to_yaml(value)}" for key, value in changes.items()]
    if isinstance(file, Mapping):
        return settings_of(file, "dict", overrides)
    return _core.Settings.load(path_text(file), overrides)


def run(
    file: RunFile,
    output: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    *,
    restart: bool = False,
    allow_changes: bool = False,
    communicator: MpiCommunicator | None = None,
    progress: bool | None = None,
) -> Result:
    """Does what `nablacl run` does. Ctrl-C saves a checkpoint, and then raises KeyboardInterrupt.

    Args:
        file: A run file, or a dict with the same keys.
        output: The run's folder. By default it is a new one under runs/.
        set: Overrides, such as `{"time.end": 2}`.
        restart: Continues from the folder's checkpoint.
        allow_changes: Lets a restart change parameters and diagnostics.
        communicator: An mpi4py communicator, all of whose ranks make this call.
        progress: Whether to show the run's remarks and a bar. By default it does so in a terminal and a notebook.
            Otherwise the remarks go to the logger "nablacl", at the level INFO.
    """
    settings = _load(file, set)
    ranks = ranks_of(communicator)
    shown = (is_watched() if progress is None else progress) and ranks.rank == 0
    with time_bar(0, settings.end, shown) as bar:
        log = (lambda line: bar.write(line, sys.stderr)) if shown else logging.getLogger("nablacl").info
        folder = path_text(output or "")
        result = _core.run(settings, folder, restart, allow_changes, ranks, log, lambda time: bar.update(time - bar.n))
        bar.update(result.time - bar.n)
    return Result(result, settings.members)


def check(file: RunFile, set: Mapping[str, Any] | None = None) -> str:
    """Plans a run without starting it, and gives the report of `nablacl check`."""
    return _core.check(_load(file, set))
