"""What a suite is made of: tables of cases, with the targets that shoal is held to."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .cases import Case
from .contenders import SORTS
from .keys import KEY_TYPES


@dataclass(frozen=True)
class Target:
    floor: float
    aim: float | str | None = None  # a ratio, or the bare pass to match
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
    peers: tuple[str, ...] = SORTS
    repeats: int = 5
    unit: str = "key"


def rows_of(
    types: str,
    *targets: Target,
    sizes: Sequence[int] = (2**22,),
    distributions: Sequence[str] = ("uniform",),
    **work: Any,
) -> list[Row]:
    """A row for each type, distribution and size. `work` holds further fields of the cases."""
    return [
        Row(Case(KEY_TYPES[name], n, shape, **work), targets)
        for name, shape, n in itertools.product(types.split(), distributions, sizes)
    ]
