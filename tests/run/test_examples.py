"""Every example on every device, against NumPy."""

import os
import re
import shlex
import subprocess

import numpy as np
import pytest
from command import shoal
from launching import ROOT, describe, is_simulator, launch, output_of
from numpy.testing import assert_array_equal

EXAMPLES = ROOT / "examples"
# A command after "$ ", perhaps continued by backslashes, and the lines that it prints.
TRANSCRIPT = re.compile(r"^\$ shoal (run (?:.*\\\n)*.*)\n((?:\w+ = .*\n)+)", re.MULTILINE)


def random_integers(shape, dtype, low, high):
    return np.random.default_rng(1).integers(low, high, shape).astype(dtype)


def long_length(device):
    return 3003 if is_simulator(device) else 1000003


def need_wide_atomics(device):
    if "atomics-64" not in describe(device)["features"]:
        pytest.skip(f"{device} lacks 64-bit atomics")


@pytest.mark.parametrize(
    "path",
    [*sorted(EXAMPLES.glob("*.cu")), ROOT / "docs/kernels.md", ROOT / "docs/config.md"],
    ids=lambda path: path.name,
)
def test_commands_print_what_the_text_says(device, path):
    if path.stem in ("reduction", "ring_producers"):
        need_wide_atomics(device)
    transcripts = TRANSCRIPT.findall(re.sub(r"(?m)^ \* ", "", path.read_text()))
    assert transcripts
    for command, printed in transcripts:
        words = shlex.split(command.replace("\\\n", ""))
        assert output_of(shoal(*words, "--device", device, cwd=ROOT)) == printed


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("vector_add", "--items {n}"),
        ("vector_add_tiles", "--grid 128"),
        ("vector_add_tiles", "--grid 3 --block 48"),
        ("vector_add_ascend", "--grid 8"),
    ],
)
def test_vector_add(device, name, options):
    for n in (0, 1, 257, long_length(device)):
        x, y = np.random.default_rng(n).random((2, n), np.float32)
        path = EXAMPLES / f"{name}.cu"
        after = launch(path, device, options.format(n=n), x=x, y=y, z=f"out:{n}", n=n)
        assert_array_equal(after["z"], x + y)


@pytest.mark.parametrize("name", ["ring_slots", "ring_slots_ascend"])
def test_ring_slots(device, name):
    for n, capacity in ((6, 4), (5, 1), (long_length(device), 100)):
        after = launch(
            EXAMPLES / f"{name}.cu",
            device,
            f"--items {n}",
            counter="zeros:1",
            tickets=f"out:{n}",
            capacity=capacity,
            n=n,
        )
        assert_array_equal(np.sort(after["tickets"]), np.sort(np.arange(n) % capacity))
        assert after["counter"] == [n % capacity]


@pytest.mark.parametrize("capacity", [33, 1000])
def test_ring_producers(device, capacity):
    need_wide_atomics(device)
    x = random_integers(1000, np.float32, 0, 10)
    wanted = set(np.flatnonzero(x > 6))
    after = launch(
        EXAMPLES / "ring_producers.cu",
        device,
        "--items 1000",
        x=x,
        n=x.size,
        threshold=6,
        ring=f"ring:{capacity}",
        refused="zeros:1",
    )
    assert len(set(after["ring"]) & wanted) == after["ring"].size == min(capacity, len(wanted))
    assert after["refused"] == [len(wanted) - after["ring"].size]


@pytest.mark.parametrize("options", ["--grid 13", "--grid 2 --block 48"])
def test_reduction(device, options):
    need_wide_atomics(device)
    x = random_integers(long_length(device), np.int32, -(2**30), 2**31)
    after = launch(EXAMPLES / "reduction.cu", device, options, x=x, n=x.size, total="zeros:1")
    assert after["total"] == [x.sum(dtype=np.int64)]


@pytest.mark.parametrize("options", ["--grid 13", "--grid 2 --block 48"])
def test_histogram(device, options):
    x = random_integers(long_length(device), np.uint8, 0, 256)
    after = launch(EXAMPLES / "histogram.cu", device, options, x=x, n=x.size, counts="zeros:256")
    assert_array_equal(after["counts"], np.bincount(x, minlength=256))


@pytest.mark.parametrize("options", ["--grid 3", "--grid 3 --block 48"])
def test_scan(device, options):
    for n in (1, 256, 777):
        x = random_integers((3, n), np.int32, -1000, 1000)
        after = launch(EXAMPLES / "scan.cu", device, options, x=x, y=f"out:{x.size}", n=n)
        assert_array_equal(after["y"].reshape(3, n), x.cumsum(axis=1))


def test_transpose(device):
    for rows, columns in ((1, 33), (64, 32), (45, 70)):
        matrix = random_integers((rows, columns), np.float32, 0, 10**6)
        options = f"--grid {-(-columns // 32)},{-(-rows // 32)} --block 32,8"
        arguments = {"in": matrix, "out": f"out:{matrix.size}", "rows": rows, "columns": columns}
        after = launch(EXAMPLES / "transpose.cu", device, options, **arguments)
        assert_array_equal(after["out"].reshape(columns, rows), matrix.T)


def host_program(name, *words):
    path = os.path.join(os.environ["SHOAL_EXAMPLES"], name)
    return subprocess.run([path, *words], capture_output=True, timeout=120, check=False)


def test_vector_add_host_program(device):
    assert output_of(host_program("vector_add", device)) == "11 22 33 44\n"


@pytest.mark.parametrize("exponent", [1, 9])
def test_bitonic_host_program(device, exponent):
    printed = output_of(host_program("bitonic_sort", device, str(exponent)))
    assert printed.startswith(f"sorted {2**exponent} keys")


def test_buffer_sort_host_program(device):
    assert output_of(host_program("buffer_sort", device)) == "-1 2 3.5 3.5, and 2 3 1 0\n"


def test_the_page_on_device_sorts_quotes_its_example():
    page = (ROOT / "docs/device-sorts.md").read_text()
    example = "".join((EXAMPLES / "buffer_sort.c").read_text().split())
    calls = "".join(page.split("```c")[1].split("```")[0].split()).split(";")
    assert [call for call in calls if call not in example] == ['shoal_device_open("auto",&device)']


@pytest.mark.parametrize("name", ["vector_add", "bitonic_sort", "buffer_sort"])
def test_host_programs_report_errors(name):
    result = host_program(name, "abacus")
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"abacus" in result.stderr


def test_the_host_program_fits_in_30_lines():
    assert (EXAMPLES / "vector_add.c").read_text().count("\n") <= 30
