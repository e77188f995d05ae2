import pyopencl
import pytest


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def queue():
    devices = [device for platform in pyopencl.get_platforms() for device in platform.get_devices()]
    best = max(devices, key=lambda device: bool(device.type & pyopencl.device_type.GPU))
    return pyopencl.CommandQueue(pyopencl.Context([best]))
