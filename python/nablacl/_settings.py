"""Turns Python values into a run file's text, so that C++ reads and checks them as it does any file."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, complex):
        return f"{value.real!r} + {value.imag!r}*i"
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a run's settings are text, numbers, lists and dicts, not {type(value).__name__}")


def to_yaml(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False, indent=1)


def settings_of(keys: Mapping[str, Any], origin: str, overrides: list[str]) -> _core.Settings:
    return _core.Settings.parse(to_yaml(keys), origin, overrides)


def path_text(path: str | os.PathLike[str]) -> str:
    text = os.fspath(path)
    if "\0" in text:
        raise _core.InputError("a path cannot hold a null character")
    return text
