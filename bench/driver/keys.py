"""Key types, and the right result of a sort. Keys are held as unsigned integers of their bits, in
a matrix with one array to a row."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .native import Job

Keys = NDArray[Any]


@dataclass(frozen=True)
class KeyType:
    name: str
    number: int  # its shoal_type
    dtype: str  # for bf16, which NumPy lacks, that of its bits

    @property
    def size(self) -> int:
        return np.dtype(self.dtype).itemsize

    @property
    def is_float(self) -> bool:
        return "f" in self.name

    def empty(self, arrays: int, n: int) -> Keys:
        return np.empty((arrays, n), f"u{self.size}")

    def job(self, keys: Keys, threads: int = 1, has_nan: bool = False) -> Job:
        return Job(keys.ctypes.data, *keys.shape, self.number, threads, has_nan)

    def values(self, keys: Keys) -> Keys:
        """The numbers that the bits stand for, with halves widened to float32."""
        if self.name == "bf16":
            return (keys.astype(np.uint32) << 16).view(np.float32)
        values = keys.view(self.dtype)
        return values.astype(np.float32) if self.name == "f16" else values

    def bits(self, values: Keys) -> Keys:
        if self.name == "bf16":
            return (values.view(np.uint32) >> 16).astype(np.uint16)
        return values.astype(self.dtype, copy=False).view(f"u{self.size}")


_DTYPES = {
    **{f"{sign}{8 * size}": f"{sign}{size}" for size in (1, 2, 4, 8) for sign in "ui"},
    "f16": "f2",
    "bf16": "u2",
    "f32": "f4",
    "f64": "f8",
}
KEY_TYPES = {
    name: KeyType(name, number, dtype) for number, (name, dtype) in enumerate(_DTYPES.items(), 1)
}


class SortedKeys:
    """What a stable sort makes of each row, at the cost of an unstable one: only zeros and NaNs
    are equal without having the same bits, so only they are put back in their input order."""

    def __init__(self, key_type: KeyType, keys: Keys) -> None:
        self._type = key_type
        values = key_type.values(keys)
        ordered = np.sort(values, kind="stable" if values.itemsize <= 2 else None)
        self.has_nan = key_type.is_float and bool(np.isnan(ordered[:, -1]).any())
        self._bits = key_type.bits(ordered)
        if key_type.is_float:
            self._bits[ordered == 0] = keys[values == 0]
        if self.has_nan:
            self._bits[np.isnan(ordered)] = keys[np.isnan(values)]

    def has_bytes_of(self, result: Keys) -> bool:
        return np.array_equal(result, self._bits)

    def has_values_of(self, result: Keys) -> bool:
        """The check for peers, which promise neither stability nor the bits of zeros and NaNs."""
        if self.has_bytes_of(result):
            return True
        actual, expected = self._type.values(result), self._type.values(self._bits)
        return bool(((actual == expected) | (np.isnan(actual) & np.isnan(expected))).all())
