"""shoal bench: its cases, its two reports and its usage errors. No test depends on a time."""

import itertools
import json
import os
import re
from typing import Any

import pytest
from command import Result, assert_fails, shoal


def bench(arguments: str, **environment: str) -> Result:
    return shoal("bench", "--repeats=1", *arguments.split(), env=os.environ | environment)


def report(arguments: str, **environment: str) -> Any:
    result = bench(f"--json {arguments}", **environment)
    assert (result.returncode, result.stderr) == (0, b"")
    parsed = json.loads(result.stdout)
    assert parsed["verified"] is True
    return parsed


def test_json_has_every_combination_in_order() -> None:
    results = report("--types u16,f64 --sizes 1,2^4 --distributions zipf,sorted")["results"]
    assert [(row["type"], row["n"], row["distribution"]) for row in results] == list(
        itertools.product(["u16", "f64"], [1, 16], ["zipf", "sorted"])
    )
    for row in results:
        ratio = row["qsort_ns_per_key"] / row["shoal_ns_per_key"]
        assert row["speedup"] == pytest.approx(ratio, rel=1e-3)


def test_json_records_the_settings() -> None:
    parsed = report("--sizes 1e3 -r --threads 3 --repeats 2 --seed 9", SHOAL_ISA="scalar")
    fields = ("version", "isa", "threads", "descending", "repeats", "seed")
    assert [parsed[name] for name in fields] == [1, "scalar", 3, True, 2, 9]


def test_threads_default_to_the_environment() -> None:
    assert report("--sizes 8", SHOAL_THREADS="5")["threads"] == 5


@pytest.mark.parametrize(
    ("option", "field", "count"),
    [
        ("--distributions=some-nan --types", "type", 12),
        ("-r --distributions", "distribution", 16),
    ],
)
def test_all_names_verify_and_are_in_the_help(option: str, field: str, count: int) -> None:
    names = {row[field] for row in report(f"--sizes 50 {option} all")["results"]}
    assert len(names) == count
    assert names <= set(bench("--help").stdout.decode().split())


def test_the_table_shows_the_speed_up() -> None:
    result = bench("--sizes 2e5")
    assert (result.returncode, result.stderr) == (0, b"")
    assert re.search(rb"^f32 +200000 +uniform +[\d.]+ +[\d.]+ +[\d.]+x$", result.stdout, re.M)
    assert b"verified" in result.stdout


def test_help_has_examples() -> None:
    result = bench("--help")
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"Examples:\n  shoal bench\n" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--types u32,f128", "unknown type 'f128'"),
        ("--types u32,", "unknown type ''"),
        ("--sizes 0", "--sizes needs a whole number"),
        ("--sizes 10,2^63", "not '2^63'"),
        ("--sizes " + "1," * 64 + "1", "at most 64 entries"),
        ("--distributions unifrom", "did you mean 'uniform'?"),
        ("--distributions cauchy", "unknown distribution 'cauchy'"),
        ("--repeats 0", "--repeats needs a whole number"),
        ("--repeats 1001", "--repeats needs a whole number"),
        ("--threads 0", "--threads needs a whole number"),
        ("--device " + "cpu," * 64 + "cpu", "at most 64 devices"),
        ("--seed", "--seed needs a value"),
        ("--fast", "unknown option '--fast'"),
        ("keys.npy", "unexpected argument 'keys.npy'"),
    ],
)
def test_wrong_usage_is_named(arguments: str, message: str) -> None:
    assert_fails(bench(arguments), 2, message)


def test_lack_of_memory_leaves_whole_json_that_claims_nothing() -> None:
    may_fail = "allocator_may_return_null=1"
    result = bench("--json --sizes 8,2^56", ASAN_OPTIONS=may_fail, TSAN_OPTIONS=may_fail)
    assert result.returncode == 3
    assert b"not enough memory" in result.stderr
    parsed = json.loads(result.stdout)
    assert (len(parsed["results"]), parsed["verified"]) == (1, False)
