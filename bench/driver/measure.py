"""Runs the contenders of one case in turn, and checks every result."""

import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from .cases import Case
from .native import Library, WrongResultError
from .trials import OPERATIONS

SHOAL = "shoal"
SEPARATE = "shoal-separate"
ONE_THREAD = "shoal-one-thread"
NUMPY_STABLE = "numpy-stable"
PEERS = ("vqsort", "numpy", NUMPY_STABLE, "ipp", "ips4o", "pdqsort", "std-sort")

WARM_UP_KEYS = 2**15
HOPELESS_RATIO = 3
CONCLUSIVE_SECONDS = 0.1  # a shorter timing may be mostly an interruption, so it takes two


@dataclass(frozen=True)
class Measurement:
    case: Case
    samples: dict[str, list[float]]  # nanoseconds a key, by contender

    def median(self, contender: str) -> float:
        return statistics.median(self.samples[contender])

    def ratio(self, contender: str | None) -> float | None:
        """How many times as fast as the contender shoal is, if that contender ran."""
        if contender is None or contender not in self.samples:
            return None
        return self.median(contender) / self.median(SHOAL)

    @property
    def fastest_peer(self) -> str | None:
        peers = [name for name in self.samples if name != SHOAL]
        return min(peers, key=self.median, default=None)

    def is_hopeless(self, peer: str, keys_timed: int) -> bool:
        """Whether more timings of the peer could not make it the fastest."""
        times = self.samples[peer]
        conclusive = len(times) > 1 or times[0] * keys_timed > CONCLUSIVE_SECONDS * 1e9
        return conclusive and min(times) > HOPELESS_RATIO * self.median(self.fastest_peer or peer)


def able_contenders(library: Library, case: Case, contenders: Sequence[str]) -> list[str]:
    """Those that take the case. Trying them also loads their code before any timing counts."""
    keys = case.key_type.empty(1, min(case.n, WARM_UP_KEYS))
    library.generate(case.key_type.job(keys), "uniform", 0)
    trial = OPERATIONS[case.operation](case, keys)
    return [
        name
        for name in contenders
        if library.offers(case.operation, name)
        and library.time(case.operation, name, trial.fresh_job()) is not None
    ]


def measure(
    library: Library, case: Case, peers: Sequence[str], seeds: range, kept: Collection[str] = ()
) -> Measurement:
    """Times one round for each seed. Peers far behind sit out later rounds, unless `kept`."""
    running = able_contenders(library, case, [SHOAL, *peers])
    result = Measurement(case, {name: [] for name in running})
    for turn, seed in enumerate(seeds):
        keys = case.make_keys(library, seed)
        trial = OPERATIONS[case.operation](case, keys)
        first = turn % len(running)
        for name in running[first:] + running[:first]:
            seconds = library.time(case.operation, name, trial.fresh_job())
            if seconds is None or not trial.is_right(exactly=name.startswith(SHOAL)):
                raise WrongResultError(f"{name} gave a wrong result: {case}, seed {seed}")
            result.samples[name].append(seconds * 1e9 / keys.size)
        running = [
            name
            for name in running
            if name == SHOAL or name in kept or not result.is_hopeless(name, keys.size)
        ]
    return result
