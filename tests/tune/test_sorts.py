"""`shoal tune sort`. The budget leaves no time to compile any but the default kernels."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from command import assert_fails, shoal

DEVICES = json.loads(shoal("devices", "--json").stdout)["devices"]


@pytest.mark.skipif(all(each["backend"] != "opencl" for each in DEVICES), reason="needs OpenCL")
def test_parameters_and_crossovers_are_saved_and_sorts_stay_right():
    words = "tune sort --device opencl --type u32 --items 300 --budget 0.001 --json"
    result = shoal(*words.split(), timeout=600)
    assert (result.returncode, result.stderr) == (0, b"")
    sorts = json.loads(result.stdout)["sorts"]
    assert [(each["value_size"], each["saved"]) for each in sorts] == [(0, True), (4, True)]
    files = [path.read_text() for path in Path(os.environ["SHOAL_CACHE_DIR"], "tuning").iterdir()]
    for each, kind in zip(sorts, ("keys", "pairs"), strict=True):
        (text,) = [text for text in files if f"subject sort 32-bit {kind}\n" in text]
        chosen = each["radix"]["best"]["parameters"] | each["bitonic"]["best"]["parameters"]
        chosen |= {"radix_from": each["radix_from"]}
        chosen |= {"device_from": each["device_from"] or 2**63 - 1}
        assert all(f"\n{name} = {value}\n" in text for name, value in chosen.items())
        assert each["radix_timings"][-1]["n"] == each["device_timings"][-1]["n"] == 300

    keys = np.random.default_rng(1).integers(0, 2**32, 300, np.uint32)
    result = shoal("sort", "--type", "u32", "--device", "opencl", stdin=keys.tobytes())
    assert result.stdout == np.sort(keys).tobytes()


def test_the_cpu_has_nothing_to_tune():
    result = shoal("tune", "sort", "--device", "cpu")
    assert (result.returncode, b"nothing to tune" in result.stdout) == (0, True)
    assert json.loads(shoal("tune", "sort", "--device", "cpu", "--json").stdout)["sorts"] == []


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("keys.npy", "makes its own keys"),
        ("--sweep block=1", "--sweep is for kernels"),
        ("-D A=1", "--define is for kernels"),
        ("--type f33", "unknown type"),
        ("--device abacus", "abacus"),
    ],
)
def test_bad_input(words, phrase):
    assert_fails(shoal("tune", "sort", *words.split()), 2, phrase)
