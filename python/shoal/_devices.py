"""Listing devices, and opening them by selector."""

import functools
from dataclasses import dataclass
from typing import Any

from . import _native

# Indexed by shoal_backend and shoal_device_kind, and by the bits of SHOAL_FEATURE_*.
_BACKENDS = {1: "cpu", 2: "opencl", 3: "cuda"}
_KINDS = {1: "cpu", 2: "gpu", 3: "other"}
_FEATURES = ("f64", "atomics-64", "warps", "shared-memory")


@dataclass(frozen=True)
class Device:
    """A device, with the fields of `shoal devices --json`. Sizes are in bytes.

    Pass it, or its selector, as `device`.
    """

    selector: str
    name: str
    driver: str
    backend: str
    kind: str
    cores: int
    memory: int
    max_buffer: int
    max_block_memory: int
    max_block_threads: int
    max_block: tuple[int, int, int]
    max_grid: tuple[int, int, int]
    features: tuple[str, ...]


def devices() -> list[Device]:
    """Return the devices of this machine, the CPU first. The first call loads the drivers."""
    return [_device_of(row) for row in _native.list_devices()]


def _device_of(row: Any) -> Device:
    selector, name, driver, backend, kind, *rest, bits = row
    rest.append(tuple(feature for bit, feature in enumerate(_FEATURES) if bits >> bit & 1))
    return Device(selector, name, driver, _BACKENDS[backend], _KINDS[kind], *rest)


def handle_of(device: Device | str | None) -> "_native.DeviceHandle":
    if device is None:
        return _open("cpu")
    if isinstance(device, Device):
        return _open(device.selector)
    if isinstance(device, str):
        return _open(device)
    raise TypeError(f'device must be a selector such as "gpu" or a shoal.Device, not {device!r}')


# A device stays open, since closing it would drop the sorts' compiled programs.
@functools.cache
def _open(selector: str) -> "_native.DeviceHandle":
    return _native.open_device(selector)
