"""Seeing a caller's object as a NumPy array, and its dtype as a shoal_type."""

from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


Data: TypeAlias = ArrayLike | SupportsDLPack

# The numbers of shoal_type.
TYPE_NUMBERS = {
    "uint8": 1,
    "int8": 2,
    "uint16": 3,
    "int16": 4,
    "uint32": 5,
    "int32": 6,
    "uint64": 7,
    "int64": 8,
    "float16": 9,
    "bfloat16": 10,
    "float32": 11,
    "float64": 12,
}

# DLPack's kDLCPU, and kDLCUDAHost and kDLROCMHost for pinned memory.
_DLPACK_HOST_MEMORY = (1, 3, 11)
_ARRAY_PROTOCOLS = ("__array__", "__array_interface__", "__array_struct__")


def as_array(data: Any) -> Array:
    """An array of the same elements, which shares their memory if it can and keeps a subclass."""
    if type(data) is np.ndarray:
        return data
    if isinstance(data, np.ndarray):
        return _unmasked(data)
    if isinstance(data, bytes):
        return np.frombuffer(data, np.uint8)
    if hasattr(data, "__dlpack__"):
        _require_host_memory(data)
        if not any(hasattr(data, protocol) for protocol in _ARRAY_PROTOCOLS):
            return _from_dlpack(data)
    array = _unmasked(np.asanyarray(data))
    _require_unmasked_rows(data, array.ndim)
    return array


def view_of(data: Any) -> Array | None:
    """An array on the object's own memory, or None if it lends none, as a list doesn't."""
    if isinstance(data, np.ndarray):
        return _unmasked(data)
    if hasattr(data, "__dlpack__"):
        _require_host_memory(data)
        return _from_dlpack(data)
    if hasattr(data, "__array_interface__") and not isinstance(data, np.generic):
        return np.asarray(data)
    try:
        return np.asarray(memoryview(data))
    except TypeError:
        return None


def _unmasked(array: Array) -> Array:
    if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):
        raise TypeError("shoal can't take masked arrays; pass a.compressed() or a.filled(value)")
    return array


def _require_unmasked_rows(data: Any, axes: int) -> None:
    """Joining the rows of a list drops their masks."""
    if axes > 1 and isinstance(data, list | tuple):
        for row in data:
            _require_unmasked_rows(_unmasked(row), axes - 1)


def _require_host_memory(data: Any) -> None:
    if data.__dlpack_device__()[0] not in _DLPACK_HOST_MEMORY:
        name = type(data).__name__
        raise TypeError(f"shoal takes arrays in host memory, and this {name} is on a device")


def _from_dlpack(data: Any) -> Array:
    try:
        return np.from_dlpack(data)
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"shoal can't read this {type(data).__name__}: {error}") from error
