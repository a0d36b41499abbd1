"""`shoal tune` on kernel files. No test depends on which of two like candidates is faster."""

import json
import os
import pty
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import COMMAND, assert_fails, shoal

# Each block count above 100 has a fault of its own, which takes no further compilation.
SOURCE = """
// The blocks share x.
#if STEP == 3
#error STEP must divide the tile
#endif
__global__ void twice(float *x, uint n, uint *shape)
{
    shoal_range mine = shoal_split(n, gridDim.x, blockIdx.x, 1);
    SHOAL_FOR(i, mine.length) {
        x[mine.offset + i] *= 2;
    }
    if (blockIdx.x > 0 || threadIdx.x > 0)
        return;
    shape[0] = gridDim.x;
    shape[1] = blockDim.x;
    printf("noise\\n");
    if (gridDim.x == 101)
        x[0] += 0.001f;
    if (gridDim.x == 102)
        x[n] = 1;
    if (gridDim.x == 103)
        shape[(size_t)n << 40] = 1;
    while (gridDim.x == 104)
        atomicAdd(shape, 0u);
}
"""
ARGUMENTS = "x=iota:8 n=8 shape=zeros:2"
# No size but 5 blocks of 2 gives x[0] = 1, so these have no rivals.
PICKY = """__global__ void k(int *x, uint n, uint *shape) {
    SHOAL_FOR(i, blockIdx.x == 0) {
        x[0] = gridDim.x == 5 && blockDim.x == 2;
        shape[0] = gridDim.x;
        shape[1] = blockDim.x;
    } }"""
# Blocks of `slow` threads take thousands of times as long. If `picky`, only grids of 5 agree.
UNEVEN = """__global__ void k(uint slow, bool picky, int *x, uint *shape) {
    SHOAL_FOR(i, blockIdx.x == 0) {
        for (int turn = 0; blockDim.x == slow && turn < 10000000; turn++)
            atomicAdd(x, 1 - turn % 2 * 2);
        x[0] = picky && gridDim.x != 5;
        shape[0] = gridDim.x;
        shape[1] = blockDim.x;
    } }"""


def command(name, words, source=SOURCE, **options):
    Path("k.cu").write_text(source)
    return shoal(name, "k.cu", *shlex.split(words), **options)


def tune(words, arguments=f"{ARGUMENTS} --ignore shape", **options):
    """Unless the words set limits, the search ends by itself, however busy the machine is."""
    return command("tune", f"--budget 1000 --time-limit 1000 {arguments} {words}", **options)


def report_of(words, code=0, **options):
    result = tune(f"{words} --json", **options)
    assert result.returncode == code, result.stderr.decode()
    return json.loads(result.stdout)


def by_grid(report):
    return {each["grid"][0]: each for each in report["candidates"]}


def shape_of(words, source):
    result = command("run", f"{words} --print shape --json", source)
    return json.loads(result.stdout)["buffers"]["shape"]["values"]


def test_faulty_candidates_are_rejected_and_the_search_goes_on():
    report = report_of("--sweep grid=2,101,102,103,4e9,4")
    outcomes = {grid: (c["verdict"], c.get("reason")) for grid, c in by_grid(report).items()}
    assert outcomes.pop(2) == outcomes.pop(4) == ("accepted", None)
    for grid, verdict, words in [
        (101, "differs", "x[0] is 0.001, not 0"),
        (102, "failed", "wrote to x[8]"),
        (103, "failed", "crashed"),
        (4 * 10**9, "refused", "too large"),
    ]:
        assert outcomes[grid][0] == verdict
        assert words in outcomes[grid][1] or grid == 103  # a sanitizer may catch the crash first
    assert report["reference"]["grid"] == [2, 1, 1]
    assert report["best"] == report["candidates"][0]
    assert report["best"]["runs"] >= 3
    assert (report["version"], report["kernel"], report["combinations"]) == (1, "twice", 6)


def test_an_endless_candidate_is_stopped_and_the_search_goes_on():
    # The limit doesn't hold for the reference, so no right candidate can pass it.
    best, endless = report_of("--sweep grid=2,104 --time-limit 0.1 --no-save")["candidates"]
    assert (endless["grid"][0], endless["verdict"]) == (104, "failed")
    assert "time limit" in endless["reason"]
    assert best["runs"] >= 9  # the race's, which comes last


def test_tolerance_and_ignoring():
    assert report_of("--grid 1 --sweep grid=101 --tolerance 0.01")["best"]["grid"][0] == 101
    report = report_of("--grid 1 --sweep grid=2,3", code=1, arguments=ARGUMENTS)
    assert (report["best"], report["saved"]) == (None, False)
    assert "shape[0] is 2, not 1" in by_grid(report)[2]["reason"]


def test_expected_output_replaces_the_reference():
    np.save("x.npy", 2 * np.arange(8, dtype=np.float32))
    report = report_of("--grid 101 --sweep grid=101,3 --expect x=x.npy --print x --save x=y.npy")
    assert report["best"]["grid"][0] == report["reference"]["grid"][0] == 3
    assert report["buffers"]["x"]["values"] == np.load("y.npy").tolist() == [*range(0, 16, 2)]
    assert_fails(tune("--sweep grid=101 --expect x=x.npy"), 1, "no candidate is as expected")


def test_a_reference_that_does_not_repeat_is_explained():
    source = "__device__ long next() { static long n; return ++n; }\n"
    source += "__global__ void k(long *t) { SHOAL_FOR(i, 1) { t[0] = next(); } }"
    result = tune("--sweep grid=1", arguments="t=zeros:1", source=source)
    assert_fails(result, 1, "same settings disagree", "--ignore")


def test_later_runs_use_what_was_saved_for_the_same_problem():
    def shape(words):
        return shape_of(words, PICKY)

    sizes = "--grid 5 --block 2 --sweep grid=5 --sweep block=2"
    assert not report_of(f"{sizes} --no-save", source=PICKY)["saved"]
    assert shape(ARGUMENTS) == [1, 1]
    assert report_of(sizes, source=PICKY)["saved"]
    assert shape(ARGUMENTS) == [5, 2]
    assert shape(f"{ARGUMENTS} --grid 6") == [6, 2]
    assert shape(f"{ARGUMENTS} --grid 6 --block 1") == [6, 1]
    assert shape("x=iota:9 n=8 shape=zeros:2")[0] == 1
    assert shape("x=iota:8 n=7 shape=zeros:2")[0] == 1

    report = report_of("--sweep grid=5 --no-save --print shape", source=PICKY)
    assert report["buffers"]["shape"]["values"] == [5, 1]

    (saved,) = Path(os.environ["SHOAL_CACHE_DIR"], "tuning").iterdir()
    saved.write_text(saved.read_text().replace("= 2 1 1", "= 3 1 1"))
    assert shape(ARGUMENTS) == [1, 1]


@pytest.mark.parametrize(
    ("problem", "words", "phrase", "shape"),
    [
        ("slow=2 picky=0", "", "the untuned block, so it was not saved", [1, 1]),
        ("slow=2 picky=0", "--block 2", "the untuned block, so it was not saved", [1, 1]),
        ("slow=2 picky=1", "--sweep grid=5", "the untuned block, so that takes its place", [5, 1]),
        ("slow=1 picky=0", "", "--block 2\nSaved for later launches", [1, 2]),
    ],
)
def test_sizes_are_saved_only_if_they_beat_the_untuned_ones(problem, words, phrase, shape):
    arguments = f"{problem} x=zeros:1 shape=zeros:2"
    # The comparison is made even if the search has spent the budget.
    words += " --ignore shape --sweep block=2 --budget 0.001"
    result = tune(words, arguments, source=UNEVEN)
    assert (result.returncode, result.stderr) == (0, b"")
    assert phrase in result.stdout.decode()
    assert shape_of(arguments, UNEVEN) == shape


def test_macros_memory_and_the_config():
    words = "-D STEP=9 --sweep STEP=3,4 --sweep memory=shared --sweep grid=7 --write-config c.json"
    best, broken = report_of(words)["candidates"]
    assert (best["define"], best["memory_kind"]) == ({"STEP": "4"}, "shared")
    assert broken["verdict"] == "refused"
    assert "k.cu:4: error" in broken["reason"]
    config = json.loads(Path("c.json").read_text())
    assert (config["grid"], config["define"], config["memory-kind"]) == (7, {"STEP": 4}, "shared")
    assert b"shape = 7 1\n" in shoal("run", "--config", "c.json", "--print", "shape").stdout

    Path("d.json").write_text('{"sweep": {"grid": [2, 3]}, "ignore": ["shape"], "budget": 20}')
    result = shoal("tune", "--config", "c.json", "--config", "d.json", "--json")
    assert sorted(by_grid(json.loads(result.stdout))) == [2, 3]


def test_a_macro_without_a_default_takes_its_first_value():
    source = "__global__ void k(int *x) { SHOAL_FOR(i, 1) { x[0] = WIDTH > 0; } }"
    report = report_of("--sweep WIDTH=1,0", arguments="x=zeros:1", source=source)
    assert [each["verdict"] for each in report["candidates"]] == ["accepted", "differs"]
    assert not report["saved"]


def test_too_few_blocks_are_no_reference():
    source = """__global__ void k(int *y) {
        SHOAL_FOR(i, blockIdx.x < 4) { y[blockIdx.x] = 1; } }"""
    report = report_of("--sweep grid=1,2,4", arguments="y=out:4", source=source)
    assert report["best"]["grid"][0] == report["reference"]["grid"][0] == 4
    result = tune("--grid 2 --sweep grid=2", arguments="y=out:4", source=source)
    assert (result.returncode, b"left y[2] unwritten" in result.stderr) == (0, True)


def test_templates_structs_and_variables_are_restored_in_each_build():
    source = """struct Row { float *x; int n; };
        __device__ int calls;
        template <typename T> __global__ void k(Row row, T more) {
            SHOAL_FOR(i, 1) { row.x[row.n - 1] += more + ++calls + 0 * STEP; } }"""
    arguments = "--kernel 'k<float>' row.x=iota:2 row.n=2 more=10"
    report = report_of("--sweep STEP=1,2 --print row.x", arguments=arguments, source=source)
    assert [each["verdict"] for each in report["candidates"]] == ["accepted"] * 2
    assert report["buffers"]["row.x"]["values"] == [0, 12]


def test_without_sweeps_the_open_sizes_are_searched_within_the_budget():
    report = report_of("--block 1 --budget 3")
    assert {each["block"][0] for each in report["candidates"]} == {1}
    assert report["combinations"] >= 9
    report = report_of("--budget 0.001")
    assert report["combinations"] > 80
    assert report["trials"] == 1
    assert report["best"] == report["reference"]


def test_the_table_the_plot_and_progress():
    Path("k.cu").write_text(SOURCE)
    words = f"tune k.cu {ARGUMENTS} --ignore shape --sweep grid=2,3,101".split()
    screen, terminal = pty.openpty()
    result = subprocess.run([COMMAND, *words], stdout=subprocess.PIPE, stderr=terminal, check=True)
    os.close(terminal)
    assert b"of 3 candidates" in os.read(screen, 4096)
    os.close(screen)
    text = result.stdout.decode()
    for phrase in ("speed-up", "  best", "101  differs: ", "each grid:", "###", "Best: --grid "):
        assert phrase in text
    assert "noise" not in text
    assert shoal(*words).stderr == b""


def test_nowhere_to_save_is_a_warning():
    result = tune("--sweep grid=1 --json", env={**os.environ, "SHOAL_CACHE_DIR": "/dev/null/x"})
    assert (result.returncode, json.loads(result.stdout)["saved"]) == (0, False)
    assert b"nothing was saved" in result.stderr


@pytest.mark.parametrize(
    ("words", "code", "phrase"),
    [
        ("--sweep blok=1", 2, "did you mean 'block'?"),
        ("--sweep blocks=1", 2, "did you mean 'block'?"),
        ("--sweep =1", 2, "nor a macro"),
        ("--sweep STE=1", 2, "nor a macro"),
        ("--sweep TILE=1", 2, "nor a macro that k.cu uses"),
        ("--sweep STEP", 2, "needs values"),
        ("--sweep STEP=1,,2", 2, "empty value"),
        ("--sweep block=0", 2, "not '0'"),
        ("--sweep block=1x2x3x4", 2, "one to three sizes"),
        ("--sweep memory=fast", 2, "device or shared"),
        ("--sweep grid=1 --sweep grid=2", 2, "more than once"),
        ("--sweep grid=" + ",".join(map(str, range(1, 70))), 2, "64 values"),
        ("--items 8 --sweep grid=2", 2, "can't be swept"),
        ("--items 0", 2, "nothing to time"),
        ("--budget -1", 2, "seconds above 0"),
        ("--ignore y", 2, "no parameter 'y'"),
        ("--ignore n", 2, "n is a scalar"),
        ("--device abacus", 2, "abacus"),
        ("--write-config absent/c.json", 2, "absent/c.json"),
        ("--save x=-", 2, "name a file"),
        ("-D STEP=3", 2, "STEP must divide"),
        ("--sweep grid=4e9", 2, "no candidate ran"),
        ("--grid 102 --sweep grid=2", 3, "wrote to x[8]"),
    ],
)
def test_bad_input(words, code, phrase):
    assert_fails(tune(words), code, phrase)
