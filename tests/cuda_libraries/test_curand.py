"""The stand-in for curand_kernel.h."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from command import shoal
from launching import ROOT, launch, output_of

HERE = Path(__file__).resolve().parent
INTEGERS = 21

POISSON = """#include <curand_kernel.h>
__global__ void k(unsigned *x) {
    curandStatePhilox4_32_10_t state;
    curand_init(5, blockIdx.x, 0, &state);
    ((uint4 *)x)[blockIdx.x] = curand_poisson4(&state, 300);
}"""


def test_the_streams_are_curands():
    known = np.loadtxt(HERE / "streams.txt")
    integers, reals = known[:, :INTEGERS], known[:, INTEGERS:]
    given = {"integers": f"out:{integers.size}", "reals": f"out:{reals.size}"}
    found = launch(HERE / "streams.cu", "cpu", f"--block {len(known)}", **given)
    np.testing.assert_array_equal(found["integers"], integers.ravel())
    np.testing.assert_allclose(found["reals"], reals.ravel(), 1e-6, 1e-6)


def test_poisson_numbers_of_a_middling_mean():
    Path("k.cu").write_text(POISSON)
    x = launch("k.cu", "cpu", "--grid 2500 --block 1", x="out:10000")["x"]
    assert x.mean() == pytest.approx(300, abs=0.6)
    assert x.var() == pytest.approx(300, abs=15)


def test_the_jumps_are_what_the_script_prints():
    printed = subprocess.check_output([sys.executable, ROOT / "scripts/xorwow_jumps.py"])
    assert printed == (ROOT / "src/lang/preludes/curand/jumps.h").read_bytes()


def test_the_page():
    blocks = dict(
        re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs/cuda-libraries.md").read_text())
    )
    Path("darts.cu").write_text(blocks["cuda"])
    for step in blocks["console"].split("$ shoal ")[1:]:
        command, printed = step.split("\n", 1)
        assert output_of(shoal(*shlex.split(command))) == printed
