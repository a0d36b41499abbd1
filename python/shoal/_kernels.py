"""Launching and checking a kernel on NumPy arrays."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex, TypeAlias

from . import _native
from ._arguments import Arguments
from ._errors import ArgumentError
from ._findings import Finding, finding_of
from ._parameters import Parameter

Extent: TypeAlias = SupportsIndex | Sequence[SupportsIndex]


class Kernel:
    """One kernel of a `Program`, with its `name` and `parameters`. Threads may share it."""

    def __init__(
        self,
        device: "_native.DeviceHandle",
        program: "_native.ProgramHandle",
        name: str,
        parameters: tuple[Parameter, ...],
    ) -> None:
        self._device = device
        self._program = program
        self.name = name
        self.parameters = parameters

    def __repr__(self) -> str:
        return f"<shoal.Kernel {self._signature()}>"

    def launch(
        self,
        /,
        *arguments: Any,
        grid: Extent | None = None,
        items: SupportsIndex | None = None,
        block: Extent | None = None,
        shared: SupportsIndex = 0,
    ) -> None:
        """Run the kernel, wait for it, and leave what it wrote in the arrays.

        A stray access crashes the interpreter, as in any C code, so `check` a kernel first.

        Args:
            arguments: One for each parameter. A pointer takes an array of its type, a list if the
                kernel only reads it, or None. A struct takes a dict or tuple of its members.
            grid: Blocks, as x or (x, y, z). Give this or `items`.
            items: Launch enough blocks to give this many threads.
            block: Threads in a block, as x or (x, y, z). A launch by `items` may leave it open.
            shared: Bytes for `extern __shared__`.
        """
        size = _launch_size(grid, items, block, shared)
        bound = self._bind(arguments)
        _native.launch(self._request(size, bound))
        bound.read_back()

    def check(
        self,
        /,
        *arguments: Any,
        grid: Extent | None = None,
        items: SupportsIndex | None = None,
        block: Extent | None = None,
        shared: SupportsIndex = 0,
        outputs: str | Iterable[str] = (),
        time_limit: float | None = None,
        notes: bool = False,
    ) -> list[Finding]:
        """Do as `launch` does with every access observed, and return the faults found.

        The program must be the CPU's. The kernel runs in a child process, so it can do no harm.
        With `block` left open, several sizes are checked.

        Args:
            outputs: The parameters that the kernel must write completely, and not read before.
            time_limit: Seconds of processor time for each block size.
            notes: Also return findings that are no faults.

        The other arguments are those of `launch`.
        """
        size = _launch_size(grid, items, block, shared)
        names = [name.encode() for name in ([outputs] if isinstance(outputs, str) else outputs)]
        bound = self._bind(arguments)
        rows = _native.check(self._request(size, bound), names, time_limit or 0)
        bound.read_back()
        return [finding for finding in map(finding_of, rows) if notes or finding.is_fault]

    def _request(self, size: "_native.LaunchSize", bound: Arguments) -> "_native.Launch":
        return self._device, self._program, self.name, size, bound.values

    def _signature(self) -> str:
        spelled = (f"{each.spelling} {each.name}".replace("* ", "*") for each in self.parameters)
        return f"{self.name}({', '.join(spelled)})"

    def _bind(self, arguments: Sequence[Any]) -> Arguments:
        wanted = len(self.parameters)
        if len(arguments) != wanted:
            raise TypeError(f"{self._signature()} takes {wanted} arguments, not {len(arguments)}")
        return Arguments(self._device, self.parameters, arguments)


def _launch_size(
    grid: Extent | None, items: SupportsIndex | None, block: Extent | None, shared: SupportsIndex
) -> "_native.LaunchSize":
    if (grid is None) == (items is None):
        raise TypeError("give either grid or items")
    blocks, threads = _extent("grid", grid), _extent("block", block)
    if block is not None and 0 in threads:
        raise ArgumentError(f"block needs at least one thread, not {block}")
    # To the library, a y or z of 0 means 1.
    return (
        (0, 0, 0) if 0 in blocks else blocks,
        threads,
        _count("shared", shared, 32),
        0 if items is None else _count("items", items, 64),
    )


def _extent(name: str, extent: Extent | None) -> tuple[int, ...]:
    if extent is None:
        return 0, 0, 0
    sides = list(extent) if isinstance(extent, Iterable) else [extent]
    if not 1 <= len(sides) <= 3:
        raise ArgumentError(f"{name} takes one to three numbers, not {extent}")
    return tuple(_count(name, side, 32) for side in [*sides, 1, 1][:3])


def _count(name: str, value: SupportsIndex, bits: int) -> int:
    count = operator.index(value)
    if not 0 <= count < 1 << bits:
        raise ArgumentError(f"{name} must be from 0 to 2^{bits} - 1, not {count}")
    return count
