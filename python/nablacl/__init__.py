"""Spectral simulations and FFTs on any GPU or CPU.

`run` runs a file or a dict. `Grid`, `Problem` and `Simulation` state and step equations from Python, as text or with
the functions of `nablacl.ops`. `nablacl.fft` has NumPy's and SciPy's transforms, and `SpectralOperator` applies an
expression to PyOpenCL arrays.
"""

from importlib.metadata import version

from . import fft, ops
from ._core import BlowUpError, Error, InputError, OutOfMemoryError
from ._devices import devices
from ._expressions import Expr
from ._grid import Grid
from ._operator import SpectralOperator
from ._problem import Problem
from ._run import Result, check, run
from ._simulation import Simulation

__version__ = version("nablacl")
__all__ = [
    "BlowUpError",
    "Error",
    "Expr",
    "Grid",
    "InputError",
    "OutOfMemoryError",
    "Problem",
    "Result",
    "Simulation",
    "SpectralOperator",
    "check",
    "devices",
    "fft",
    "ops",
    "run",
]
