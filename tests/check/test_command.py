"""The command's reports and options, and the page that shows them."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from checking import HERE, ROOT, check, check_source, report_of
from command import assert_fails, shoal

PAGE = (ROOT / "docs/check.md").read_text()
SOURCE = """\
__global__ void add(const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0)
        printf("n is %d\\n", n);
    if (i < n)
        y[i] = x[i] + 1;
}

__global__ void slow(int *x, int rounds)
{
    for (int i = 0; i != rounds; i += 2)
        x[blockIdx.x] += 1;
}

__global__ void divides(int *x)
{
    x[1] = 100 / x[0];
}
"""
ADD = "--kernel add --items 4 x=iota:4 y=out:4 n=4"


def fault(kernel, words):
    usual = "in=iota:128 out=out:128 sum=zeros:128 n=128"
    return check("faults.cu", f"--kernel {kernel} {words} {usual}", cwd=HERE)


def test_the_page_shows_real_output():
    Path("reverse.cu").write_text(re.search(r"```cuda\n(.*?)```", PAGE, re.DOTALL)[1])
    transcripts = re.findall(r"```console\n\$ shoal (.*?)\n(.*?)```", PAGE, re.DOTALL)
    assert len(transcripts) == 2
    for command, printed in transcripts:
        result = shoal(*shlex.split(command))
        assert (result.returncode, result.stdout.decode(), result.stderr) == (1, printed, b"")


def test_the_page_shows_the_example_which_finds_its_race():
    shown = re.search(r"```c\n(.*?)```", PAGE, re.DOTALL)[1]
    assert shown.strip() in (ROOT / "examples/check.c").read_text()
    result = subprocess.run([Path(os.environ["SHOAL_EXAMPLES"], "check")], capture_output=True)
    assert result.returncode == 1
    assert result.stdout.startswith(b"<source>:1: error: race on total[0] between blocks")


def test_results_are_those_of_one_launch():
    np.save("y.npy", np.float32([1, 2, 3, 4]))
    result = check_source(SOURCE, f"{ADD} --print y --save y=saved.npy --expect y=y.npy")
    assert (result.returncode, result.stdout, result.stderr) == (0, b"n is 4\ny = 1 2 3 4\n", b"")
    assert list(np.load("saved.npy")) == [1, 2, 3, 4]


def test_a_wrong_value_fails_too():
    np.save("y.npy", np.float32([1, 2, 3, 5]))
    result = check_source(SOURCE, f"{ADD} --expect y=y.npy --json")
    assert report_of(result)["faults"] == 0
    assert result.returncode == 1
    assert result.stderr.startswith(b"n is 4\n")


@pytest.mark.parametrize(("items", "sizes"), [(4, [32, 256]), (1024, [32, 256, 1024])])
def test_block_sizes_by_items(items, sizes):
    words = ADD.replace("--items 4", f"--items {items}")
    assert report_of(check_source(SOURCE, f"{words} --json"))["block_threads"] == sizes


def test_a_finding_names_the_size_that_showed_it():
    assert b"(with blocks of 7)\n" in fault("is_right_only_for_one_thread", "--grid 2").stdout


def test_positions_have_as_many_axes_as_the_launch():
    text = fault("transposes_without_a_barrier", "--grid 1,2 --block 8,8").stdout.decode()
    assert re.search(r"^faults.cu:\d+: note: block \(0,0\), thread \(1,0\) reads it", text, re.M)


def test_a_fault_in_a_built_in_header_is_at_the_callers_line():
    source = """#include <cooperative_groups.h>
        template <int N> __global__ void some(int *x) {
            if (threadIdx.x < N)
                cooperative_groups::this_thread_block().sync();
            x[threadIdx.x] = 1; }"""
    result = check_source(source, "--kernel some<4> --block 8 x=out:8")
    assert result.stdout.startswith(b"k.cu:4: error: divergent barrier")


def test_ranges():
    (gaps,) = report_of(fault("skips_the_edges", "--grid 2 --block 64 --json"))["findings"]
    assert [(each["offset"], each["length"]) for each in gaps["ranges"]] == [
        (0, 1),
        (63, 2),
        (127, 1),
    ]
    assert gaps["message"].endswith("out[0, 63..64, 127]")


def test_findings_repeat():
    outputs = {fault("scans_in_place", "--grid 2 --block 64").stdout for _ in range(3)}
    assert len(outputs) == 1


def test_an_endless_kernel_saves_nothing():
    words = "--kernel slow --block 1 x=zeros:1 rounds=1 --time-limit 0.05 --save x=x.npy --print x"
    result = check_source(SOURCE, words)
    assert result.returncode == 1
    assert result.stdout.startswith(b"k.cu:12: error: the kernel did not end within the time limit")
    assert b"x =" not in result.stdout
    assert not Path("x.npy").exists()


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="only x86-64 traps it")
def test_a_division_by_zero_is_a_finding():
    result = check_source(SOURCE, "--kernel divides --block 1 x=zeros:2")
    assert result.stdout.startswith(b"k.cu:18: error: the kernel crashed: an integer division")


def test_another_device_is_only_noted():
    result = check_source(SOURCE, f"{ADD} --device cuda")
    assert result.returncode == 0
    assert b"checking on the CPU, not on cuda" in result.stderr


def test_settings_may_come_from_a_file():
    Path("settings.json").write_text('{"time-limit": 0.05, "block": 1}')
    words = "--kernel slow x=zeros:1 rounds=1 --config settings.json"
    assert b"time limit of 0.05 s" in check_source(SOURCE, words).stdout


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        (f"{ADD} --time-limit 0", "--time-limit"),
        (f"{ADD} --time-limit soon", "soon"),
        ("--kernel add --grid 2 x=iota:4 y=out:4 n=4", "give a block size"),
        (f"{ADD} --shared 300000", "block memory"),
    ],
)
def test_wrong_usage(words, phrase):
    assert_fails(check_source(SOURCE, words), 2, phrase)


@pytest.mark.parametrize("variable", ["SHOAL_CHECK", "SHOAL_CHECK_TIME_LIMIT"])
def test_a_variable_that_makes_no_sense_is_reported(variable):
    assert_fails(check_source(SOURCE, ADD, env=os.environ | {variable: "yes"}), 2, variable)
