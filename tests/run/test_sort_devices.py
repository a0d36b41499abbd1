"""--device and --algorithm of shoal sort and shoal bench. No test depends on a time."""

import itertools
import json
import os
import re

import numpy as np
import pytest
from command import assert_fails, shoal, sort
from launching import DEVICES, is_simulator, output_of

ALGORITHMS = ["auto", "bitonic", "radix"]
SELECTORS = [each["selector"] for each in DEVICES]


def bench(arguments):
    return output_of(shoal("bench", "--repeats=1", *arguments.split()))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_sort_gives_the_same_bytes(device, algorithm):
    keys = np.random.default_rng(1).integers(-50, 50, 301).astype("f4")
    keys[::7], keys[::11], keys[5] = np.nan, -0.0, np.inf
    output = sort("--type=f32", "--device", device, "--algorithm", algorithm, stdin=keys.tobytes())
    assert output == np.sort(keys, kind="stable").tobytes()


@pytest.mark.parametrize(
    "words", ["--type=f32", "--type=f32 --argsort", "--type=f32 --memory=1K", ""]
)
def test_sort_runs_on_the_device(device, words, tmp_path):
    if device == "cpu":
        pytest.skip("the CPU's sorts launch no kernel")
    given = np.array([3, 1, 2] * 100, "f4").tobytes() if words else b"3\n1\n2\n"
    env = {**os.environ, "SHOAL_TRACE": str(tmp_path / "trace.json")}
    output = sort(*words.split(), "--device", device, stdin=given, env=env)
    assert output == sort(*words.split(), stdin=given)
    assert '"grid"' in (tmp_path / "trace.json").read_text()


def test_auto_sorts_text():
    assert sort("--device=auto", "--algorithm=bitonic", stdin=b"3\n1e0\n2\n") == b"1e0\n2\n3\n"


@pytest.mark.parametrize("command", ["sort", "bench"])
def test_wrong_choices_are_named(command):
    assert_fails(shoal(command, "--device=tpu"), 2, "'tpu' names no device")
    assert_fails(shoal(command, "--algorithm=heap"), 2, "not 'heap'")
    assert_fails(shoal(command, "--device=opencl:999"), 3)


def test_bench_times_kernels_and_transfers_apart(device):
    if is_simulator(device):
        pytest.skip("a simulator is too slow to time")
    report = json.loads(bench(f"--json --sizes 3000,100 --device {device} --algorithm all"))
    assert report["verified"] is True
    assert [each["selector"] for each in report["devices"]] == [device]
    assert [(row["n"], row["device"], row["algorithm"]) for row in report["results"]] == list(
        itertools.product([3000, 100], [device], ALGORITHMS)
    )
    for row in report["results"]:
        parts = [row["kernel_ns_per_key"], row["transfer_ns_per_key"]]
        assert parts == [None, None] if device == "cpu" else min(parts) >= 0
    crossovers = report["crossovers"]
    assert [each["algorithm"] for each in crossovers] == ([] if device == "cpu" else ALGORITHMS)
    for each in crossovers:
        assert each["n"] == 3000
        assert each["overtakes_from"] in [None, *(3000 >> halvings for halvings in range(12))]


def test_bench_shows_every_device():
    table = bench("--sizes 3000 --device all")
    assert re.findall(r"^f32 +3000 +uniform +(\S+) +auto ", table, re.M) == SELECTORS
    assert re.findall(r"^(\S+) \(auto\) .* the CPU ", table, re.M) == SELECTORS[1:]
