"""Backends and communicators for the C++ side, and PyOpenCL's arrays."""

import importlib
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from . import _core

DeviceArray = Any  # pyopencl.array.Array, which is optional
MpiCommunicator = Any  # mpi4py.MPI.Intracomm, likewise


def devices() -> list[str]:
    """Describes each OpenCL device, as `nablacl devices` does."""
    return _core.devices()


@cache
def open_device(name: str, precision: _core.Precision, rank_on_node: int = 0) -> _core.Backend:
    return _core.Backend.open(name, precision, rank_on_node)


def _is_instance(value: object, module: str, name: str) -> bool:
    """Without importing that module, which is optional."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


@lru_cache(maxsize=8)
def backend_of(queue: Any) -> _core.Backend:
    if not _is_instance(queue, "pyopencl", "CommandQueue"):
        raise TypeError(f"a pyopencl.CommandQueue is needed, not {queue!r}")
    return _core.Backend.on_queue(queue.int_ptr)


def ranks_of(communicator: MpiCommunicator | None) -> _core.Communicator:
    if communicator is None:
        return _core.Communicator()
    if not _is_instance(communicator, "mpi4py.MPI", "Intracomm") or not communicator:
        raise TypeError(f"an mpi4py communicator is needed, not {communicator!r}")
    mpi = sys.modules["mpi4py.MPI"]
    if not mpi.Is_initialized() or mpi.Is_finalized():
        raise _core.InputError("MPI is not running")
    try:
        bridge = importlib.import_module("nablacl._mpi")
    except ModuleNotFoundError:
        raise _core.InputError("nablacl was built without MPI; install libopenmpi-dev, and build it again") from None
    ranks: _core.Communicator = bridge.communicator(communicator.py2f())
    return ranks


def is_on_device(array: object) -> bool:
    return _is_instance(array, "pyopencl.array", "Array")


def pattern_of(queue: Any, shape: tuple[int, ...], dtype: Any) -> DeviceArray:
    """An array without its memory, for `empty_like`, which is far quicker than making an array anew."""
    opencl = sys.modules["pyopencl"]
    return opencl.array.Array(queue, shape, dtype, data=opencl.Buffer(queue.context, opencl.mem_flags.READ_WRITE, 1))


def buffer_of(array: DeviceArray) -> int:
    if not isinstance(array.base_data, sys.modules["pyopencl"].MemoryObjectHolder):
        raise TypeError("the array must lie in an OpenCL buffer; it is empty, or in shared virtual memory")
    handle: int = array.base_data.int_ptr
    return handle


def wait_for(backend: _core.Backend, array: DeviceArray) -> None:
    """Holds the backend's queue back until the array has been written, on whichever queue."""
    if array.events:
        backend.follow([event.int_ptr for event in array.events])


def mark_written(arrays: Iterable[DeviceArray], handle: int) -> None:
    """Takes over an event, and makes PyOpenCL wait for it before it uses the arrays."""
    event = sys.modules["pyopencl"].Event.from_int_ptr(handle, False)
    for array in arrays:
        array.events[:] = [event]  # the work has waited for the earlier ones
