"""What one cell of a table measures."""

import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from .keys import Keys, KeyType
from .native import Library

# A timing covers at least this many keys, in arrays that all differ: enough for the clock, and too
# many for the branch predictor to learn.
BATCH_KEYS = 2**17
BATCHED_OPERATIONS = ("sort", "argsort")
DEFAULT_THREADS = 0
MISSING = ("", "NA")
WORK = {
    "argsort": "{bits}-bit argsort",
    "records": "records by field",
    "callback": "records by callback",
    "compare": "keys by callback",
    "first": "top {count}",
    "select": "{count} quantiles",
    "search": "search for {count}",
    "merge": "merge of {count} runs",
}


@dataclass(frozen=True)
class Case:
    key_type: KeyType
    n: int
    distribution: str
    threads: int = 1
    column: Keys | None = field(default=None, compare=False)  # real data, instead of generated
    operation: str = "sort"
    rows: int = 0  # of a matrix that is handled in one call
    count: int = 0  # of keys to find, ranks to select or runs to merge
    index_size: int = 8  # for shoal

    @property
    def work(self) -> str:
        words = WORK.get(self.operation, self.operation)
        if self.operation == "select" and self.count == 1:
            words = "median"
        if self.rows:
            words += f" of {self.rows:,} rows"
        return words.format(count=f"{self.count:,}", bits=8 * self.index_size)

    def __str__(self) -> str:
        return f"{self.work}: {self.n} {self.key_type.name} keys, {self.distribution}"

    def resized(self, keys: int) -> "Case":
        """The same work on about that many keys. A matrix keeps the length of its rows."""
        if self.rows:
            return replace(self, rows=math.ceil(keys / self.n))
        count = min(self.count, keys)
        n = keys - keys % count if self.operation == "merge" else keys
        return replace(self, n=n, count=count)

    @property
    def arrays(self) -> int:
        if self.rows or self.operation not in BATCHED_OPERATIONS:
            return self.rows or 1
        shares = self.threads or 1  # each thread of shoal-separate gets as many arrays
        return shares * math.ceil(BATCH_KEYS / (self.n * shares))

    def make_keys(self, library: Library, seed: int) -> Keys:
        if self.column is not None:
            column = self.key_type.bits(self.column.astype(self.key_type.dtype))
            return np.tile(column, (self.arrays, 1))
        keys = self.key_type.empty(self.arrays, self.n)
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
