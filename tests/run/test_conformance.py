"""The conformance suite on every device, and the command that runs it."""

import json
import os
import re

import pytest
from command import assert_fails, shoal
from launching import DEVICES, describe, is_simulator, output_of, run

RACE = """
__global__ void race(int *x)
{
    __shared__ int last;
    last = threadIdx.x;
    __syncthreads();
    x[threadIdx.x] = last;
}
"""
FAULTY_COMPILER = """#!/bin/sh
for word; do
    [ ! -f "$word" ] || sed -i 's/atomicMin *( *cell/atomicMax(cell/' "$word"
done
exec c++ "$@"
"""


def may_skip(device, name):
    features = set(describe(device)["features"])
    needs = {
        "atomics-64/": {"atomics-64"},
        "ring/": {"atomics-64"},
        "reals-64/": {"atomics-64", "f64"},
        "warps/": {"warps"},
        "queues/shared-memory": {"shared-memory"},
    }
    lacks = any(name.startswith(start) and needed - features for start, needed in needs.items())
    return lacks or (name == "blocks/fences" and is_simulator(device))


def test_conformance(device, capsys):
    result = shoal("selftest", "--device", device, "--json", timeout=600)
    assert result.returncode in (0, 1), result.stderr.decode()
    (report,) = json.loads(result.stdout)["devices"]
    cases = report["cases"]
    assert [case for case in cases if case["outcome"] == "failed"] == []
    output_of(result)
    skipped = [case for case in cases if case["outcome"] == "skipped"]
    assert [case for case in skipped if not may_skip(device, case["name"])] == []
    assert report["passed"] == len(cases) - len(skipped) > 40
    with capsys.disabled():
        for reason in sorted({case["detail"] for case in skipped}):
            print(f"\nSKIPPED conformance cases on {report['name']}: {reason}")


def test_opencl_is_among_the_devices():
    if not any(each["backend"] == "opencl" for each in DEVICES):
        pytest.skip("no OpenCL driver is installed, or a sanitizer is on, so none was tested")
    assert output_of(shoal("selftest", "--device", "opencl", "queues/copies")).startswith("opencl:")


def test_oclgrind_finds_a_planted_race(device):
    result = run(RACE, f"--device {device} --block 4 x=out:4")
    if is_simulator(device):
        with pytest.raises(AssertionError, match="data race"):
            output_of(result)
    else:
        output_of(result)


def test_all_devices_by_default():
    text = output_of(shoal("selftest", "queues/copies", "queues/bounds"))
    assert re.findall(r"^(\S+): ", text, re.MULTILINE) == [each["selector"] for each in DEVICES]
    assert text.count("  2 passed, 0 failed, 0 skipped\n") == len(DEVICES)


@pytest.mark.parametrize(
    ("words", "code", "phrase"),
    [
        ("no-such-case", 2, "no case's name starts with 'no-such-case'"),
        ("--device abacus", 2, "abacus"),
        ("--device opencl:99", 3, "opencl"),
    ],
)
def test_refusals(words, code, phrase):
    result = shoal("selftest", *words.split())
    result.stderr = result.stderr.lower()
    assert_fails(result, code, phrase)


def test_a_faulty_device_gives_exit_1(tmp_path):
    compiler = tmp_path / "faulty-c++"
    compiler.write_text(FAULTY_COMPILER)
    compiler.chmod(0o755)
    env = {**os.environ, "SHOAL_COMPILER": str(compiler), "SHOAL_CACHE_DIR": str(tmp_path / "c")}
    result = shoal("selftest", "--device", "cpu", "atomics-64/atomicM", env=env)
    assert result.returncode == 1
    assert b"FAILED  atomics-64/atomicMin: in global memory, unsigned" in result.stdout
    assert result.stdout.endswith(b"1 passed, 1 failed, 0 skipped\n")
