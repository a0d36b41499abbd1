"""The driver of `make bench`, with scripted contenders in place of the peers and the clock."""

import ctypes
import json
import math
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import cast
from xml.etree import ElementTree

import numpy as np
import pytest
from driver import command, grid, report, suites
from driver.cases import BATCH_KEYS, DEFAULT_THREADS, Case
from driver.keys import KEY_TYPES, Keys, SortedKeys
from driver.measure import Measurement, measure
from driver.native import Job, Library, UsageError, WrongResultError
from driver.options import parse_options
from driver.trials import OPERATIONS, Trial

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


def tables_for(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["run.sh", *map(str, arguments)])
    options = parse_options(suites.GRID_DISTRIBUTIONS)
    choose = command.grid_tables if options.suite == "grid" else command.chosen_tables
    return [table for table in choose(options) if table.rows]


def started_trial(operation: str, contender: str, count: int = 0) -> Trial:
    keys = np.array([[8, 3, 8, 6, 9, 3]], np.uint64)
    case = Case(KEY_TYPES["u64"], 6, "uniform", operation=operation, count=count)
    trial = OPERATIONS[operation](case, keys)
    trial.fresh_job(contender)
    return trial


STABLE_ORDER, UNSTABLE_ORDER = [1, 5, 3, 0, 2, 4], [5, 1, 3, 0, 2, 4]
REPEATING_ORDER, WRONG_ORDER = [1, 1, 3, 0, 2, 4], [1, 3, 5, 0, 2, 4]


@pytest.mark.parametrize("name", KEY_TYPES)
@pytest.mark.parametrize("rows", [1, 3])
def test_the_expected_bytes_are_those_of_a_stable_sort(name: str, rows: int) -> None:
    key_type = KEY_TYPES[name]
    keys = key_type.empty(rows, 400)
    random = np.random.default_rng(1)
    keys.view(np.uint8)[:] = random.integers(256, size=(rows, 400 * key_type.size))
    top_bit = 1 << (8 * key_type.size - 1)
    specials = np.array([0, top_bit, top_bit - 1, 2 * top_bit - 1], keys.dtype)
    keys[:, ::2] = random.choice(specials, (rows, 200))

    order = np.argsort(key_type.values(keys), kind="stable")
    expected = SortedKeys(key_type, keys)
    assert expected.matches(np.take_along_axis(keys, order, axis=1), exactly=True)
    assert expected.has_nan == key_type.is_float
    assert not expected.matches(keys, exactly=False)


def test_only_peers_may_swap_zeros_and_nans() -> None:
    def row(*values: float) -> Keys:
        return np.array([values]).view(np.uint64)

    expected = SortedKeys(KEY_TYPES["f64"], row(math.nan, 0.0, -math.nan, -0.0))
    for swapped in (row(-0.0, 0.0, math.nan, -math.nan), row(0.0, -0.0, -math.nan, math.nan)):
        assert expected.matches(swapped, exactly=False)
        assert not expected.matches(swapped, exactly=True)


@pytest.mark.parametrize("operation", ["argsort", "pairs", "records", "callback"])
@pytest.mark.parametrize("contender", ["shoal", "numpy"])
def test_an_order_must_be_a_permutation_and_shoals_a_stable_one(operation, contender) -> None:
    def accepts(order: list[int]) -> bool:
        trial = started_trial(operation, contender)
        if operation == "argsort":
            trial.output[:] = order
        else:
            trial.work[:] = trial.input[:, order]
        if operation == "pairs":
            trial.operand[:] = order
        return trial.is_right(contender)

    assert accepts(STABLE_ORDER)
    assert accepts(UNSTABLE_ORDER) == (contender != "shoal")
    assert not accepts(REPEATING_ORDER)
    assert not accepts(WRONG_ORDER)
    assert not started_trial(operation, contender).is_right(contender)


@pytest.mark.parametrize(
    ("operation", "contender", "count", "right", "wrong"),
    [
        ("first", "shoal", 2, [4, 0], [4, 2]),
        ("first", "numpy-partition", 2, [9, 8], [8, 9]),
        ("select", "shoal", 1, [8], [6]),
        ("select", "numpy-partition", 2, [6, 8], [6, 9]),
        ("search", "shoal", 4, [5, 0, 5, 2], [5, 1, 5, 2]),  # for 9, 3, 9 and 6
        ("search", "numpy", 1, [5], [6]),
        ("merge", "shoal", 2, [3, 3, 6, 8, 8, 9], [3, 6, 6, 8, 8, 9]),
    ],
)
def test_outputs_are_verified(operation, contender, count, right, wrong) -> None:
    trial = started_trial(operation, contender, count)
    trial.output[:] = wrong
    assert not trial.is_right(contender)
    trial.output[:] = right
    assert trial.is_right(contender)
    trial.fresh_job(contender)
    assert not trial.is_right(contender)  # no contender inherits another's answer


def test_only_the_one_thread_yardstick_is_held_to_one_thread() -> None:
    case = Case(U32, 4, "uniform", DEFAULT_THREADS)
    trial = OPERATIONS["sort"](case, np.zeros((1, 4), np.uint32))
    assert [trial.fresh_job(name).threads for name in ("shoal", "shoal-one-thread")] == [0, 1]


def test_a_bare_pass_is_no_rival() -> None:
    result = ScriptedLibrary({"shoal": 2, "bare-read": 1, "a": 4}).measure("bare-read a")
    assert (result.fastest_peer, result.ratio("bare-read")) == ("a", 0.5)


def test_contenders_rehearse_rotate_and_share_each_fresh_input() -> None:
    library = ScriptedLibrary({"shoal": 1, "a": 3, "b": 2, "narrow": None})
    result = library.measure("a b narrow absent")
    rounds = ["shoal a b"] * 2 + ["a b shoal"] * 2 + ["b shoal a"] * 2
    assert " ".join(name for name, _ in library.calls) == " ".join(rounds)
    assert [len(times) for times in result.samples.values()] == [3, 3, 3]
    inputs = [keys for _, keys in library.calls]
    assert [inputs.index(keys) for keys in inputs] == [0] * 6 + [6] * 6 + [12] * 6
    assert (result.fastest_peer, result.ratio("b"), result.ratio("narrow")) == ("b", 2, None)


def test_only_hopeless_peers_sit_out() -> None:
    seconds = {"shoal": 1e-6, "best": 1e-3, "close": 2e-3, "short": 1e-2, "long": 1, "kept": 1}
    result = ScriptedLibrary(dict(seconds)).measure("best close short long kept", kept=("kept",))
    assert [len(result.samples[name]) for name in seconds] == [3, 3, 3, 2, 1, 3]


def test_a_wrong_result_names_the_contender_and_the_seed() -> None:
    with pytest.raises(WrongResultError, match=r"idle .* 16 u32 keys, uniform, seed 0"):
        ScriptedLibrary({"shoal": 1, "idle": 1}).measure("idle")


def test_filters_pick_rows_and_resizing_drops_their_targets(monkeypatch) -> None:
    chosen = ("--tables", "rows,merge", "--types", "f64")
    rows, _ = tables_for(monkeypatch, *chosen, "--peers", "vqsort")
    assert [(row.case.rows, row.case.n) for row in rows.rows] == [(65_536, 64), (4096, 1000)]
    assert rows.peers == ("vqsort",) and all(row.targets for row in rows.rows)

    rows, merge = tables_for(monkeypatch, *chosen, "--resize", "1e4")
    assert [(row.case.rows, row.case.n) for row in rows.rows] == [(157, 64), (10, 1000)]
    assert [(row.case.count, row.case.n) for row in merge.rows] == [(2, 10_000), (64, 9984)]
    assert not any(row.targets for row in rows.rows)


def test_real_columns_run_in_the_types_that_hold_them(monkeypatch, tmp_path: Path) -> None:
    (tmp_path / "log.csv").write_bytes(b"city,count,debt,gust\r\nOslo,01,-4,NA\r\nRome,1e3,2,")
    real = ("grid", "--types", "u32,i32,f64", "--data", tmp_path, "--columns")
    (table,) = tables_for(monkeypatch, *real, "all")
    assert [f"{row.case.distribution} {row.case.key_type.name}" for row in table.rows] == [
        *("log:count u32", "log:count i32", "log:count f64"),
        *("log:debt i32", "log:debt f64", "log:gust f64"),
    ]
    assert all(row.targets == (suites.GRID_TARGET,) for row in table.rows)
    with pytest.raises(UsageError, match="'log:city' is not one of log:count, log:debt"):
        tables_for(monkeypatch, *real, "log:city")


@pytest.mark.parametrize(
    "arguments",
    ["grid --tables wide", "family --data .", "grid --columns all", "grid --data absent"],
)
def test_wrong_usage_is_refused(monkeypatch, arguments: str) -> None:
    with pytest.raises(SystemExit, match="2"):
        tables_for(monkeypatch, *arguments.split())


def grid_results(cells: list[Measurement]) -> report.Results:
    return report.Results(suites.grid_table(cell.case for cell in cells), cells)


def test_reports_show_losses() -> None:
    cells = [
        Measurement(Case(U32, 16, "zipf"), {"shoal": [4, 4, 90], "vqsort": [2], "ipp": [9]}),
        Measurement(Case(U32, 2**22, "zipf"), {"shoal": [1], "vqsort": [5], "ipp": [3]}),
    ]
    results = grid_results(cells)
    lost, won = report.times_table(results).splitlines()[-2:]
    assert "| vqsort       | 0.50x |" in lost and "missed" in lost
    assert "| ipp          | 3.00x |" in won and "missed" not in won
    line = report.brief_line(results.table, results.table.rows[0], cells[0])
    assert " ".join(line.split()).endswith("shoal 4.00 vqsort 2.00 0.50x (0.8x, aim 1x: missed)")
    parsed = json.loads(report.as_json(["grid"], {}, [results]))
    assert [cell["ratio"] for cell in parsed["results"]] == [0.5, 3]

    drawing = ElementTree.fromstring(grid.as_svg(results, {"cpu": "A & B", "isa": "neon"}))
    tiles = drawing.findall("{*}g")[len(grid.LEGEND) :]
    assert [tile.findtext("{*}text") for tile in tiles] == ["0.50", "3.00"]


def test_the_worst_cells_are_all_that_miss_a_target() -> None:
    def cell(n: int, distribution: str, ratio: float) -> Measurement:
        return Measurement(Case(U32, n, distribution), {"shoal": [1], "vqsort": [ratio]})

    misses = [cell(n, "zipf", 1 / n) for n in range(2, 14)]
    others = [cell(20, "zipf", 0.9), cell(21, "zipf", 2), cell(22, "reversed", 0.01)]
    verdict, table = grid.worst_cells(grid_results(others + misses))
    assert verdict.endswith("14. Below 0.8x: 12. Below 1x: 13.")
    sizes = [int(line.split("|")[2]) for line in table.splitlines() if "u32" in line]
    assert sizes == list(range(13, 1, -1))


@pytest.mark.parametrize("words", ["--tables wide", "--tables wide --types u32"])
def test_only_the_whole_wide_table_draws_the_chart(words, monkeypatch, tmp_path) -> None:
    chart = tmp_path / "build/bench/headline.svg"
    chart.parent.mkdir(parents=True)
    samples = {"shoal": [4.0], "vqsort": [8.0]}
    monkeypatch.setattr(sys, "argv", ["run.sh", *words.split()])
    monkeypatch.setattr(command, "ROOT", tmp_path)
    monkeypatch.setattr(command, "start_contenders", lambda *_: {"cpu": "any"})
    monkeypatch.setattr(command, "measure", lambda _, case, *__: Measurement(case, samples))
    command.run(cast(Library, SimpleNamespace(distributions=["uniform"])))
    assert chart.exists() == ("--types" not in words)
    if chart.exists():
        shown = list(ElementTree.parse(chart).getroot().itertext())
        assert (shown.count("250"), shown.count("125")) == (4, 4)
