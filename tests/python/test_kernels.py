"""Compiling, launching and checking kernels, and the examples of the manual."""

import dataclasses
import doctest
import json
import os
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import shoal

ROOT = Path(__file__).resolve().parents[2]
SOURCE = """
typedef struct { int width; float *cells; short pad[2]; } Row;
__constant__ float weights[3] = {1, 2, 3};

__global__ void axpy(float a, float *x, float *y, unsigned n)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}
__global__ void weigh(Row row)
{
    for (int i = 0; i < row.width; i++)
        row.cells[i] = weights[i] + row.pad[1];
}
__global__ void echo(unsigned long long *out, unsigned long long value, const int *maybe)
{
    *out = maybe ? *maybe : value;
}
"""
FAULTY = """
__global__ void stray(int *x, long at) { x[at] = 1; }
__global__ void flag(int *x) { *x = 1; }
__global__ void endless(volatile int *x) { while (!*x) {} }
"""


@pytest.fixture(scope="module")
def program():
    return shoal.compile(SOURCE)


@pytest.fixture
def axpy(program):
    return lambda *arguments: program.kernel("axpy").launch(*arguments, items=arguments[-1])


def floats(n):
    return np.arange(n, dtype=np.float32)


def test_the_manual():
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert tried > 0
    assert failed == 0


def test_devices_are_those_of_the_command():
    printed = subprocess.check_output([os.environ["SHOAL"], "devices", "--json"])
    listed = json.loads(json.dumps([dataclasses.asdict(each) for each in shoal.devices()]))
    for ours, theirs in zip(listed, json.loads(printed)["devices"], strict=True):
        # PoCL's memory limits follow what is free at the moment.
        for each in (ours, theirs):
            assert each.pop("memory") >= each.pop("max_buffer") > 0
        assert ours == theirs


def test_launch_on_every_device(device):
    x, y = floats(1000), floats(1000)
    kernel = shoal.compile(SOURCE, device=device, kernels=["axpy"]).kernel()
    kernel.launch(2, x, y, np.int64(1000), items=1000)
    assert y.tolist() == list(range(0, 3000, 3))


def test_signature(program):
    assert [kernel.name for kernel in program.kernels] == ["axpy", "weigh", "echo"]
    maybe = program.kernel("echo").parameters[2]
    assert (maybe.name, maybe.dtype, maybe.is_pointer, maybe.is_const) == ("maybe", "i4", 1, 1)
    assert "axpy(float a, float *x, float *y, unsigned n)" in repr(program.kernel("axpy"))


def test_strided_swapped_and_read_only_arrays(axpy):
    x = floats(6).reshape(2, 3).T
    x.flags.writeable = False
    whole = np.zeros(12, ">f4")
    axpy(1.0, x, whole[::2], 6)
    assert whole.tolist() == [0, 0, 3, 0, 1, 0, 4, 0, 2, 0, 5, 0]


def test_one_array_twice_and_overlaps(axpy):
    x = floats(4)
    axpy(1, x, x, 4)
    assert x.tolist() == [0, 2, 4, 6]
    with pytest.raises(shoal.ArgumentError, match="x and y overlap"):
        axpy(1, x[:3], x[1:], 3)
    axpy(1, x[::2], x[1::2], 2)
    assert x.tolist() == [0, 2, 4, 10]


@pytest.mark.parametrize("y", [[0, 0], np.frombuffer(bytes(8), np.float32)])
def test_a_lost_write_is_an_error(axpy, y):
    with pytest.raises(shoal.ArgumentError, match="wrote to y"):
        axpy(1, [1, 2], y, 2)


def test_null_pointers_and_wide_integers(program):
    out = np.zeros(1, np.uint64)
    program.kernel("echo").launch(out, 2**64 - 1, None, grid=1, block=1)
    assert out[0] == 2**64 - 1
    program.kernel("echo").launch(out, 0, [7], grid=(1, 1), block=(1, 1, 1))
    assert out[0] == 7
    program.kernel("echo").launch(out, 9, None, grid=(1, 0), block=1)
    assert out[0] == 7
    with pytest.raises(shoal.ArgumentError, match="can't hold"):
        program.kernel("echo").launch(out, 0, [0.5], grid=1, block=1)


def test_structs_and_variables():
    program, cells = shoal.compile(SOURCE), floats(3)
    weigh = program.kernel("weigh")
    weigh.launch({"cells": cells, "width": 3, "pad": (0, 10)}, grid=1, block=1)
    assert cells.tolist() == [11, 12, 13]
    program.write("weights", [5, 6])
    assert program.read("weights").tolist() == [5, 6, 3]
    weigh.launch((2, cells, (0, 0)), grid=1, block=1)
    assert cells.tolist() == [5, 6, 13]
    with pytest.raises(TypeError, match="members"):
        weigh.launch({"width": 3}, grid=1, block=1)
    with pytest.raises(shoal.ArgumentError, match="12 bytes"):
        program.write("weights", floats(4))


def test_a_variable_takes_what_a_pointer_takes():
    program = shoal.compile("__device__ int pair[2]; __global__ void clear() { pair[0] = 0; }")
    program.write("pair", memoryview(np.array([4, 5], np.int32)))
    with pytest.raises(TypeError, match="masked"):
        program.write("pair", np.ma.array([1, 2], np.int32, mask=[0, 1]))
    with pytest.raises(shoal.ArgumentError, match="can't hold"):
        program.write("pair", [2**40])
    assert program.read("pair").tolist() == [4, 5]
    with pytest.raises(shoal.ArgumentError, match="heights"):
        program.read("heights")


def test_a_file_with_a_template_and_a_header(tmp_path):
    (tmp_path / "headers").mkdir()
    (tmp_path / "headers/base.h").write_text("#define BASE 40\n")
    path = tmp_path / "fill.cu"
    path.write_text(
        '#include "base.h"\n'
        "template <class T, int N> __global__ void fill(T *x) { *x = BASE + N * ON; }\n"
    )
    program = shoal.compile(
        path,
        kernels=["fill<short, 2>"],
        include_folders=[tmp_path / "headers"],
        definitions={"ON": True},
    )
    x = np.zeros(1, np.int16)
    program.kernel("fill<short,2>").launch(x, grid=1, block=1)
    assert x[0] == 42
    with pytest.raises(shoal.ArgumentError, match="Path"):
        shoal.compile(str(path))


@pytest.mark.parametrize(
    ("arguments", "size", "error", "words"),
    [
        ((1, floats(1), floats(1)), {"items": 1}, TypeError, "4 arguments, not 3"),
        ((1, np.zeros(1), floats(1), 1), {"items": 1}, TypeError, "float32, not float64"),
        ((1, 2.0, floats(1), 1), {"items": 1}, TypeError, "takes an array"),
        (("1", None, None, 0), {"items": 1}, TypeError, "takes a number"),
        ((1, None, None, 0.5), {"items": 1}, TypeError, "takes an integer"),
        ((1, None, None, -1), {"items": 1}, shoal.ArgumentError, "-1"),
        ((1, None, None, 2**70), {"items": 1}, shoal.ArgumentError, "can't hold"),
        ((1, None, None, 0), {}, TypeError, "grid or items"),
        ((1, None, None, 0), {"grid": -1, "block": 1}, shoal.ArgumentError, "grid"),
        ((1, None, None, 0), {"grid": 1, "block": (1, 0)}, shoal.ArgumentError, "block"),
        ((1, None, None, 0), {"grid": 1, "block": 5000}, shoal.Error, "5000"),
    ],
)
def test_bad_launches(program, arguments, size, error, words):
    with pytest.raises(error, match=words):
        program.kernel("axpy").launch(*arguments, **size)


def test_bad_programs(program):
    with pytest.raises(shoal.CompileError, match=r"bad\.cu:2") as caught:
        shoal.compile("__global__ void k(int *x)\n{ *x = missing; }", file_name="bad.cu")
    assert type(pickle.loads(pickle.dumps(caught.value))) is shoal.CompileError
    with pytest.raises(shoal.CompileError, match="absent"):
        shoal.compile(Path("absent.cu"))
    for name in (None, "saxpy"):
        with pytest.raises(shoal.ArgumentError, match="axpy, weigh, echo"):
            program.kernel(name)


def test_threads_share_a_kernel(axpy):
    def scale(a):
        y = np.zeros(5000, np.float32)
        axpy(a, floats(5000), y, 5000)
        return np.array_equal(y, a * floats(5000))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(scale, range(16)))


def test_check_survives_a_stray_write():
    stray = shoal.compile(FAULTY, file_name="faulty.cu").kernel("stray")
    for index in (4, 1 << 40):
        (finding,) = stray.check(np.zeros(4, np.int32), index, grid=1, block=1)
        assert (finding.kind, finding.file, finding.line) == ("out-of-bounds", "faulty.cu", 2)
        assert str(finding).startswith("faulty.cu:2")
    (finding,) = stray.check(np.zeros(4, np.int32), 4, grid=1, block=1)
    assert (finding.name, finding.index, finding.parties[0].action) == ("x", 4, "write")


def test_check_keeps_notes_apart_and_ends_in_time():
    program, x = shoal.compile(FAULTY), np.zeros(1, np.int32)
    (finding,) = program.kernel("endless").check(x, grid=1, block=1, time_limit=0.1)
    assert finding.kind == "timeout"
    assert program.kernel("flag").check(x, grid=2, block=1) == []
    (note,) = program.kernel("flag").check(x, grid=2, block=1, notes=True)
    assert (note.kind, note.is_fault, x[0]) == ("same-value", False, 1)
