"""The sorts, with NumPy's conventions and the results of its stable ones."""

import operator
from collections.abc import Iterable, Sequence
from typing import Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, Data, as_array, view_of
from ._devices import Device, handle_of
from ._errors import ArgumentError
from ._keys import axis_last, key_type_of, native_rows, readable_keys

Algorithm: TypeAlias = Literal["auto", "bitonic", "radix"]
Indices: TypeAlias = NDArray[np.intp]

_ALGORITHMS = {"auto": 0, "bitonic": 1, "radix": 2}
_DESCENDING = 0x1
_NAN_FIRST = 0x2
_MOST_THREADS = 1024
_INDEX = np.dtype(np.intp)


def _flags(descending: bool, nan_first: bool) -> int:
    return (_DESCENDING if descending else 0) | (_NAN_FIRST if nan_first else 0)


def _options(
    flags: int, threads: SupportsIndex | None, device: Device | str | None, algorithm: str
) -> "_native.SortOptions":
    if threads is None and device is None and algorithm == "auto" and not flags:
        return None
    if algorithm not in _ALGORITHMS:
        raise ArgumentError(f'algorithm must be "auto", "bitonic" or "radix", not {algorithm!r}')
    limit = 0 if threads is None else operator.index(threads)
    if not 0 <= limit <= _MOST_THREADS:
        raise ArgumentError(f"threads must be from 1 to {_MOST_THREADS}, or None, not {limit}")
    handle = None if device is None else handle_of(device)
    return flags, limit, _ALGORITHMS[algorithm], handle


def _writable_view(a: Data) -> Array:
    array = view_of(a)
    if array is None:
        raise TypeError(f"shoal can't sort a {type(a).__name__} in place, only an array")
    if not array.flags.writeable:
        raise ArgumentError("a read-only array can't be sorted in place")
    return array


def sort(
    a: Data,
    axis: SupportsIndex | None = -1,
    *,
    descending: bool = False,
    nan_first: bool = False,
    in_place: bool = False,
    threads: SupportsIndex | None = None,
    device: Device | str | None = None,
    algorithm: Algorithm = "auto",
) -> Array:
    """Return `a` sorted along `axis`: the bits of `numpy.sort(a, axis, kind="stable")`.

    Args:
        a: Integers, floats, bool, datetime64 or timedelta64, as an array, a list, or an object
            with the buffer protocol or DLPack. Anything else raises TypeError.
        axis: The axis to sort along. None sorts the flattened array.
        descending: Largest first. Equal keys still keep their order.
        nan_first: Put NaN and NaT before all other keys. Otherwise they come last, in either
            direction.
        in_place: Sort the memory of `a`, and return an array on it, instead of a copy.
        threads: At most this many. None means every core that the process may use.
        device: A selector such as "gpu" or "auto", or one of `devices()`. None is the CPU.
        algorithm: "auto", "bitonic" or "radix". Like the last two, it changes only the speed.
    """
    options = _options(_flags(descending, nan_first), threads, device, algorithm)
    array = _writable_view(a) if in_place else as_array(a)
    key_type = key_type_of(array.dtype)
    # For a few keys, the general steps below would take longer than the sort.
    if array.ndim == 1 and axis == -1 and not in_place and not key_type.is_swapped:
        array = array.copy()
        _native.sort(array, key_type.number, len(array), key_type.is_time, options)
        return array

    if axis is None:
        if in_place and array.ndim != 1:
            raise ArgumentError("axis=None can't sort in place; pass a.reshape(-1)")
        array, axis = (array if in_place else array.flatten()), -1
    elif not in_place:
        array = array.copy("K")

    lanes = axis_last(array, axis)
    rows = native_rows(lanes, key_type)
    _native.sort(rows, key_type.number, rows.shape[-1], key_type.is_time, options)
    if key_type.is_swapped:
        lanes[...] = rows.byteswap(inplace=True).view(lanes.dtype)
    elif rows is not lanes:
        lanes[...] = rows
    return array


def argsort(
    a: Data,
    axis: SupportsIndex | None = -1,
    *,
    descending: bool = False,
    nan_first: bool = False,
    threads: SupportsIndex | None = None,
    device: Device | str | None = None,
    algorithm: Algorithm = "auto",
) -> Indices:
    """Return the indices that sort `a`, as `numpy.argsort(a, axis, kind="stable")` does.

    The arguments are those of `sort`.
    """
    options = _options(_flags(descending, nan_first), threads, device, algorithm)
    return _argsort(a, None, axis, descending, nan_first, options)


def argsort_first(
    a: Data,
    k: SupportsIndex,
    axis: SupportsIndex | None = -1,
    *,
    descending: bool = False,
    nan_first: bool = False,
    threads: SupportsIndex | None = None,
    device: Device | str | None = None,
    algorithm: Algorithm = "auto",
) -> Indices:
    """Return the first `k` entries of `argsort` along `axis`, without sorting the rest.

    They are the indices of the smallest keys, or of the largest if `descending`. A `k` beyond the
    axis gives all of it, as a slice would. The other arguments are those of `sort`.
    """
    count = operator.index(k)
    if count < 0:
        raise ArgumentError(f"k can't be negative, and is {count}")
    options = _options(_flags(descending, nan_first), threads, device, algorithm)
    return _argsort(a, count, axis, descending, nan_first, options)


def _argsort(
    a: Data,
    k: int | None,
    axis: SupportsIndex | None,
    descending: bool,
    nan_first: bool,
    options: "_native.SortOptions",
) -> Indices:
    array = as_array(a)
    key_type = key_type_of(array.dtype)
    if axis is None:
        array, axis = np.ravel(array), -1
    elif array.ndim == 0:
        array = array.reshape(1)

    rows = readable_keys(axis_last(array, axis), key_type, descending, nan_first)
    shape = rows.shape
    length = shape[-1]
    if k is not None and k < length:
        shape = (*shape[:-1], k)
    indices = np.empty(shape, _INDEX)
    _native.argsort(rows, key_type.number, length, shape[-1], indices, options)
    return axis_last(indices, axis)


def lexsort(
    keys: Sequence[Data] | Data,
    axis: SupportsIndex = -1,
    *,
    descending: bool | Sequence[bool] = False,
    nan_first: bool | Sequence[bool] = False,
    threads: SupportsIndex | None = None,
    device: Device | str | None = None,
    algorithm: Algorithm = "auto",
) -> Indices:
    """Return the indices that sort by several keys, as `numpy.lexsort` does: the last key first.

    Args:
        keys: Arrays of one shape and any dtypes that `sort` takes, or an array of them.
        descending: One value for all the keys, or one for each.
        nan_first: Likewise.

    The other arguments are those of `sort`.
    """
    options = _options(0, threads, device, algorithm)
    arrays = _key_arrays(keys)
    directions = _for_each_key("descending", descending, len(arrays))
    nan_places = _for_each_key("nan_first", nan_first, len(arrays))
    shape = arrays[0].shape

    columns = []
    for array, is_descending, is_nan_first in zip(arrays, directions, nan_places, strict=True):
        if array.shape != shape:
            raise ArgumentError(f"the keys need one shape, but have {shape} and {array.shape}")
        key_type = key_type_of(array.dtype)
        lanes = axis_last(array if shape else array.reshape(1), axis)
        rows = readable_keys(lanes, key_type, is_descending, is_nan_first)
        columns.append((rows, key_type.number, _flags(is_descending, is_nan_first)))
    indices = np.empty(rows.shape, _INDEX)
    _native.argsort_columns(columns[::-1], rows.shape[-1], indices, options)
    return axis_last(indices, axis) if shape else indices.reshape(())


def _for_each_key(name: str, given: bool | Sequence[bool], count: int) -> list[bool]:
    values = list(given) if isinstance(given, Iterable) else [given] * count
    if len(values) != count:
        raise ArgumentError(f"{name} has {len(values)} values for {count} keys")
    return values


def _key_arrays(keys: Sequence[Data] | Data) -> list[Array]:
    # Stacking separate keys would round them to one dtype.
    if isinstance(keys, Sequence) and not isinstance(keys, memoryview):
        arrays = [as_array(key) for key in keys]
    else:
        stacked = np.asarray(as_array(keys))
        arrays = [stacked[i, ...] for i in range(len(stacked))] if stacked.ndim else []
    if not arrays:
        raise TypeError("lexsort needs a sequence of one or more keys")
    return arrays
