"""The examples of docs/cuda-files.md."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from command import shoal
from launching import ROOT

PAGE = (ROOT / "docs/cuda-files.md").read_text()

AROUND = """
#include <shoal/shoal.h>
#include <stdio.h>
int main(void) {
    shoal_device *device; shoal_queue *queue; shoal_program *program;
    shoal_buffer *samples, *out, *weights;
    float numbers[] = {0, 1, 2, 3};
    shoal_device_open("cpu", &device);
    shoal_queue_create(device, &queue);
    shoal_buffer_create(device, sizeof numbers, SHOAL_MEMORY_DEVICE, numbers, &samples);
    shoal_buffer_create(device, sizeof numbers, SHOAL_MEMORY_SHARED, NULL, &out);
    EXAMPLE
    const float *seen = shoal_buffer_host(out);
    printf("%g %g %g %g%s", seen[0], seen[1], seen[2], seen[3], shoal_last_error());
}
"""


def block(language):
    return re.search(rf"(?s)```{language}\n(.*?)```", PAGE)[1]


@pytest.fixture(autouse=True)
def with_the_kernels(in_scratch_folder):
    Path("blur.cu").write_text(block("cuda"))


@pytest.mark.parametrize("step", block("console").split("$ shoal ")[1:])
def test_commands(step):
    command, printed = step.split("\n", 1)
    result = shoal(*shlex.split(command))
    assert (result.stdout + result.stderr).decode() == printed


def test_the_calls_from_c():
    Path("host.c").write_text(AROUND.replace("EXAMPLE", block("c")))
    library = Path(os.environ["SHOAL_LIBRARY"])
    flags = [f"-I{ROOT}/include", library, f"-Wl,-rpath,{library.parent}"]
    subprocess.run([os.environ["CC"], "host.c", *flags, "-o", "host"], check=True)
    assert subprocess.run(["./host"], capture_output=True, check=True).stdout == b"6 11 8 8"
