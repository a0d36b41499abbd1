"""Descriptions of a kernel's parameters and a program's variables."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._arrays import TYPE_NUMBERS

# SHOAL_PARAMETER_*
_POINTER, _CONST, _BOOL = 0x1, 0x2, 0x4
# NumPy itself has no bfloat16.
_DTYPES = {number: np.dtype(name) for name, number in TYPE_NUMBERS.items() if name != "bfloat16"}


@dataclass(frozen=True)
class Parameter:
    """A kernel's parameter, a member of a struct, or a program's variable.

    Attributes:
        spelling: Its type as written, such as "const float *".
        dtype: Its own type or the one it points to, or None if that is no number.
        is_const: Whether kernels can't write what it points to, or the variable.
        count: The elements of an array, else 1.
        members: Those of a struct.
    """

    name: str
    spelling: str
    dtype: np.dtype[Any] | None
    is_pointer: bool
    is_const: bool
    count: int
    members: tuple["Parameter", ...]


def parameters_of(rows: list["_native.ParameterRow"]) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(
            name,
            spelling,
            np.dtype(bool) if flags & _BOOL else _DTYPES.get(number),
            bool(flags & _POINTER),
            bool(flags & _CONST),
            count,
            parameters_of(members),
        )
        for name, spelling, number, flags, count, members in rows
    )
