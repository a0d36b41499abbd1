"""The cases of each suite, and the targets that shoal is held to."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .cases import Case, holds, read_columns
from .keys import KEY_TYPES
from .measure import NUMPY_STABLE, PEERS, SEPARATE


@dataclass(frozen=True)
class Target:
    floor: float
    aim: float | None = None
    against: str | None = None  # None: the fastest peer


@dataclass(frozen=True)
class Row:
    case: Case
    targets: tuple[Target, ...]


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    rows: list[Row]
    peers: tuple[str, ...] = PEERS
    repeats: int = 5


def headline_rows(
    types: str,
    *targets: Target,
    n: int = 2**22,
    threads: int = 1,
    distributions: Sequence[str] = ("uniform", "normal"),
) -> list[Row]:
    return [
        Row(Case(KEY_TYPES[name], n, distribution, threads), targets)
        for name in types.split()
        for distribution in distributions
    ]


HEADLINE = (
    Table(
        "wide",
        "32-bit and 64-bit keys, one thread",
        headline_rows("u32 i32 f32", Target(1.3, 2)) + headline_rows("u64 i64 f64", Target(1.6, 3)),
        repeats=7,
    ),
    Table(
        "narrow",
        "8-bit and 16-bit keys, one thread",
        headline_rows("u8 i8", Target(1, 2), Target(8, against=NUMPY_STABLE))
        + headline_rows("u16 i16 f16 bf16", Target(1, 2), Target(5, against=NUMPY_STABLE)),
    ),
    Table(
        "threads",
        "Two threads, against two separate one-thread sorts at once",
        headline_rows("u32 f32 u64 f64", Target(0.85, 1, against=SEPARATE), threads=2),
        peers=(SEPARATE, "ips4o"),
    ),
    Table(
        "large",
        "Far beyond the caches, one thread",
        headline_rows("f32", Target(1.2, 2), n=50_000_000, distributions=["uniform"]),
    ),
)

GRID_TYPES = ("u32", "f32", "u64", "f64")
GRID_SIZES = (16, 100, 10**3, 10**4, 10**5, 2**22)
GRID_OMITS = ("random-bits",)
GRID_TARGETS = (Target(0.8, 1),)
COLUMNS = "columns"  # among distributions, stands for the real data


def grid_cases(
    types: Sequence[str],
    sizes: Sequence[int],
    distributions: Sequence[str],
    threads: int,
    data: Path,
) -> Iterator[Case]:
    key_types = [KEY_TYPES[name] for name in types]
    generated = [name for name in distributions if name != COLUMNS]
    for key_type, distribution, n in itertools.product(key_types, generated, sizes):
        yield Case(key_type, n, distribution, threads)
    for name, column in read_columns(data) if COLUMNS in distributions else ():
        for key_type in key_types:
            if holds(key_type, column):
                yield Case(key_type, column.size, name, threads, column)


def grid_table(cases: Iterable[Case]) -> Table:
    return Table("grid", "Grid", [Row(case, GRID_TARGETS) for case in cases])
