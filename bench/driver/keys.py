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

    def same_values(self, left: Keys, right: Keys) -> bool:
        left, right = self.values(left), self.values(right)
        return bool(((left == right) | (np.isnan(left) & np.isnan(right))).all())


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


def sort_by_counting(key_type: KeyType, keys: Keys) -> Keys:
    """For one long row of narrow keys, which NumPy sorts slowly."""
    patterns = np.arange(256**key_type.size, dtype=keys.dtype)
    patterns = patterns[np.argsort(key_type.values(patterns))]
    counts = np.bincount(keys[0], minlength=patterns.size)
    return np.repeat(patterns, counts[patterns]).reshape(1, -1)


class SortedKeys:
    """What a stable sort makes of each row, at the cost of an unstable one: only zeros and NaNs
    are equal without having the same bits, so only they are put back in their input order."""

    def __init__(self, key_type: KeyType, keys: Keys) -> None:
        self._type = key_type
        if key_type.size <= 2 and len(keys) == 1:
            self.bits = sort_by_counting(key_type, keys)
        else:
            self.bits = key_type.bits(np.sort(key_type.values(keys)))
        self.has_nan = bool(np.isnan(key_type.values(self.bits[:, -1])).any())
        if key_type.is_float:
            self.bits[self.bits << 1 == 0] = keys[keys << 1 == 0]
        if self.has_nan:
            self.bits[np.isnan(key_type.values(self.bits))] = keys[np.isnan(key_type.values(keys))]

    def matches(self, result: Keys, exactly: bool) -> bool:
        """Peers promise neither stability nor the bits of zeros and NaNs: they aren't held to
        `exactly`."""
        if np.array_equal(result, self.bits):
            return True
        return not exactly and self._type.same_values(result, self.bits)

    def ties(self) -> Keys:
        """For each sorted key but a row's first, whether it equals the one before."""
        values = self._type.values(self.bits)
        tied: Keys = (values[:, 1:] == values[:, :-1]) | np.isnan(values[:, :-1])
        return tied
