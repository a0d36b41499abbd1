"""The fields of every --json."""

import json
import os

import numpy as np
import pytest
from command import shoal
from released import assert_keeps

KERNEL = """
__global__ void copy(const int *x, int *y)
{
    y[threadIdx.x % PLACES] = x[threadIdx.x];
}
"""
RIGHT = "k.cu -D PLACES=4 --block 4 x=iota:4 y=out:4"
WRONG = "k.cu -D PLACES=2 --block 4 x=iota:4 y=out:4"

# Each is chosen to bring out the fields that are not always there.
CASES = {
    "devices": "devices",
    "selftest": "selftest --device cpu queues",
    "run": f"run {WRONG} --print y --expect y=nines.npy",
    "check": f"check {WRONG}",
    "profile": f"profile {RIGHT} --print y",
    "tune": f"tune {RIGHT} --sweep PLACES=4,2 --budget 60 --no-save --print y",
    "bench": "bench --sizes 100",
    "bench on OpenCL": "bench --sizes 100 --device opencl",
    "tune sort": "tune sort --device opencl --type u32 --items 300 --budget 0.001 --no-save",
}
BACKENDS = {each["backend"] for each in json.loads(shoal("devices", "--json").stdout)["devices"]}


def fields_of(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from fields_of(item, f"{path}[]")
    # The parameters of the sorts' kernels are no promise.
    elif isinstance(value, dict) and not path.endswith(".parameters"):
        for name, member in value.items():
            yield f"{path}.{name}"
            yield from fields_of(member, f"{path}.{name}")


@pytest.mark.parametrize("case", CASES)
def test_fields(case, tmp_path):
    if "opencl" in CASES[case] and "opencl" not in BACKENDS:
        pytest.skip("it needs OpenCL")
    (tmp_path / "k.cu").write_text(KERNEL)
    np.save(tmp_path / "nines.npy", np.int32([9, 9, 9, 9]))
    without_cuda = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    result = shoal(*CASES[case].split(), "--json", cwd=tmp_path, env=without_cuda, timeout=600)
    assert result.returncode in (0, 1), result.stderr.decode()
    report = json.loads(result.stdout)
    assert report["version"] == 1
    assert_keeps("json", case, fields_of(report))
