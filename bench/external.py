"""Times `shoal sort` with a budget of a tenth of its input, and prints a Markdown table.

Each input is sorted in memory, within the budget, and if it is text by GNU sort with the same
budget. All are whole processes on the same cores that read a file and write a new one, with
LC_ALL=C, the same folder for temporary files, and no fsync. Their outputs must be the same bytes.
Run this with a Python that has duckdb.
"""

import filecmp
import random
import statistics
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import tables

INPUT_BYTES = 320 << 20
TIMES_THE_BUDGET = 10
MIB = 1 << 20
TARGET_EXCESS = 32 * MIB
TARGET_SLOWDOWN = 2.5
TARGET_LEAD = 4
SAMPLE_ROWS = 100_000
ROUNDS = 7


@dataclass(frozen=True)
class Array:
    name: str
    dtype: str  # empty for raw input
    item_bytes: int
    options: str


ARRAYS = [
    Array("raw u32", "", 4, "--type u32"),
    Array(".npy of int64", "'<i8'", 8, ""),
    Array(".npy of int64, --argsort", "'<i8'", 8, "--argsort"),
    Array("structured .npy", "[('key', '<i8'), ('rest', '|S24')]", 32, "--by key"),
]


def write_array(case: Array, size: int, path: Path) -> None:
    source = random.Random(1)
    count = size // case.item_bytes
    with path.open("wb") as file:
        if case.dtype:
            header = f"{{'descr': {case.dtype}, 'fortran_order': False, 'shape': ({count},)}}"
            file.write(b"\x93NUMPY\1\0\x76\0" + f"{header:117}\n".encode())
        for left in range(count * case.item_bytes, 0, -MIB):
            file.write(source.randbytes(min(left, MIB)))


def write_text(trial: tables.Trial, size: int) -> None:
    query = f"SELECT {trial.case.columns} FROM range({{}}) t(i)"
    trial.write(query.format(SAMPLE_ROWS), "input")
    rows = size * SAMPLE_ROWS // trial.path("input").stat().st_size
    trial.write(query.format(rows), "input")


def measure(command: list[str], output: Path) -> tables.Run:
    output.unlink(missing_ok=True)
    return tables.run([*command, "-o", str(output)])


def median_seconds(runs: Iterable[tables.Run]) -> float:
    return statistics.median(each.seconds for each in runs)


def verdict(figure: str, is_met: bool) -> str:
    return figure if is_met else f"{figure} **missed**"


def report(name: str, given: Path, shoal: list[str], peer: list[str], repeats: int) -> None:
    folder = given.parent
    size = given.stat().st_size
    budget = size // TIMES_THE_BUDGET
    expected, output = folder / "expected", folder / "output"

    def measure_and_verify(command: list[str]) -> tables.Run:
        result = measure([*command, str(given)], output)
        if not filecmp.cmp(expected, output, shallow=False):
            sys.exit(f"{name}: {' '.join(command)} differs from the sort in memory")
        output.unlink()
        return result

    # The two take turns, since the cost of fresh pages drifts.
    whole, bounded = [], []
    for _ in range(repeats):
        whole.append(measure([*shoal, "--memory=1T", str(given)], expected))
        bounded.append(measure_and_verify([*shoal, f"--memory={budget}", f"--temp-dir={folder}"]))
    excess = max(each.peak_bytes for each in bounded) - budget
    slowdowns = [b.seconds / w.seconds for w, b in zip(whole, bounded, strict=True)]
    slowdown = statistics.median(slowdowns)
    cells = [
        f"{name}, {size / MIB:.0f} MiB",
        f"{median_seconds(whole):.2f}",
        f"{median_seconds(bounded):.2f}",
        verdict(f"{excess / MIB:+.0f} MiB", excess <= TARGET_EXCESS),
        verdict(f"{slowdown:.2f}x", slowdown <= TARGET_SLOWDOWN),
        f"{min(slowdowns):.2f} to {max(slowdowns):.2f}",
    ]
    if peer:
        # One run of GNU sort takes long enough to even out its noise.
        other = measure_and_verify([*peer, f"-S{budget}b", f"-T{folder}"])
        lead = other.seconds / median_seconds(bounded)
        cells += [f"{other.seconds:.2f}", verdict(f"{lead:.1f}x", lead >= TARGET_LEAD)]
    else:
        cells += ["-", "-"]
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    options = tables.parse_options(__doc__, "2.5 GB", ROUNDS)
    size = round(INPUT_BYTES * options.scale)
    shoal = [str(options.shoal.resolve()), "sort", f"--threads={options.threads}"]
    sort = ["sort", "--stable", f"--parallel={options.threads}"]
    version = tables.run(["sort", "--version"]).printed.splitlines()[0]
    print(f"Cores: {options.threads}. The budget is a tenth of the input. Peer: {version}.\n")
    print(
        f"| Input | In memory, s | Within the budget, s "
        f"| Peak beside the budget (target: +{TARGET_EXCESS // MIB} MiB) "
        f"| Time against memory (target: {TARGET_SLOWDOWN}x) | Over the rounds "
        f"| sort -n -S, s | Lead (target: {TARGET_LEAD}x) |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for array in ARRAYS:
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            given = Path(folder) / "input"
            write_array(array, size, given)
            report(array.name, given, shoal + array.options.split(), [], options.repeats)
    for case in tables.CASES:
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            trial = tables.Trial(case, options.shoal, Path(folder), options.threads)
            write_text(trial, size)
            keys = ["--by", case.keys] if case.keys else []
            peer = sort + case.sort_keys.format("n").split()
            report(case.name, trial.path("input"), shoal + keys, peer, options.repeats)


if __name__ == "__main__":
    main()
