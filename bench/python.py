"""Times the Python package beside NumPy, on one thread, and prints a Markdown table.

The two take turns on the same array, and their results are compared.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import shoal

Array = NDArray[Any]
Call = Callable[[], Array]
DTYPES = ("uint32", "float32", "int64", "float64")
FEW_KEYS, FEW_KEYS_CALLS = 10, 20_000


@dataclass(frozen=True)
class Case:
    work: str
    peer_name: str
    ours: Call
    peer: Call
    target: float
    calls: int = 1


def random_keys(dtype: str, n: int, seed: int) -> Array:
    random = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return random.standard_normal(n).astype(dtype)
    limits = np.iinfo(dtype)
    return random.integers(limits.min, limits.max, n, np.dtype(dtype))


def cases_of(dtype: str, n: int) -> Iterator[Case]:
    a, few = random_keys(dtype, n, 1), random_keys(dtype, FEW_KEYS, 2)
    stable = 'np.argsort(kind="stable")'
    numpy_argsort = partial(np.argsort, a, kind="stable")
    yield Case("argsort", stable, partial(shoal.argsort, a, threads=1), numpy_argsort, 10)
    yield Case("sort", "np.sort", partial(shoal.sort, a, threads=1), partial(np.sort, a), 1.25)
    for values in (1000, 100_000, n):
        # The key that counts most comes last. With fewer values it leaves more ties to the other.
        keys = (a, np.random.default_rng(3).choice(random_keys(dtype, values, 4), n))
        ours = partial(shoal.lexsort, keys, threads=1)
        work = f"lexsort of two, the first drawn from {values:,}"
        yield Case(work, "np.lexsort", ours, partial(np.lexsort, keys), 8)
    for name in ("sort", "argsort"):
        ours, peer = (partial(getattr(module, name), few) for module in (shoal, np))
        yield Case(f"{name} of {FEW_KEYS}", f"np.{name}", ours, peer, 0.5, FEW_KEYS_CALLS)


def seconds_of(call: Call, calls: int) -> tuple[float, Array]:
    start = time.perf_counter()
    for _ in range(calls):
        result = call()
    return (time.perf_counter() - start) / calls, result


def spell(seconds: list[float]) -> str:
    median = statistics.median(seconds)
    return f"{median * 1e3:.1f} ms" if median >= 1e-3 else f"{median * 1e6:.2f} us"


def report(case: Case, dtype: str, rounds: int) -> None:
    ours, theirs = [], []
    for _ in range(rounds):
        our_seconds, result = seconds_of(case.ours, case.calls)
        their_seconds, expected = seconds_of(case.peer, case.calls)
        if result.tobytes() != expected.tobytes():
            raise SystemExit(f"{case.work} of {dtype} differs from NumPy's")
        ours.append(our_seconds)
        theirs.append(their_seconds)
    ratio = statistics.median(peer / own for own, peer in zip(ours, theirs, strict=True))
    verdict = "" if ratio >= case.target else ": **missed**"
    cells = (case.work, dtype, spell(ours), f"`{case.peer_name}`", spell(theirs), f"{ratio:.2f}x")
    print(f"| {' | '.join(cells)} | {case.target:g}x{verdict} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=1 << 22, help="keys in an array")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    print(f"{arguments.items:,} keys; NumPy {np.__version__}\n")
    print("| Work | dtype | shoal | Peer | Its time | Ratio | Target |\n" + "|---" * 7 + "|")
    for dtype in DTYPES:
        for case in cases_of(dtype, arguments.items):
            report(case, dtype, arguments.rounds)


if __name__ == "__main__":
    main()
