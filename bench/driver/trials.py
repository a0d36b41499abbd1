"""For each operation: the arrays that one round works on, and what counts as a right result.
bench/contenders/job.h says what the contenders do with them."""

from abc import ABC, abstractmethod

import numpy as np

from .cases import Case
from .contenders import ONE_THREAD, index_size, is_shoal
from .keys import Keys, SortedKeys
from .native import Job

RECORD = np.dtype([("position", "u8"), ("key", "u8"), ("check", "u8")])
UNWRITTEN = 0xA5


class Trial(ABC):
    def __init__(self, case: Case, keys: Keys) -> None:
        self.case = case
        self.units = keys.size  # what a time is divided by
        self.keys = keys
        self.expected = SortedKeys(case.key_type, keys)
        self.input = self.prepare()
        self.work = np.empty_like(self.input)
        self.operand: Keys = np.empty(0)
        self.output: Keys = np.empty(0)

    def prepare(self) -> Keys:
        """What contenders get as their keys."""
        return self.keys

    def reset(self, contender: str) -> None:  # noqa: B027 (a plain sort has neither)
        """Sets up the operand and the output."""

    @abstractmethod
    def is_right(self, contender: str) -> bool:
        """Judges the last job's result: shoal's exactly, and a peer's up to ties."""

    def fresh_job(self, contender: str) -> Job:
        self.reset(contender)
        np.copyto(self.work, self.input)  # last, so that the keys are equally warm for all
        threads = 1 if contender == ONE_THREAD else self.case.threads
        job = self.case.key_type.job(self.work, threads, self.expected.has_nan)
        job.as_rows = self.case.rows > 0
        job.operand, job.output = self.operand.ctypes.data, self.output.ctypes.data
        job.count, job.index_size = self.case.count, index_size(contender, self.case.index_size)
        return job

    def clear_output(self, count: int, item_size: int) -> None:
        """So that no contender inherits a right answer, or pays for fresh pages."""
        if (self.output.size, self.output.itemsize) != (count, item_size):
            self.output = np.empty(count, f"u{item_size}")
        self.output.view(np.uint8).fill(UNWRITTEN)

    def keys_are_intact(self) -> bool:
        return np.array_equal(self.work, self.input)

    def is_order(self, indices: Keys, stable: bool) -> bool:
        """Whether the indices sort each row of the keys."""
        indices = indices.reshape(self.keys.shape)
        if indices.max() >= self.keys.shape[1]:
            return False
        flat = indices.astype(np.intp)
        flat += np.arange(0, self.keys.size, self.keys.shape[1])[:, np.newaxis]
        seen = np.zeros(self.keys.size, bool)
        seen[flat] = True
        if not (seen.all() and self.expected.matches(self.keys.take(flat), exactly=stable)):
            return False
        return not stable or not (self.expected.ties() & (flat[:, 1:] < flat[:, :-1])).any()


class Sort(Trial):
    def is_right(self, contender: str) -> bool:
        return self.expected.matches(self.work, is_shoal(contender))


class Argsort(Trial):
    def reset(self, contender: str) -> None:
        self.clear_output(self.keys.size, index_size(contender, self.case.index_size))

    def is_right(self, contender: str) -> bool:
        return self.keys_are_intact() and self.is_order(self.output, is_shoal(contender))


class Pairs(Sort):
    def reset(self, contender: str) -> None:
        self.operand = np.arange(self.keys.size, dtype=np.uint32)

    def is_right(self, contender: str) -> bool:
        return super().is_right(contender) and self.is_order(self.operand, is_shoal(contender))


class Records(Trial):
    def prepare(self) -> Keys:
        records = np.empty(self.keys.shape, RECORD)
        records["position"] = np.arange(self.keys.size)
        records["key"] = self.keys
        records["check"] = ~records["position"]
        return records

    def is_right(self, contender: str) -> bool:
        exactly = is_shoal(contender)
        return (
            self.expected.matches(self.work["key"], exactly)
            and np.array_equal(self.work["check"], ~self.work["position"])
            and self.is_order(self.work["position"], exactly)
        )


class First(Trial):
    def reset(self, contender: str) -> None:
        size = self.case.index_size if is_shoal(contender) else self.keys.itemsize
        self.clear_output(self.case.count, size)

    def is_right(self, contender: str) -> bool:
        values_of = self.case.key_type.values
        largest = values_of(self.expected.bits[0, ::-1][: self.case.count].copy())
        if not is_shoal(contender):
            return np.array_equal(values_of(self.output), largest)
        values = values_of(self.keys[0])
        candidates = np.flatnonzero(values >= largest[-1])
        falling = candidates[np.lexsort((-candidates, values[candidates]))[::-1]]
        return self.keys_are_intact() and np.array_equal(self.output, falling[: self.case.count])


class Select(Trial):
    def reset(self, contender: str) -> None:
        count = self.case.count
        self.operand = np.arange(1, count + 1, dtype=np.uintp) * self.keys.size // (count + 1)
        self.clear_output(count, self.keys.itemsize)

    def is_right(self, contender: str) -> bool:
        expected = self.expected.bits[0, self.operand]
        if is_shoal(contender):
            return np.array_equal(self.output, expected)
        return self.case.key_type.same_values(self.output, expected)


class Search(Trial):
    def __init__(self, case: Case, keys: Keys) -> None:
        super().__init__(case, keys)
        self.units = case.count
        self.operand = np.resize(keys, case.count)
        self.operand[::2] ^= 1  # about half of the wanted keys are absent

    def prepare(self) -> Keys:
        return self.expected.bits

    def reset(self, contender: str) -> None:
        self.clear_output(self.case.count, self.case.index_size)

    def is_right(self, contender: str) -> bool:
        values_of = self.case.key_type.values
        keys, wanted, found = values_of(self.input[0]), values_of(self.operand), self.output
        if found.max() > keys.size or not self.keys_are_intact():
            return False
        found = found.astype(np.intp)
        after_less = (found == 0) | (keys.take(found - 1, mode="clip") < wanted)
        before_rest = (found == keys.size) | (keys.take(found, mode="clip") >= wanted)
        return bool((after_less & before_rest).all())


class Merge(Trial):
    def prepare(self) -> Keys:
        runs = SortedKeys(self.case.key_type, self.keys.reshape(self.case.count, -1))
        return runs.bits.reshape(1, -1)

    def reset(self, contender: str) -> None:
        self.clear_output(self.keys.size, self.keys.itemsize)

    def is_right(self, contender: str) -> bool:
        merged = self.output.reshape(1, -1)
        return self.keys_are_intact() and self.expected.matches(merged, is_shoal(contender))


OPERATIONS: dict[str, type[Trial]] = {
    "sort": Sort,
    "argsort": Argsort,
    "pairs": Pairs,
    "records": Records,
    "callback": Records,
    "compare": Sort,
    "first": First,
    "select": Select,
    "search": Search,
    "merge": Merge,
}
