"""The library's failures, as exceptions that carry its message."""

from typing import NoReturn


class Error(Exception):
    """The base of the library's failures, except that lack of memory is a MemoryError."""


class ArgumentError(Error, ValueError):
    """An argument is wrong. Nothing was changed."""


class UnsupportedError(Error):
    """The request is valid, but beyond this device. Nothing was changed."""


class UnavailableError(Error):
    """There is no such device, or its driver or compiler is not installed."""


class CompileError(Error):
    """A kernel's source is wrong or can't be read. The message has its file and line."""


class DeviceError(Error):
    """A device, its driver or the system failed."""


_BY_STATUS: dict[int, type[Exception]] = {
    1: ArgumentError,
    2: MemoryError,
    3: UnsupportedError,
    4: UnavailableError,
    5: CompileError,
    6: DeviceError,
}


def raise_failure(status: int, message: str) -> NoReturn:
    """For the extension module, with a shoal_status."""
    raise _BY_STATUS.get(status, Error)(message)
