"""Every planted fault is found at its line, and nothing else is, with each kind of compiler."""

import os
import re
import shutil

import pytest
from checking import HERE, check, report_of

COMPILERS = os.environ.get("SHOAL_TEST_COMPILERS", "g++ gcc clang++ clang").split()
ARGUMENTS = "in=iota:128 out=out:128 sum=zeros:128 n=128"


def cases_of(name):
    """A finding in a __device__ function belongs to the kernel after it."""
    cases = []
    expected = set()
    is_in_kernel = False
    for number, line in enumerate((HERE / name).read_text().splitlines(), 1):
        if line.startswith(("__global__", "__device__")) and is_in_kernel:
            expected = set()
        is_in_kernel &= not line.startswith("__device__")
        if kernel := re.match(r"__global__ void (\w+)", line):
            is_in_kernel = True
            launch = line.partition("launch ")[2]
            if not re.search("--grid|--items", launch):
                launch += " --grid 2 --block 64"
            cases.append(
                pytest.param(name, f"--kernel {kernel[1]} {launch}", expected, id=kernel[1])
            )
        if finding := re.search(r"// finds ([\w-]+) ?(\w+)?", line):
            expected.add((finding[1], number, finding[2]))
    return cases


FAULTS = cases_of("faults.cu")


def test_there_are_many_faults():
    assert len(FAULTS) >= 50
    assert all(case.values[2] for case in FAULTS)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(("name", "words", "expected"), FAULTS + cases_of("correct.cu"))
def test_findings(name, words, expected, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    report = report_of(
        check(HERE / name, f"{words} {ARGUMENTS} --compiler {compiler} --compiler-flags=-Og --json")
    )
    findings = report["findings"]
    assert {
        (each["kind"], each["line"], each.get("name", "").split(" ")[0] or None)
        for each in findings
    } == expected
    assert len(findings) == len(expected)
    assert {each["file"] for each in findings} <= {str(HERE / name)}
    assert report["ok"] == (name == "correct.cu")
