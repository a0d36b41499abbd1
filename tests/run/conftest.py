"""A test that takes `device` runs on every device present.

With SHOAL_TEST_DRIVER set, only such tests run, and only on the OpenCL devices whose name or driver
has that text. It is then an error if there is none.
"""

import os

import pytest
from launching import DEVICES

DRIVER = os.environ.get("SHOAL_TEST_DRIVER")


def chosen_devices():
    if DRIVER:
        opencl = [each for each in DEVICES if each["backend"] == "opencl"]
        chosen = [each for each in opencl if DRIVER in each["name"] + each["driver"]]
        assert chosen, f"no OpenCL device has the driver {DRIVER}"
        return chosen
    return DEVICES


def pytest_generate_tests(metafunc):
    if "device" in metafunc.fixturenames:
        metafunc.parametrize("device", [each["selector"] for each in chosen_devices()])


def pytest_collection_modifyitems(items):
    if DRIVER:
        items[:] = [item for item in items if "device" in item.fixturenames]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
