"""shoal run: choosing, compiling and launching a kernel, and what can go wrong on the way."""

import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import COMMAND, assert_fails, shoal
from launching import describe, is_simulator, output_of, run

SOURCE = """
__global__ void sizes(uint *out)
{
    extern __shared__ uint sized[];
    if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z > 0)
        return;
    sized[0] = 1;
    uint all[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
    for (int i = 0; i < 6; i++)
        out[i] = all[i] * sized[0];
}

__global__ void greet(int n) { printf("hello %d\\n", n); }
__global__ void poke(int *x, long at) { x[at] = 1; }
__global__ void divide(int *x) { x[0] /= x[1]; }
__global__ void spin(volatile int *x) { while (x[0] == 0) {} }
"""
# A sanitizer would catch the signal itself.
CRASH_ENV = {**os.environ, "ASAN_OPTIONS": "handle_segv=0:handle_sigfpe=0:handle_sigbus=0"}


@pytest.mark.parametrize(
    ("words", "sizes"),
    [
        ("--block 2,3,4", "1 1 1 2 3 4"),
        ("--block 2,3,4 --grid 5,6,7", "5 6 7 2 3 4"),
        ("--block 4 --items 9", "3 1 1 4 1 1"),
    ],
)
def test_launch_sizes(words, sizes):
    result = run(SOURCE, f"--kernel sizes {words} --shared 4 out=out:6 --print out")
    assert output_of(result) == f"out = {sizes}\n"


@pytest.mark.parametrize(
    "command", ["run", "profile --repeats 2", "tune --sweep grid=1,2 --ignore out"]
)
def test_block_memory_without_a_size_is_a_warning(command):
    Path("k.cu").write_text(SOURCE)
    words = f"{command} k.cu --kernel sizes --block 2,3,4 out=out:6".split()
    result = shoal(*words)
    assert result.returncode == 0
    assert result.stderr.count(b"warning: sizes uses extern __shared__ memory") == 1
    assert b"give --shared BYTES" in result.stderr
    for size in ("0", "4"):
        assert shoal(*words, "--shared", size).stderr == b""


def test_definitions_and_includes():
    Path("headers").mkdir()
    Path("headers/far.h").write_text("#define FAR 20\n")
    Path("near.h").write_text("#define NEAR 300\n")
    source = '#include "far.h"\n#include "near.h"\n__global__ void k(int *x) { *x = A+FAR+NEAR+B; }'
    result = run(source, "--block 1 -D A=4000 -DB -I headers x=out:1 --print x")
    assert output_of(result) == "x = 4321\n"


def test_what_a_kernel_prints_stays_out_of_the_json(device):
    words = f"--device {device} --kernel greet --block 1 n=5"
    assert output_of(run(SOURCE, words)) == "hello 5\n"
    result = run(SOURCE, f"{words} --json")
    report = json.loads(result.stdout)
    assert (report["device"], report["ok"], result.stderr) == (device, True, b"hello 5\n")
    assert report["seconds"] >= 0


def test_kernels_are_listed():
    listing = "\n  sizes(uint *out)\n  greet(int n)\n  poke(int *x, long at)\n"
    assert_fails(run(SOURCE, ""), 2, "k.cu has 5 kernels; choose one with --kernel", listing)
    assert_fails(run(SOURCE, "--kernel pok"), 2, "no kernel 'pok'", listing)
    assert_fails(run("// nothing", ""), 2, "no kernel")


def test_a_compile_error_has_the_file_and_line(device):
    Path("part.h").write_text("\n__device__ int f(void) { return missing_here; }\n")
    source = '#include "part.h"\n\n__global__ void k(int *x) { *x = f() + missing_too; }\n'
    result = run(source, f"--device {device} --block 1 x=out:1")
    result.stderr = result.stderr.replace(b".h(", b".h:").replace(b".cu(", b".cu:")
    assert_fails(result, 2, "part.h:2", "missing_here", "k.cu:3", "missing_too")


def test_warnings_are_shown():
    source = "__global__ void k(int *x)\n{ volatile __shared__ int s; s = 1; *x = s; }"
    result = run(source, "--block 1 x=out:1 --print x")
    assert (result.returncode, result.stdout) == (0, b"x = 1\n")
    assert b"k.cu:2: warning" in result.stderr


@pytest.mark.parametrize(
    ("words", "code", "phrase"),
    [
        ("", 2, "give a block size"),
        ("--block 1e6", 2, "1000000"),
        ("--block 1 --shared 1e9", 2, "block memory"),
        ("--block 0", 2, "--block needs a whole number from 1"),
        ("--block 1,1,1,1", 2, "one to three sizes"),
        ("--grid 2,,2", 2, "not ''"),
        ("--grid 1 --items 1", 2, "not both"),
        ("--save x", 2, "--save needs ARG=FILE.npy"),
        ("--tolerance -1", 2, "--tolerance needs"),
        ("--blokc 1", 2, "did you mean '--block'?"),
        ("stray", 2, "NAME=VALUE, not 'stray'"),
        ("--device abacus", 2, "abacus"),
        ("--device cuda:99", 3, "shoal run: "),
    ],
)
def test_refusals(words, code, phrase):
    assert_fails(run(SOURCE, f"--kernel poke x=zeros:1 at=0 {words}"), code, phrase)


def test_missing_things():
    assert_fails(shoal("run"), 2, "name a kernel file")
    assert_fails(shoal("run", "absent.cu"), 2, "absent.cu")
    env = {"PATH": "/absent", "SHOAL_CACHE_DIR": str(Path("empty").resolve())}
    assert_fails(run(SOURCE, "--kernel greet --block 1 n=1", env=env), 3, "compiler")


def test_too_little_memory():
    env = {**os.environ, "ASAN_OPTIONS": "allocator_may_return_null=1"}
    assert_fails(run(SOURCE, "--kernel poke x=zeros:2^56 at=0", env=env), 3, "x: out of memory")


def test_a_bad_access_gives_exit_3_and_loses_nothing(device):
    if describe(device)["kind"] != "cpu" and not is_simulator(device):
        pytest.skip("a stray write could upset a GPU that others use")
    Path("kept.npy").write_text("kept")
    words = f"--device {device} --kernel poke --grid 64 --block 1 x=zeros:10 at=2^44"
    if is_simulator(device):
        assert b"Invalid write" in run(SOURCE, words).stderr
        return
    result = run(SOURCE, f"{words} --save x=kept.npy", env=CRASH_ENV)
    assert_fails(result, 3, "'poke' of k.cu crashed", "index outside", "x[10]", "shoal check")
    assert Path("kept.npy").read_text() == "kept"


@pytest.mark.parametrize("index", [-1, 10, 5000])
def test_a_write_just_outside_a_buffer_is_found(device, index):
    result = run(
        SOURCE, f"--device {device} --kernel poke --block 1 x=zeros:10 at={index} --print x"
    )
    if is_simulator(device):
        assert b"Invalid write" in result.stderr
    else:
        assert_fails(result, 3, f"wrote to x[{index}], but x has 10 elements", "shoal check")


ASSERTING = "#include <assert.h>\n__global__ void k(int n) {\nassert(n % 2 == 0); }"


def test_a_failed_assertion_shows_its_line(device):
    words = f"--device {device} --block 1"
    assert output_of(run(ASSERTING, f"{words} n=2")) == ""
    assert output_of(run(ASSERTING, f"{words} n=1 -DNDEBUG")) == ""
    result = run(ASSERTING, f"{words} n=1", env=CRASH_ENV)
    assert b"k.cu:3" in result.stdout + result.stderr
    assert result.returncode == (0 if describe(device)["backend"] == "opencl" else 3)


def test_bytes_may_be_given_as_another_type():
    source = "__global__ void k(uint8_t *x, int *n) { ((float *)x)[1] += *n; }"
    np.save("x.npy", np.arange(2, dtype=np.float32))
    for form in ("iota:2", "x.npy"):
        result = run(source, f"--block 1 x=f32:{form} n=i32:list:2 --print x")
        assert output_of(result) == "x = 0 3\n"
    assert_fails(run(source, "--block 1 x=zeros:8 n=f32:list:2"), 2, "leave out 'f32:'")


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="only x86 traps a division by zero")
def test_a_division_by_zero_is_named():
    result = run(SOURCE, "--kernel divide --block 1 x=list:1,0", env=CRASH_ENV)
    assert_fails(result, 3, "division by zero", "shoal check")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_an_endless_kernel_dies_with_the_command(number):
    Path("k.cu").write_text(SOURCE + "#warning it never ends\n")
    words = [COMMAND, "run", "k.cu", "--kernel", "spin", "--block", "1", "x=zeros:1"]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as process:
        assert b"warning" in process.stderr.readline()  # so the kernel's process has started
        process.send_signal(number)
        process.communicate(timeout=60)  # the pipe ends only when that process has, too
    assert process.returncode == -number
