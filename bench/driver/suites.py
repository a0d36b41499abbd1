"""The cases of each suite, and the targets that shoal is held to."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from .cases import DEFAULT_THREADS, Case, holds
from .contenders import (
    BARE_READ,
    BARE_REWRITE,
    FULL_SORT,
    NUMPY_STABLE,
    ONE_THREAD,
    SEPARATE,
    SORTS,
)
from .keys import KEY_TYPES, Keys
from .tables import Row, Table, Target, rows_of

WIDE = "u32 f32 u64 f64"
two_shapes = partial(rows_of, distributions=("uniform", "normal"))
ARGSORTS = ("vqsort", "numpy", NUMPY_STABLE, "ipp", "pdqsort", "std-sort", "std-stable-sort")
MATRICES = ((65_536, 64), (4096, 1000))
# On few keys both sides run the same code, so the floor has to leave room for noise.
NO_SLOWER_THAN_ONE_THREAD = Target(0.95, 1, against=ONE_THREAD)
THREADED_SIZES = (10**3, 10**4, 3 * 10**4, 10**5, 3 * 10**5, 10**6, 2**22)


def matrices(operation: str) -> list[Row]:
    return [
        row
        for rows, n in MATRICES
        for row in rows_of(WIDE, Target(1, 2), operation=operation, sizes=[n], rows=rows)
    ]


def threaded(types: str, sizes: Sequence[int] = THREADED_SIZES, **work: Any) -> list[Row]:
    return rows_of(types, NO_SLOWER_THAN_ONE_THREAD, sizes=sizes, threads=DEFAULT_THREADS, **work)


HEADLINE = (
    Table(
        "wide",
        "32-bit and 64-bit keys, one thread",
        two_shapes("u32 i32 f32", Target(1.3, 2)) + two_shapes("u64 i64 f64", Target(1.6, 3)),
        repeats=7,
    ),
    Table(
        "narrow",
        "8-bit and 16-bit keys, one thread",
        two_shapes("u8 i8", Target(1, 2), Target(8, against=NUMPY_STABLE))
        + two_shapes("u16 i16 f16 bf16", Target(1, 2), Target(5, against=NUMPY_STABLE)),
    ),
    Table(
        "threads",
        "Two threads, against two separate one-thread sorts at once",
        two_shapes(WIDE, Target(0.85, 1, against=SEPARATE), threads=2),
        peers=(SEPARATE, "ips4o"),
        repeats=12,
    ),
    Table(
        "large",
        "Far beyond the caches, one thread",
        rows_of("f32", Target(1.2, 2), sizes=[50_000_000]),
    ),
)

FAMILY = (
    Table(
        "argsort",
        "Argsort",
        two_shapes(WIDE, Target(5, 12), operation="argsort")
        + rows_of(WIDE, Target(5, 12), operation="argsort", index_size=4),
        peers=ARGSORTS,
    ),
    Table(
        "repeated-argsort",
        "Argsort of keys that repeat",
        rows_of(WIDE, operation="argsort", distributions=["16-of-each"]),
        peers=ARGSORTS,
    ),
    Table(
        "pairs",
        "Keys with 32-bit values",
        two_shapes("u32", Target(1, 1.5), operation="pairs"),
        peers=("vqsort", "vqsort-u64"),
    ),
    Table(
        "records",
        "Records of 24 bytes",
        rows_of("f64", Target(4, 8), operation="records"),
        peers=("std-stable-sort",),
        unit="record",
    ),
    Table(
        "callback",
        "Through a comparison function: bare keys, and records of 24 bytes",
        rows_of("u32", operation="compare") + rows_of("f64", operation="callback"),
        peers=("qsort",),
        repeats=3,
        unit="item",
    ),
    Table(
        "first",
        "The largest keys",
        rows_of("u32 f32", Target(2, BARE_READ), operation="first", count=100)
        + rows_of("u64 f64", Target(1.2, BARE_READ), operation="first", count=100),
        peers=(
            "vqsort-partial",
            "vqsort-select",
            "numpy-partition",
            "numpy-argpartition",
            "ipp",
            "std-partial-sort",
            BARE_READ,
        ),
    ),
    Table(
        "median",
        "The median",
        rows_of(WIDE, Target(1, 1.5), operation="select", count=1),
        peers=("vqsort-select", "numpy-partition", "std-nth-element", FULL_SORT, BARE_READ),
    ),
    Table(
        "quantiles",
        "Many ranks at once",
        [
            row
            for count in (9, 99, 9999)
            for row in rows_of("f32 u64", Target(1), operation="select", count=count)
        ],
        peers=("numpy-partition", "vqsort", FULL_SORT),
    ),
    Table("rows", "The rows of a matrix", matrices("sort")),
    Table("row-argsort", "Argsort of the rows of a matrix", matrices("argsort")),
    Table(
        "presorted",
        "Keys that are in order, or nearly",
        rows_of(WIDE, Target(1, BARE_READ), distributions=["sorted"])
        + rows_of(WIDE, Target(1, BARE_REWRITE), distributions=["reversed"])
        + rows_of(WIDE, Target(2.5, 4), distributions=["nearly-sorted"]),
        peers=(*SORTS, BARE_READ, BARE_REWRITE),
    ),
    Table(
        "search",
        "Search in sorted keys",
        rows_of("u32 f64", operation="search", count=2**18),
        peers=("numpy", "std-lower-bound"),
        unit="wanted key",
    ),
    Table(
        "merge",
        "Merges of sorted runs",
        [row for runs in (2, 64) for row in rows_of("u32 f64", operation="merge", count=runs)],
        peers=(NUMPY_STABLE, "std-merge", "vqsort"),
    ),
    Table(
        "default-threads",
        "Default threading, against one thread",
        threaded("u8 u32 f64")
        + threaded("u32", distributions=["sorted"])
        + threaded("f32", operation="argsort")
        + threaded("f32", (10**5, 10**6, 2**22), operation="first", count=100),
        peers=(ONE_THREAD,),
        repeats=12,  # even, so that each goes first as often
    ),
)
SUITES = {"headline": HEADLINE, "family": FAMILY}

GRID_TYPES = ("u32", "f32", "u64", "f64")
GRID_SIZES = (16, 100, 10**3, 10**4, 10**5, 2**22)
GRID_HELD = (
    *("uniform", "normal", "log-uniform", "zipf", "16-distinct", "16-of-each", "all-equal"),
    *("organ-pipe", "sawtooth", "some-nan", "half-zeros", "outlier"),
)
GRID_DISTRIBUTIONS = (*GRID_HELD, "sorted", "reversed", "nearly-sorted")
GRID_TARGET = Target(0.8, 1)


def grid_cases(
    types: Sequence[str],
    sizes: Sequence[int],
    distributions: Sequence[str],
    columns: Mapping[str, Keys],
    threads: int,
) -> Iterator[Case]:
    key_types = [KEY_TYPES[name] for name in types]
    for key_type, distribution, n in itertools.product(key_types, distributions, sizes):
        yield Case(key_type, n, distribution, threads)
    for (name, column), key_type in itertools.product(columns.items(), key_types):
        if holds(key_type, column):
            yield Case(key_type, column.size, name, threads, column)


def grid_table(cases: Iterable[Case], peers: tuple[str, ...] = SORTS) -> Table:
    def targets(case: Case) -> tuple[Target, ...]:
        if peers == (ONE_THREAD,):  # on every input
            return (NO_SLOWER_THAN_ONE_THREAD,)
        is_held = case.column is not None or case.distribution in GRID_HELD
        return (GRID_TARGET,) if is_held else ()

    return Table("grid", "Grid", [Row(case, targets(case)) for case in cases], peers)
