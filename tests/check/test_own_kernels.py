"""The project's own kernels have no finding."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from checking import ROOT, check
from command import shoal

pytestmark = pytest.mark.skipif(
    bool(os.environ.get("SHOAL_SANITIZE")), reason="their time goes to compiling kernels"
)

WATCHED = os.environ | {"SHOAL_CHECK": "1"}
LARGER = {
    "histogram": "--grid 3 x=random:3001 n=3001 counts=zeros:256",
    "reduction": "--grid 5 x=iota:3001 n=3001 total=zeros:1",
    "ring_producers": "--items 3001 x=iota:3001 n=3001 threshold=4 ring=ring:100 refused=zeros:1",
    "scan": "--grid 2 x=iota:2002 y=out:2002 n=1001",
    "transpose": "--grid 3,2 --block 32,8 in=iota:3500 out=out:3500 rows=50 columns=70",
    "vector_add_ascend": "--grid 3 x=iota:3001 y=iota:3001 z=out:3001 n=3001",
    "vector_add_tiles": "--grid 3 x=iota:9001 y=iota:9001 z=out:9001 n=9001",
}


def assert_silent(result):
    assert (result.returncode, result.stdout + result.stderr) == (0, b"")


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.cu")), ids=lambda path: path.stem)
def test_examples(path):
    text = re.sub(r"(?m)^ \* ", "", path.read_text()).replace("\\\n", "")
    commands = re.findall(r"^\$ shoal run (.*)", text, re.MULTILINE)
    assert commands
    for command in commands:
        words = shlex.split(re.sub(r"--print \w+", "", command))
        assert_silent(shoal("check", *words, cwd=ROOT))
    if path.stem in LARGER:
        assert_silent(check(path, LARGER[path.stem]))


@pytest.mark.parametrize("name", ["vector_add", "bitonic_sort"])
def test_host_programs(name):
    program = Path(os.environ["SHOAL_EXAMPLES"], name)
    result = subprocess.run([program, "cpu"], capture_output=True, env=WATCHED)
    assert (result.returncode, result.stderr) == (0, b"")


def test_conformance_suite():
    """All but blocks/fences, whose 200 rounds are left to `make test-check-slow`."""
    cases = "ascend atomics language launches pointers queues reals ring tiles warps blocks/three"
    cases += " blocks/shadowed blocks/barriers blocks/large blocks/dynamic blocks/early"
    result = shoal("selftest", "--device", "cpu", *cases.split(), env=WATCHED)
    assert (result.returncode, result.stderr) == (0, b""), result.stdout.decode()
