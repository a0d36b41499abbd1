"""Every fenced block of the manual, run against an installation.

A block's name is PAGE.NUMBER.LANGUAGE, as in sort.2.c for the second C block of sort.md.

- An `sh` block must succeed, and a `console` block must print what it shows. They run among the
  files of the fixture `workplace`.
- A piece of C or a kernel needs a program in surroundings/ that names it and checks its effect.
- Any other needs a test here that names it, or an entry in accounts.py.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from accounts import ELSEWHERE, LEFT_OUT
from driver.options import parse_options
from pages import BLOCKS, HERE, ROOT, need, output_of, page

RUN_ELSEWHERE = {name for names in ELSEWHERE.values() for name in names.split()}
SURROUNDINGS = sorted((HERE / "surroundings").glob("*.c"))
TEXT_FILES = {
    "main.c": BLOCKS["README.1.c"].text,
    "mpi_sort.c": BLOCKS["mpi.1.c"].text,
    "my_program": "#!/bin/sh\nexec shoal run examples/vector_add.cu --items 1 x=iota:1 y=iota:1 "
    "z=out:1 n=1\n",
    "readings.csv": "place,day,value\na,1,2.5\nb,2,7\n",
    "sales.csv": "city,price\nOslo,2\nLima,5\nOslo,7\n",
    "weather.tsv": "day\twind gust\n1\t12\n2\t30\n",
}
ARRAYS = {
    "in.npy": np.arange(9.0)[::-1],
    "prices.npy": np.float32([3, 1, 2]),
    "scores.npy": np.arange(60).reshape(20, 3),
    "trades.npy": np.array([("b", 1), ("a", 2)], [("symbol", "U4"), ("time", "i8")]),
}


def blocks_in(language):
    return [
        pytest.param(block.text, id=name)
        for name, block in BLOCKS.items()
        if block.language == language and name not in RUN_ELSEWHERE
    ]


@pytest.fixture
def workplace(installed):
    """The files that the examples name."""
    shutil.copytree(ROOT / "examples", "examples")
    for name, text in TEXT_FILES.items():
        Path(name).write_text(text)
    Path("my_program").chmod(0o700)
    for name, array in ARRAYS.items():
        np.save(name, array)
    for name in ("samples.bin", "keys"):
        ARRAYS["prices.npy"].tofile(name)
    return installed


def need_mpi(prefix):
    if not (prefix / "bin/shoal-mpi").exists():
        pytest.skip("this build has no MPI")


def shell(script, prefix):
    """What the script prints. Its benchmarks get few keys and no driver, which would compile for
    long, and its ranks stay on this machine."""
    if "opencl" in script and "opencl:0" not in output_of("shoal", "devices"):
        pytest.skip("there is no OpenCL device")
    if "mpirun" in script:
        need_mpi(prefix)
    for program in ("pkg-config", "ps"):
        if f"{program} " in script:
            need(program)
    briefly = r"OCL_ICD_VENDORS=$PWD/none CUDA_VISIBLE_DEVICES= \g<0> --sizes 100 --repeats 1 "
    script = re.sub(r"^shoal bench\b[^>#]*", briefly, script)
    script = script.replace("mpirun ", f"{shlex.quote(str(ROOT))}/scripts/mpirun-here.sh ")
    words = ["bash", "-e", "-o", "pipefail", "-c", script]
    return subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300
    )


def test_every_block_is_accounted_for():
    sources = "".join(path.read_text() for path in [*HERE.glob("test_*.py"), *SURROUNDINGS])
    named = set(re.findall(r'"([\w-]+\.\d+\.[a-z]+)"', sources)) | RUN_ELSEWHERE
    automatic = {name for name, block in BLOCKS.items() if block.language in ("sh", "console")}
    assert BLOCKS.keys() - named - automatic == set(), "nothing runs these: see this file's top"
    assert named - BLOCKS.keys() == set(), "no page has these"


@pytest.mark.parametrize("test", ELSEWHERE)
def test_the_other_suites_tests_exist(test):
    file, function = test.split("::")
    assert f"def {function}(" in (ROOT / "tests" / file).read_text()


def check_without_running(command, monkeypatch):
    program, *words = shlex.split(command, comments=True)
    if program == "make":
        output_of("make", "--dry-run", "-C", ROOT, *words, env={"PATH": os.environ["PATH"]})
    elif program == "bench/run.sh":
        monkeypatch.setattr(sys, "argv", [program, *words])
        parse_options(re.findall(r"`([\w-]+)`", page("bench-sorts").partition("## Distrib")[2]))


@pytest.mark.parametrize("text", blocks_in("sh"))
def test_commands_succeed(workplace, monkeypatch, text):
    for command in text.replace("\\\n", "").splitlines():
        if command.startswith(tuple(LEFT_OUT)):
            check_without_running(command, monkeypatch)
        else:
            result = shell(command, workplace)
            assert result.returncode == 0, f"{command}\n{result.stdout}"


@pytest.mark.parametrize("text", blocks_in("console"))
def test_transcripts_are_true(workplace, text):
    steps = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text)
    assert steps
    for command, printed in steps:
        assert shell(command, workplace).stdout == printed, command


@pytest.mark.parametrize("source", SURROUNDINGS, ids=lambda path: path.name)
def test_pieces_of_c_do_what_the_text_says(installed, source):
    for name, block in BLOCKS.items():
        Path(name).write_text(block.text)
    need("pkg-config")
    flags = output_of("pkg-config", "--cflags", "--libs", "shoal").split()
    output_of("cc", "-std=gnu11", "-Wall", "-Werror", "-I.", source, *flags)
    output_of("./a.out")


def built_by_cmake(text, program):
    Path("CMakeLists.txt").write_text(text)
    output_of("cmake", "-B", "build")
    output_of("cmake", "--build", "build")
    return Path("build", program).resolve()


def test_the_cmake_project(workplace):
    assert output_of(built_by_cmake(BLOCKS["building.1.cmake"].text, "app")) == "-1 2 3.5\n"


def test_the_cmake_lines_for_mpi(workplace):
    need_mpi(workplace)
    start = "cmake_minimum_required(VERSION 3.16)\nproject(app C)\nadd_executable(app mpi_sort.c)\n"
    program = built_by_cmake(start + BLOCKS["mpi.1.cmake"].text, "app")
    assert "rank 0: 2 3 5.25\n" in shell(f"mpirun -n 2 {program}", workplace).stdout


def test_the_first_kernel_and_its_json(workplace):
    example = re.sub(r"(?m)^ *//.*\n", "", Path("examples/vector_add.cu").read_text())
    assert BLOCKS["kernels.1.c"].text in example
    command = BLOCKS["kernels.1.console"].text.splitlines()[0].removeprefix("$ ")
    printed = json.loads(shell(f"{command} --json", workplace).stdout)
    shown = json.loads(BLOCKS["kernels.1.json"].text)
    assert printed | {"seconds": 0} == shown | {"seconds": 0}


@pytest.mark.parametrize("name", ["kernels.1.text", "kernels.2.text"])
def test_usage_is_that_of_the_help(installed, name):
    usage = BLOCKS[name].text
    assert output_of(*usage.split()[:2], "--help").startswith(f"Usage: {usage}")


def test_the_message_for_an_unknown_key(installed):
    Path("shoal.json").write_text('{"block_size": 4}')
    printed = shell("shoal run --config shoal.json", installed).stdout
    assert printed == BLOCKS["config.1.text"].text
