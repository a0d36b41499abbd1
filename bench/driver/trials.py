"""For each operation: the arrays that one round works on, and what counts as a right result."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from .cases import Case
from .keys import Keys, SortedKeys
from .native import Job


class Trial(Protocol):
    def fresh_job(self) -> Job:
        """Restores the input, for the next contender."""

    def is_right(self, exactly: bool) -> bool:
        """Judges the last job's result: as shoal's if `exactly`, and otherwise as a peer's."""


class SortTrial:
    def __init__(self, case: Case, keys: Keys) -> None:
        self._case = case
        self._keys = keys
        self._expected = SortedKeys(case.key_type, keys)
        self._work = np.empty_like(keys)

    def fresh_job(self) -> Job:
        np.copyto(self._work, self._keys)
        return self._case.key_type.job(self._work, self._case.threads, self._expected.has_nan)

    def is_right(self, exactly: bool) -> bool:
        matches = self._expected.has_bytes_of if exactly else self._expected.has_values_of
        return matches(self._work)


OPERATIONS: dict[str, Callable[[Case, Keys], Trial]] = {"sort": SortTrial}
