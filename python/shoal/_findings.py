"""What the checker finds."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Party:
    """A thread that has a part in a finding.

    Its `action` is "read", "write", "atomic", "wait" (at a barrier or warp function), "end" or
    "run". `block` and `thread` are x, y and z.
    """

    action: str
    file: str
    line: int
    block: tuple[int, int, int]
    thread: tuple[int, int, int]


@dataclass(frozen=True)
class Finding:
    """A fault or a note, with all its repeats. `str` gives it as a compiler would print it.

    Attributes:
        kind: "race", "unwritten", "out-of-bounds", "uninitialized", "divergence", "timeout",
            "crash" or "same-value".
        is_fault: False for a note, on code that may well be right.
        block_size: That of the launch which showed it.
        name: The parameter or array, or None if none is involved.
        index: Its element.
        count: How often it happened; for "unwritten", the number of elements.
        parties: At most two threads. The first is at `line`.
        ranges: For "unwritten", the first 1,000 ranges of elements.
    """

    kind: str
    is_fault: bool = field(repr=False)
    kernel: str = field(repr=False)
    file: str
    line: int
    block_size: tuple[int, int, int] = field(repr=False)
    message: str
    hint: str = field(repr=False)
    text: str = field(repr=False)
    name: str | None = field(repr=False)
    index: int = field(repr=False)
    count: int = field(repr=False)
    parties: tuple[Party, ...] = field(repr=False)
    ranges: tuple[range, ...] = field(repr=False)

    def __str__(self) -> str:
        return self.text.rstrip("\n")


def finding_of(row: Any) -> Finding:
    *facts, parties, ranges = row
    facts.append(tuple(Party(*party) for party in parties))
    facts.append(tuple(range(start, start + length) for start, length in ranges))
    return Finding(*facts)
