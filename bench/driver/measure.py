"""Runs the contenders of one case in turn, and checks every result."""

import os
import statistics
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from .cases import Case
from .contenders import SHOAL, is_bare
from .native import Library, WrongResultError
from .trials import OPERATIONS, Trial

WARM_UP_KEYS = 2**15
MOST_REHEARSED_KEYS = 2**20  # with more, a cold start is lost in the whole
ROUNDS_PREPARED_AT_ONCE = min(2, len(os.sched_getaffinity(0)))  # more would take much memory
HOPELESS_RATIO = 3
CONCLUSIVE_SECONDS = 0.1  # a shorter timing may be mostly an interruption, so it takes two


@dataclass(frozen=True)
class Measurement:
    case: Case
    samples: dict[str, list[float]]  # nanoseconds a unit of the trial, by contender

    def median(self, contender: str) -> float:
        return statistics.median(self.samples[contender])

    def ratio(self, contender: str | None) -> float | None:
        """How many times as fast as the contender shoal is, if that contender ran."""
        if contender is None or contender not in self.samples:
            return None
        return self.median(contender) / self.median(SHOAL)

    @property
    def fastest_peer(self) -> str | None:
        peers = [name for name in self.samples if name != SHOAL and not is_bare(name)]
        return min(peers, key=self.median, default=None)

    def is_hopeless(self, peer: str, units: int) -> bool:
        """Whether more timings of the peer could not make it the fastest."""
        times = self.samples[peer]
        conclusive = len(times) > 1 or times[0] * units > CONCLUSIVE_SECONDS * 1e9
        return conclusive and min(times) > HOPELESS_RATIO * self.median(self.fastest_peer or peer)


def able_contenders(library: Library, case: Case, contenders: Sequence[str]) -> list[str]:
    """Those that take the case. Trying them also loads their code before any timing counts."""
    small = case.resized(min(case.n, WARM_UP_KEYS))
    keys = case.key_type.empty(1, small.n)
    library.generate(case.key_type.job(keys), "uniform", 0)
    trial = OPERATIONS[case.operation](small, keys)
    return [
        name
        for name in contenders
        if library.offers(case.operation, name)
        and library.time(case.operation, name, trial.fresh_job(name)) is not None
    ]


def trials_of(library: Library, case: Case, seeds: range) -> Iterator[Trial]:
    """Prepares rounds side by side, but never while one is being timed."""

    def prepare(seed: int) -> Trial:
        return OPERATIONS[case.operation](case, case.make_keys(library, seed))

    for start in range(0, len(seeds), ROUNDS_PREPARED_AT_ONCE):
        with ThreadPoolExecutor() as pool:
            ready = list(pool.map(prepare, seeds[start : start + ROUNDS_PREPARED_AT_ONCE]))
        while ready:
            yield ready.pop(0)


def rehearse(library: Library, trial: Trial, contenders: Sequence[str]) -> None:
    """Preparing a round leaves the caches and the heap cold, for which the first would pay."""
    if trial.keys.size <= MOST_REHEARSED_KEYS:
        for name in contenders:
            library.time(trial.case.operation, name, trial.fresh_job(name))


def measure(
    library: Library, case: Case, peers: Sequence[str], seeds: range, kept: Collection[str] = ()
) -> Measurement:
    """Times one round for each seed. Peers far behind sit out later rounds, unless `kept`."""
    running = able_contenders(library, case, [SHOAL, *peers])
    result = Measurement(case, {name: [] for name in running})
    for turn, trial in enumerate(trials_of(library, case, seeds)):
        first = turn % len(running)
        in_turn = running[first:] + running[:first]
        rehearse(library, trial, in_turn)
        for name in in_turn:
            seconds = library.time(case.operation, name, trial.fresh_job(name))
            if seconds is None or not (is_bare(name) or trial.is_right(name)):
                raise WrongResultError(f"{name} gave a wrong result: {case}, seed {seeds[turn]}")
            result.samples[name].append(seconds * 1e9 / trial.units)
        running = [
            name
            for name in running
            if name == SHOAL or name in kept or not result.is_hopeless(name, trial.units)
        ]
    return result
