"""Turning Python's values into a launch's arguments, and copying arrays there and back."""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, view_of
from ._errors import ArgumentError
from ._parameters import Parameter


@dataclass
class _Copy:
    """An array and its buffer. `is_own` if the array was made here, from a list."""

    name: str
    array: Array
    buffer: "_native.BufferHandle"
    is_written: bool
    is_own: bool


class Arguments:
    """One launch's arguments, in `values`."""

    def __init__(
        self, device: "_native.DeviceHandle", parameters: Sequence[Parameter], given: Sequence[Any]
    ) -> None:
        self._device = device
        self._copies: list[_Copy] = []
        self.values = [self._convert(*pair) for pair in zip(parameters, given, strict=True)]

    def read_back(self) -> None:
        """Copies what the kernel may have written into the caller's arrays."""
        refused = []
        for copy in self._copies:
            if not copy.is_written:
                continue
            array = copy.array
            is_open = array.flags.writeable and not copy.is_own
            if is_open and array.flags.c_contiguous and array.dtype.isnative:
                _native.read_buffer(self._device, copy.buffer, array)
                continue
            result = np.empty(array.shape, array.dtype.newbyteorder("="))
            _native.read_buffer(self._device, copy.buffer, result)
            if is_open:
                array[...] = result
            elif result.tobytes() != laid_out(array).tobytes():
                refused.append(copy.name)
        if refused:
            raise ArgumentError(f"the kernel wrote to {refused[0]}, so pass a writable array")

    def _convert(self, parameter: Parameter, value: Any) -> "_native.Argument":
        if parameter.is_pointer and parameter.count == 1:
            return None if value is None else self._buffer_for(parameter, value)
        if parameter.count == 1 and not parameter.members:
            return _number_for(parameter, value)
        if isinstance(value, bytes | np.void):
            return value if isinstance(value, bytes) else value.tobytes()
        parts = _parts_of(parameter)
        if isinstance(value, Mapping) and parameter.count == 1:
            names = [member.name for member in parameter.members]
            if set(value) != set(names):
                raise TypeError(f"{parameter.name} has the members {names}, not {list(value)}")
            value = [value[name] for name in names]
        if not isinstance(value, Sequence | np.ndarray) or len(value) != len(parts):
            raise TypeError(f"{_spell(parameter)} takes {len(parts)} values, not {value!r}")
        return [self._convert(*pair) for pair in zip(parts, value, strict=True)]

    def _buffer_for(self, parameter: Parameter, value: Any) -> "_native.BufferHandle":
        view = view_of(value) if not isinstance(value, np.generic) else None
        array = typed_array(parameter, value if view is None else view)
        is_written = not parameter.is_const
        for other in self._copies:
            if array.__array_interface__ == other.array.__array_interface__:
                other.is_written |= is_written
                return other.buffer
        for other in self._copies:
            if (is_written or other.is_written) and np.shares_memory(array, other.array):
                raise ArgumentError(
                    f"{other.name} and {parameter.name} overlap in part, and one is written;"
                    " pass the same array for both, or a copy"
                )
        buffer = _native.create_buffer(self._device, laid_out(array))
        self._copies.append(_Copy(parameter.name, array, buffer, is_written, view is None))
        return buffer


def laid_out(array: Array) -> Array:
    """As a kernel sees it: in C's order, with the host's bytes."""
    return np.ascontiguousarray(array, array.dtype.newbyteorder("="))


def typed_array(parameter: Parameter, value: Any) -> Array:
    """An array must have the parameter's type already. A list is given it."""
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject or (
            parameter.dtype is not None and value.dtype.newbyteorder("=") != parameter.dtype
        ):
            wanted = "numbers" if parameter.dtype is None else parameter.dtype
            raise TypeError(f"{_spell(parameter)} takes an array of {wanted}, not {value.dtype}")
        return np.asarray(value)
    if not isinstance(value, list | tuple | range) or parameter.dtype is None:
        raise TypeError(f"{_spell(parameter)} takes an array, not a {type(value).__name__}")
    problem = f"{_spell(parameter)} can't hold the values of this list"
    try:
        array = np.array(value, parameter.dtype)
    except OverflowError as error:
        raise ArgumentError(problem) from error
    if array.dtype.kind != "f" and not np.array_equal(array, np.array(value, object)):
        raise ArgumentError(problem)
    return array


def _parts_of(parameter: Parameter) -> list[Parameter]:
    if parameter.count > 1:
        return [replace(parameter, count=1)] * parameter.count
    return [replace(each, name=f"{parameter.name}.{each.name}") for each in parameter.members]


def _number_for(parameter: Parameter, value: Any) -> int | float:
    is_float = parameter.dtype is not None and parameter.dtype.kind == "f"
    if is_float and isinstance(value, numbers.Real):
        return float(value)
    if not isinstance(value, numbers.Integral | np.bool_):
        wanted = "a number" if is_float else "an integer"
        raise TypeError(f"{_spell(parameter)} takes {wanted}, not a {type(value).__name__}")
    if not -(2**63) <= int(value) < 2**64:
        raise ArgumentError(f"{_spell(parameter)} can't hold {value}")
    return int(value)


def _spell(parameter: Parameter) -> str:
    return f"{parameter.name} ({parameter.spelling})"
