"""shoal profile, and SHOAL_TRACE on each device."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from command import assert_fails, shoal
from launching import ROOT, is_simulator, output_of
from trace_file import end_of, named, read_trace

ADD = [
    ROOT / "examples/vector_add.cu",
    "--items",
    1000,
    "x=iota:1000",
    "y=iota:1000",
    "z=out:1000",
    "n=1000",
]
COUNT = '__global__ void count(int *x) { x[blockIdx.x + 2 * blockIdx.y]++; printf("said\\n"); }'


def profile(*words, **options):
    return shoal("profile", *words, **options)


def with_variables(**variables):
    return {**os.environ, **variables}


def test_each_step_has_a_time_and_a_share(device):
    report = json.loads(output_of(profile(*ADD, "--device", device, "--json", "--save=z=z.npy")))
    steps = [(step["kind"], step["name"], step["traffic"]) for step in report["steps"]]
    writes = [("write", name, 8000) for name in "xyz"]
    assert steps == [*writes, ("launch", "add", 12000), ("read", "z", 8000)]
    launch = report["steps"][3]
    assert report["seconds"] == launch["seconds"] > 0
    assert launch["bandwidth"] == pytest.approx(12000 / launch["seconds"], rel=1e-4)
    share = launch["bandwidth"] / report["copy_rate"]
    assert launch["share_of_copy_rate"] == pytest.approx(share, rel=1e-4)
    assert ("cores" in report) == (device == "cpu")
    np.testing.assert_array_equal(np.load("z.npy"), 2 * np.arange(1000))


def test_one_block_leaves_the_other_cores_idle():
    words = [*ADD, "--block", 1000, "--traffic", 5, "--json"]
    report = json.loads(output_of(profile(*words, env=with_variables(SHOAL_THREADS="3"))))
    assert report["imbalance"] == 3
    assert [(core["blocks"], core["idle_share"]) for core in report["cores"][1:]] == [(0, 1)] * 2
    assert report["steps"][3]["traffic"] == 5


def test_repeats_start_alike_and_printing_spoils_no_json():
    Path("k.cu").write_text(COUNT)
    words = ["k.cu", "--grid", "2,2", "--block", 1, "x=iota:4", "--print", "x"]
    result = profile(*words, "--repeats", 3, "--json")
    assert result.stderr == b"said\n" * 12
    report = json.loads(result.stdout)
    assert report["seconds"] == sorted(report["all_seconds"])[1]
    assert [(span["first"], span["count"]) for span in report["blocks"]] == [
        (i, 1) for i in range(4)
    ]
    text = output_of(profile(*words, "--repeats", 3))
    assert "block (1,1,0)" in text
    assert text.endswith("x = 1 2 3 4\n")


def test_the_trace_and_the_timeline(device):
    output_of(profile(*ADD, "--device", device, "--trace", "trace.json", "--svg", "t.svg"))
    slices = read_trace()
    steps = [event["name"] for event in slices if event["cat"] != "block"]
    assert steps == ["write"] * 3 + ["add", "read"]
    (launch,) = named(slices, "add")
    blocks = [event for event in slices if event["cat"] == "block"]
    assert len(blocks) == (launch["args"]["grid"][0] if device == "cpu" else 0)
    assert all(launch["ts"] <= each["ts"] and end_of(each) <= end_of(launch) for each in blocks)
    picture = ElementTree.parse("t.svg").getroot()
    bars = [each for each in picture.iterfind("{*}rect") if each.find("{*}title") is not None]
    assert {"write", "add", "read"} <= {bar[0].text.split(":")[0] for bar in bars}
    assert all(80 <= float(bar.get("x")) <= 901 - float(bar.get("width")) for bar in bars)


def test_a_trace_of_a_run_is_in_causal_order(device):
    output_of(shoal("run", *ADD, "--device", device, env=with_variables(SHOAL_TRACE="trace.json")))
    slices = read_trace()
    (call,), (launch,) = named(slices, "shoal_launch"), named(slices, "add")
    assert end_of(named(slices, "shoal_program_build_file")[0]) <= call["ts"] <= launch["ts"]
    assert launch["args"]["device"] == device


def test_compiling_lies_before_the_launch():
    Path("slow++").write_text(f'#!/bin/sh\nsleep 0.2\nexec {shutil.which("c++")} "$@"\n')
    Path("slow++").chmod(0o700)
    words = [*ADD, "--compiler", "./slow++", "--compiler-flags=-O0", "--json"]
    env = with_variables(SHOAL_TRACE="trace.json", SHOAL_CACHE_DIR=os.path.abspath("cache"))
    report = json.loads(output_of(shoal("run", *words, env=env)))
    (call,), (launch,) = named(read_trace(), "shoal_launch"), named(read_trace(), "add")
    assert launch["ts"] - call["ts"] > 200_000
    assert report["seconds"] == pytest.approx(float(launch["dur"]) / 1e6, rel=1e-4)


def test_the_command_sorts_under_a_trace_or_says_why_not():
    assert shoal("sort", stdin=b"2\n1\n", env=with_variables(SHOAL_TRACE="trace.json")).stdout
    assert any("sort" in event["name"] for event in read_trace())
    assert_fails(shoal("sort", env=with_variables(SHOAL_TRACE="a/b")), 2, "SHOAL_TRACE", "a/b")


@pytest.mark.parametrize(
    ("words", "code", "phrase"),
    [
        ("--svg absent/t.svg", 2, "absent/t.svg"),
        ("--trace -", 2, "needs a file's name"),
        ("--save z=-", 2, "needs a file's name"),
        ("--svg t --trace t", 2, "the same file"),
        ("--repeats 0", 2, "--repeats"),
        ("--items 0", 2, "nothing to profile"),
        ("--block 2048", 2, "1024"),
    ],
)
def test_refusals(words, code, phrase):
    assert_fails(profile(*ADD, *words.split()), code, phrase)
    assert not list(Path().iterdir())


def test_a_faulty_kernel_is_reported_as_by_run():
    assert_fails(profile(*ADD[:5], "z=out:999", "n=1000"), 3, "wrote to z[999]")
    np.save("z.npy", np.zeros(1000, np.float32))
    assert profile(*ADD, "--expect", "z=z.npy").returncode == 1


def shape_of(text):
    """Without what is measured."""
    text = re.sub(r"(?m) on cpu .*|^Hint: .*\n| #+$", "", text)
    return re.sub(r"[\d.]+( [num]?s| [kMG]?B)?", "0", text).split()


def test_the_page_shows_what_is_printed():
    page = (ROOT / "docs/profile.md").read_text()
    command, printed = re.search(r"(?s)\$ shoal (profile .*?)\n(.*?)```", page).groups()
    words = [ROOT / word if word.endswith(".cu") else word for word in shlex.split(command)]
    found = output_of(shoal(*words, env=with_variables(SHOAL_THREADS="2")))
    assert shape_of(found) == shape_of(printed)


def test_the_host_program(device):
    if is_simulator(device):
        pytest.skip("a million threads take a simulator too long")
    words = [os.path.join(os.environ["SHOAL_EXAMPLES"], "profile"), device]
    printed = output_of(subprocess.run(words, capture_output=True, timeout=120, check=False))
    assert re.fullmatch(r"clear took [\d.]+ s, at \d+% of the copy rate\n", printed)
