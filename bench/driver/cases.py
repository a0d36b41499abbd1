"""What one cell of a table measures."""

import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .keys import Keys, KeyType
from .native import Library

# A timing covers at least this many keys, in arrays that all differ: enough for the clock, and too
# many for the branch predictor to learn.
BATCH_KEYS = 2**17
MISSING = ("", "NA")


@dataclass(frozen=True)
class Case:
    key_type: KeyType
    n: int
    distribution: str
    threads: int = 1
    column: Keys | None = field(default=None, compare=False)  # real data, instead of generated
    operation: str = "sort"

    def __str__(self) -> str:
        return f"{self.operation} of {self.n} {self.key_type.name} keys, {self.distribution}"

    def make_keys(self, library: Library, seed: int) -> Keys:
        if self.column is not None:
            return self.key_type.bits(self.column.astype(self.key_type.dtype)).reshape(1, -1)
        # Each thread of shoal-separate gets the same number of arrays.
        arrays = self.threads * math.ceil(BATCH_KEYS / (self.n * self.threads))
        keys = self.key_type.empty(arrays, self.n)
        library.generate(self.key_type.job(keys), self.distribution, seed)
        return keys


def read_columns(folder: Path) -> Iterator[tuple[str, Keys]]:
    """The numeric columns of the folder's CSV files, as FILE:COLUMN. Missing cells become NaN."""
    for path in sorted(folder.glob("*.csv")):
        with path.open(newline="", encoding="utf-8", errors="replace") as file:
            rows = [row for row in csv.reader(file) if row]
        for name, *cells in zip(*rows, strict=False):
            try:
                numbers = [math.nan if cell in MISSING else float(cell) for cell in cells]
            except ValueError:
                continue
            if numbers:
                yield f"{path.stem}:{name}", np.array(numbers)


def holds(key_type: KeyType, column: Keys) -> bool:
    """Whether anyone would keep the column in this type."""
    if key_type.is_float:
        return key_type.size >= 4
    limits = np.iinfo(key_type.dtype)
    return bool(((column == column.round()) & (column >= limits.min) & (column < limits.max)).all())
