"""The driver of `make bench`, with scripted contenders in place of the peers and the clock."""

import ctypes
import json
import math
from pathlib import Path
from typing import cast
from xml.etree import ElementTree

import numpy as np
import pytest
from driver import grid, report, suites
from driver.cases import BATCH_KEYS, Case
from driver.keys import KEY_TYPES, Keys, SortedKeys
from driver.measure import Measurement, measure
from driver.native import Job, Library, WrongResultError

U32 = KEY_TYPES["u32"]


class ScriptedLibrary:
    """Sorts u32 keys and claims the given seconds. The contender `idle` sorts nothing."""

    def __init__(self, seconds: dict[str, float | None]) -> None:
        self.seconds = seconds
        self.calls: list[tuple[str, bytes]] = []

    @staticmethod
    def keys_of(job: Job) -> Keys:
        pointer = ctypes.cast(job.keys, ctypes.POINTER(ctypes.c_uint32))
        return np.ctypeslib.as_array(pointer, (job.arrays, job.n))

    def offers(self, action: str, contender: str) -> bool:
        return contender in self.seconds

    def generate(self, job: Job, distribution: str, seed: int) -> None:
        self.keys_of(job)[:] = np.random.default_rng(seed).integers(2**32, size=(job.arrays, job.n))

    def time(self, operation: str, contender: str, job: Job) -> float | None:
        if job.arrays * job.n >= BATCH_KEYS:
            self.calls.append((contender, self.keys_of(job).tobytes()))
        if contender != "idle":
            self.keys_of(job).sort()
        return self.seconds[contender]

    def measure(self, peers: str, kept: tuple[str, ...] = ()) -> Measurement:
        return measure(cast(Library, self), Case(U32, 16, "uniform"), peers.split(), range(3), kept)


@pytest.mark.parametrize("name", KEY_TYPES)
def test_the_expected_bytes_are_those_of_a_stable_sort(name: str) -> None:
    key_type = KEY_TYPES[name]
    keys = key_type.empty(3, 400)
    random = np.random.default_rng(1)
    keys.view(np.uint8)[:] = random.integers(256, size=(3, 400 * key_type.size))
    top_bit = 1 << (8 * key_type.size - 1)
    specials = np.array([0, top_bit, top_bit - 1, 2 * top_bit - 1], keys.dtype)
    keys[:, ::2] = random.choice(specials, (3, 200))

    order = np.argsort(key_type.values(keys), kind="stable")
    expected = SortedKeys(key_type, keys)
    assert expected.has_bytes_of(np.take_along_axis(keys, order, axis=1))
    assert expected.has_nan == key_type.is_float
    assert not expected.has_values_of(keys)


def test_only_peers_may_swap_zeros_and_nans() -> None:
    def row(*values: float) -> Keys:
        return np.array([values]).view(np.uint64)

    expected = SortedKeys(KEY_TYPES["f64"], row(math.nan, 0.0, -math.nan, -0.0))
    for swapped in (row(-0.0, 0.0, math.nan, -math.nan), row(0.0, -0.0, -math.nan, math.nan)):
        assert expected.has_values_of(swapped)
        assert not expected.has_bytes_of(swapped)


def test_contenders_rotate_and_share_each_fresh_input() -> None:
    library = ScriptedLibrary({"shoal": 1, "a": 3, "b": 2, "narrow": None})
    result = library.measure("a b narrow absent")
    assert " ".join(name for name, _ in library.calls) == "shoal a b a b shoal b shoal a"
    inputs = [keys for _, keys in library.calls]
    assert [inputs.index(keys) for keys in inputs] == [0, 0, 0, 3, 3, 3, 6, 6, 6]
    assert (result.fastest_peer, result.ratio("b"), result.ratio("narrow")) == ("b", 2, None)


def test_only_hopeless_peers_sit_out() -> None:
    seconds = {"shoal": 1e-6, "best": 1e-3, "close": 2e-3, "short": 1e-2, "long": 1, "kept": 1}
    result = ScriptedLibrary(dict(seconds)).measure("best close short long kept", kept=("kept",))
    assert [len(result.samples[name]) for name in seconds] == [3, 3, 3, 2, 1, 3]


def test_a_wrong_result_names_the_contender_and_the_seed() -> None:
    with pytest.raises(WrongResultError, match=r"idle .* 16 u32 keys, uniform, seed 0"):
        ScriptedLibrary({"shoal": 1, "idle": 1}).measure("idle")


def test_real_columns_run_in_the_types_that_hold_them(tmp_path: Path) -> None:
    (tmp_path / "log.csv").write_bytes(b"city,count,debt,gust\r\nOslo,01,-4,NA\r\nRome,1e3,2,")
    cases = suites.grid_cases(["u32", "i32", "f64"], [], [suites.COLUMNS], 1, tmp_path)
    assert [f"{case.distribution} {case.key_type.name}" for case in cases] == [
        *("log:count u32", "log:count i32", "log:count f64"),
        *("log:debt i32", "log:debt f64", "log:gust f64"),
    ]


def test_reports_show_losses() -> None:
    cells = [
        Measurement(Case(U32, 16, "zipf"), {"shoal": [4, 4, 90], "vqsort": [2], "ipp": [9]}),
        Measurement(Case(U32, 2**22, "zipf"), {"shoal": [1], "vqsort": [5], "ipp": [3]}),
    ]
    results = report.Results(suites.grid_table(cell.case for cell in cells), cells)
    lost, won = report.times_table(results).splitlines()[-2:]
    assert "| vqsort       | 0.50x |" in lost and "missed" in lost
    assert "| ipp          | 3.00x |" in won and "missed" not in won
    parsed = json.loads(report.as_json("grid", {}, [results]))
    assert [cell["ratio"] for cell in parsed["results"]] == [0.5, 3]
    assert "1 of 2 cells are below 1. The worst is 0.50" in grid.as_text(cells)

    drawing = ElementTree.fromstring(grid.as_svg(cells, {"cpu": "A & B", "isa": "neon"}))
    tiles = drawing.findall("{*}g")[len(grid.LEGEND) :]
    assert [tile.findtext("{*}text") for tile in tiles] == ["0.50", "3.00"]
