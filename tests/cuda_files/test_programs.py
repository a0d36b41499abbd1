"""The programs in this folder, run and checked as they are."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from cases import CASES
from command import shoal
from launching import DEVICES

HERE = Path(__file__).resolve().parent
OPENCL = [each["selector"] for each in DEVICES if each["backend"] == "opencl"]


def each_of(cases):
    return pytest.mark.parametrize("case", cases, ids=[f"{c.file} {c.options}" for c in cases])


def launch(command, case, *options):
    words = [*shlex.split(case.options), *options]
    for name, value in case.given.items():
        if isinstance(value, np.ndarray):
            np.save(f"{name}.npy", value)
            value = f"./{name}.npy"
        words.append(f"{name}={value}")
    words += [f"--print={name}" for name in case.expected]
    return shoal(command, HERE / f"{case.file}.cu", "--json", *words)


def expect_values(result, case):
    assert (result.returncode, result.stderr) == (0, b""), (result.stderr + result.stdout).decode()
    buffers = json.loads(result.stdout)["buffers"]
    for name, expected in case.expected.items():
        actual = case.arrange(buffers[name]["values"])
        np.testing.assert_allclose(actual, np.ravel(expected), case.tolerance, case.tolerance)


def test_every_program_has_a_case():
    assert {path.stem for path in HERE.glob("*.cu")} == {case.file for case in CASES}


@each_of([case for case in CASES if not case.races_at])
def test_values_on_the_cpu(case):
    expect_values(launch("run", case), case)


@each_of([case for case in CASES if not case.races_at])
def test_the_checker_finds_nothing(case):
    expect_values(launch("check", case), case)


@each_of([case for case in CASES if case.races_at])
def test_the_checker_finds_real_races(case):
    result = launch("check", case)
    assert result.returncode == 1
    race = next(each for each in json.loads(result.stdout)["findings"] if each["kind"] == "race")
    assert case.races_at in Path(race["file"]).read_text().splitlines()[race["line"] - 1]


@pytest.mark.skipif(not OPENCL, reason="there is no OpenCL device")
@each_of([case for case in CASES if case.is_c])
def test_kernels_in_c_run_on_opencl(case):
    expect_values(launch("run", case, "--device", OPENCL[0]), case)
