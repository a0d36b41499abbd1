"""Times `shoal check` beside `oclgrind --data-races`, and its memory: see docs/bench.md."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.int32]

SOURCE = Path(__file__).with_name("kernels.cu")
BLOCK = 256
SPEED_TARGET = 20
MEMORY_TARGET = 1 << 30
MIB = 1 << 20
ROUNDS = 5


@dataclass(frozen=True)
class Kernel:
    name: str
    inputs: tuple[str, ...]
    reference: Callable[[Array], npt.ArrayLike]
    start: str = "out"


KERNELS = [
    Kernel("add", ("x", "y"), lambda x: x + x),
    Kernel("reduce", ("x",), lambda x: x.reshape(-1, BLOCK).sum(axis=1)),
    Kernel("histogram", ("x",), lambda x: np.bincount(x % 256, minlength=256), "zeros"),
    Kernel("stencil", ("x",), lambda x: np.convolve(x, [1, 1, 1], "same")),
]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


def prepare(kernel: Kernel, threads: int, folder: Path) -> tuple[list[str], int]:
    """The arguments of a launch that verifies its result, and the bytes in its buffers."""
    x = np.random.default_rng(1).integers(0, 1000, threads, np.int32)
    expected = np.asarray(kernel.reference(x), np.int32)
    given, wanted = folder / f"x-{threads}.npy", folder / f"out-{threads}.npy"
    np.save(given, x)
    np.save(wanted, expected)
    words = [str(SOURCE), f"--kernel={kernel.name}", f"--items={threads}", f"--block={BLOCK}"]
    words += [f"{name}={given}" for name in kernel.inputs]
    words += [f"out={kernel.start}:{expected.size}", f"--expect=out={wanted}"]
    return words, len(kernel.inputs) * x.nbytes + expected.nbytes


def measure(command: list[str], clock: str) -> Cost:
    """Both checkers must be silent. Oclgrind exits with 0 even if it finds a fault."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if (message := output.read(2000).decode()) or process.returncode != 0:
            sys.exit(f"{' '.join(command)} gave {process.returncode}:\n{message}")
    seconds = elapsed if clock == "wall" else usage.ru_utime + usage.ru_stime
    return Cost(seconds, usage.ru_maxrss * 1024)


def verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def compare(kernel: Kernel, options: argparse.Namespace, folder: Path) -> bool:
    check = [options.shoal, "check"]
    oclgrind = ["oclgrind", "--data-races", options.shoal, "run", "--device=opencl"]
    one_block, _ = prepare(kernel, BLOCK, folder)
    words, _ = prepare(kernel, 1 << options.log_threads, folder)
    measure(check + one_block, options.clock)  # fills the cache
    ours = statistics.median(measure(check + words, options.clock).seconds for _ in range(ROUNDS))
    start_up = measure(oclgrind + one_block, options.clock).seconds
    theirs = measure(oclgrind + words, options.clock).seconds - start_up
    words, buffer_bytes = prepare(kernel, 4 << options.log_threads, folder)
    extra = measure(check + words, options.clock).peak_bytes - buffer_bytes
    is_fast, is_small = theirs >= SPEED_TARGET * ours, extra < MEMORY_TARGET
    print(
        f"| {kernel.name} | {ours:.3f} | {theirs:.2f} | {theirs / ours:.0f}x "
        f"| {SPEED_TARGET}x, {verdict(is_fast)} | {extra / MIB:.0f} "
        f"| under {MEMORY_TARGET // MIB}, {verdict(is_small)} |",
        flush=True,
    )
    return is_fast and is_small


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shoal", help="the command's path")
    parser.add_argument("kernels", nargs="*", help="the rows to measure (default: all)")
    parser.add_argument("--log-threads", type=int, default=20, help="memory is at 4 times as many")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    parser.add_argument("--strict", action="store_true", help="fail on a missed target")
    options = parser.parse_intermixed_args()
    if unknown := set(options.kernels) - {kernel.name for kernel in KERNELS}:
        parser.error(f"no such kernel: {', '.join(sorted(unknown))}")
    print(
        f"| Kernel, 2^{options.log_threads} threads | shoal check, s | Oclgrind, s | Ratio "
        f"| Target | MiB beyond the buffers, 2^{options.log_threads + 2} threads | Target |\n"
        "|---|--:|--:|--:|---|--:|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SHOAL_CACHE_DIR"] = f"{folder}/cache"
        chosen = [each for each in KERNELS if not options.kernels or each.name in options.kernels]
        results = [compare(kernel, options, Path(folder)) for kernel in chosen]
    return int(options.strict and not all(results))


if __name__ == "__main__":
    sys.exit(main())
