"""What each device takes of cuRAND and CUB. The rest is named, with its line and nothing else."""

import os
from pathlib import Path

import pytest
from command import assert_fails, shoal
from launching import DEVICES, run

OPENCL = [each["selector"] for each in DEVICES if each["backend"] == "opencl"]
HEADERS = "#include <cub/cub.cuh>\n#include <curand_kernel.h>\n"


def expect_refusal(code, name, options=""):
    result = run(f"{HEADERS}__global__ void k(int *x) {{ {code} }}", f"x=zeros:1 {options}")
    assert_fails(result, 2, f"k.cu:3: error: '{name}' belongs to a library")
    assert result.stderr.count(b"error") == 1


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("cub::BlockHistogram<int, 1, 1, 4>().InitHistogram(x);", "cub::BlockHistogram"),
        ("using namespace cub; BlockShuffle<int, 1>().Up(x, x);", "BlockShuffle"),
        ("cub::DeviceReduce::Sum(x, x, x, x, 1);", "cub::DeviceReduce"),
        ("curandStateMRG32k3a state; curand_init(0, 0, 0, &state);", "curandStateMRG32k3a"),
        ("curandState state; *x = curand_discrete(&state, 0);", "curand_discrete"),
    ],
)
def test_refusals_on_the_cpu(code, name):
    expect_refusal(code, name)


@pytest.mark.skipif(not OPENCL, reason="there is no OpenCL device")
@pytest.mark.parametrize(
    ("code", "name"),
    [("curandState state;", "curandState"), ("*x = cub::Sum()(1, 2);", "cub::Sum")],
)
def test_refusals_on_opencl(code, name):
    expect_refusal(code, name, f"--device {OPENCL[0]}")


@pytest.mark.skipif(not os.path.isfile(os.environ["SHOAL_NVRTC"]), reason="there is no NVRTC")
@pytest.mark.parametrize(
    ("program", "kernels"),
    [("collectives", ["in_warps<8>", "in_a_block", "sort_tiles"]), ("streams", ["streams"])],
)
def test_the_programs_compile_for_cuda(program, kernels):
    path = Path(__file__).with_name(f"{program}.cu")
    chosen = [f"--kernel={name}" for name in kernels]
    result = shoal("compile", path, "--targets=cuda", "-o", "image.c", *chosen)
    assert result.returncode == 0, result.stderr.decode()
