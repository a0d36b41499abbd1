"""Laying an array out as the library's sorts take it: contiguous rows of native numbers."""

import functools
import operator
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.exceptions import AxisError

from ._arrays import TYPE_NUMBERS, Array


class KeyType(NamedTuple):
    number: int
    is_swapped: bool
    is_time: bool


@functools.cache
def key_type_of(dtype: np.dtype[Any]) -> KeyType:
    is_time = dtype.kind in "mM"
    name = "int64" if is_time else "uint8" if dtype.kind == "b" else dtype.name
    if name not in TYPE_NUMBERS:
        raise TypeError(
            f"shoal can't sort dtype {dtype}: it sorts integers and floats of up to 64 bits,"
            " bool, datetime64 and timedelta64"
        )
    return KeyType(TYPE_NUMBERS[name], not dtype.isnative, is_time)


def axis_last(array: Array, axis: SupportsIndex) -> Array:
    """A plain view with `axis` and the last one swapped, so a second call undoes it."""
    if type(array) is not np.ndarray:
        array = np.asarray(array)
    index = operator.index(axis)
    if not -array.ndim <= index < array.ndim:
        raise AxisError(index, array.ndim)
    return array if index in (-1, array.ndim - 1) else array.swapaxes(index, -1)


def native_rows(lanes: Array, key_type: KeyType) -> Array:
    """The lanes themselves if the library can take them, else a copy that it can."""
    if key_type.is_swapped:
        # Swapping bytes, unlike a cast, is sure to leave a signalling NaN alone.
        return lanes.copy("C").byteswap(inplace=True).view(lanes.dtype.newbyteorder())
    return lanes if lanes.flags.c_contiguous else lanes.copy("C")


def readable_keys(lanes: Array, key_type: KeyType, descending: bool, nan_first: bool) -> Array:
    """Rows whose order, as numbers, is that of the lanes."""
    rows = native_rows(lanes, key_type)
    if not key_type.is_time:
        return rows
    # NaT is the least int64: first when rising and last when falling, unless it wraps round.
    ticks = rows.view(np.int64)
    return ticks if bool(descending) != bool(nan_first) else ticks - 1
