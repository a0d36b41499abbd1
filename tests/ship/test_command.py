"""shoal compile, and the files that it writes, in the ways that users build them."""

import json
import lzma
import platform
import shutil
import subprocess
from pathlib import Path

import pytest
from commands import BUILD, CC, SOURCE, attempt, run

HERE = Path(__file__).resolve().parent
SHOAL = BUILD / "shoal"
IMAGES = [
    BUILD / f"tests/ship/ship_images_kernels/{name}_image.c" for name in ("kernels", "templates")
]
RIGHT = "kernels: right\ntemplates: right\n"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
SMALL = "__global__ void one(int *x) { *x = 1; }\n"


@pytest.fixture(scope="module")
def main(tmp_path_factory):
    path = tmp_path_factory.mktemp("main") / "main.o"
    run(CC, "-c", "-fPIC", f"-I{SOURCE}/include", HERE / "main.c", "-o", path)
    return path


def link(program, *words, compiler=CC):
    run(compiler, *words, BUILD / "src/libshoal.a", "-lm", "-pthread", "-o", program)
    return program


def need_opencl():
    if "opencl:0" not in run(SHOAL, "devices", "--json"):
        pytest.skip("there is no OpenCL device")


def test_static_program_needs_no_path_and_no_cache(main, tmp_path):
    program = link(tmp_path / "program", "-static", main, *IMAGES)
    assert "INTERP" not in run("readelf", "-l", program)
    home = tmp_path / "home"
    home.mkdir()
    bare = {"PATH": "", "HOME": home, "TMPDIR": home, "SHOAL_CACHE_DIR": home / "cache"}
    for device in ("cpu", "auto"):
        printed = subprocess.check_output([program, device], env=bare, cwd=home, text=True)
        assert printed == RIGHT
    assert list(home.iterdir()) == []
    assert "a statically linked program can't load a driver" in attempt(program, "opencl").stdout


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("flags", ["-std=c99 -g", "-std=c11 -O3 -ffast-math -march=native"])
def test_any_compiler_and_flags(main, tmp_path, compiler, flags):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    program = link(tmp_path / "program", *STRICT, *flags.split(), main, *IMAGES, compiler=compiler)
    assert run(program) == RIGHT


def test_link_time_optimisation(main, tmp_path):
    assert run(link(tmp_path / "program", "-flto", "-O2", main, *IMAGES, compiler="gcc")) == RIGHT


def test_shared_library(main, tmp_path):
    run(CC, "-shared", "-fPIC", *IMAGES, "-lm", "-Wl,-z,text", "-o", tmp_path / "images.so")
    assert run(link(tmp_path / "program", main, tmp_path / "images.so")) == RIGHT


def test_threads_pay_only_for_the_largest_block_memory():
    headers = run("readelf", "-lW", BUILD / "tests/ship/ship_customer").splitlines()
    size = next(int(line.split()[5], 16) for line in headers if line.split()[:1] == ["TLS"])
    assert 4096 < size < 8192


def test_opencl_runs_c_and_says_why_not_cxx():
    need_opencl()
    first, second = run(BUILD / "tests/ship/ship_customer", "opencl").splitlines()
    assert first == "kernels: right"
    assert "the image has no code for opencl" in second
    assert "templates.cu:" in second


def test_a_check_says_that_it_needs_source():
    result = attempt(BUILD / "tests/ship/ship_customer", SHOAL_CHECK="1")
    assert "a check needs the kernel's source" in result.stdout


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the kept image is for x86-64")
@pytest.mark.parametrize("device", ["cpu", "opencl"])
def test_images_of_the_first_release_still_run(main, tmp_path, device):
    """format-1.c.xz is what 1.0.0 wrote for kernels.cu and templates.cu. Never write it again."""
    if device == "opencl":
        need_opencl()
    kept = tmp_path / "kept.c"
    kept.write_bytes(lzma.decompress((HERE / "format-1.c.xz").read_bytes()))
    printed = run(link(tmp_path / "program", main, kept), device)
    assert printed.startswith(RIGHT if device == "cpu" else "kernels: right\n")


def compile_text(folder, text, *words, **variables):
    (folder / "k.cu").write_text(text)
    return attempt(SHOAL, "compile", folder / "k.cu", *words, **variables)


def test_targets_that_cant_take_it_are_left_out_unless_named(tmp_path):
    text = "__global__ void one(int *x) { int &first = *x; first = 1; }\n"
    output = tmp_path / "2d-blur.c"
    result = compile_text(tmp_path, text, "-g", "-o", output, SHOAL_NVRTC="/nonexistent")
    assert result.returncode == 0
    assert f"note: opencl is left out: {tmp_path}/k.cu:1: " in result.stderr
    assert "note: cuda is left out: CUDA has no compiler" in result.stderr
    written = output.read_text()
    assert "const struct shoal_image _2d_blur_image =" in written

    assert compile_text(tmp_path, text, "-o", output, "--targets=opencl").returncode == 2
    result = compile_text(
        tmp_path, text, "-o", output, "--targets=cuda", SHOAL_NVRTC="/nonexistent"
    )
    assert result.returncode == 3
    assert output.read_text() == written


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("\n__global__ void k(int *x) { *x = unknown; }", "-o k.c", "k.cu:2:"),
        ("__device__ int f(int);\n__global__ void k(int *x) { *x = f(1); }", "-o k.c", "undefined"),
        ("template <int N> __global__ void k(int *x) { *x = N; }", "-o k.c", "k<"),
        (SMALL, "", "with -o"),
        (SMALL, "-o k.c other.cu", "one kernel file"),
        (SMALL, "-o k.c --targets cpu,", "--targets"),
        (SMALL, "-o k.c --kernel two", "two"),
        (SMALL, "-o k.c --block 2048", "1024 threads"),
        (SMALL, "-o k.cu --targets opencl", "part of the source"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, monkeypatch, text, words, message):
    monkeypatch.chdir(tmp_path)
    result = compile_text(tmp_path, text, *words.split(), SHOAL_NVRTC="/nonexistent")
    assert result.returncode == 2
    assert message in result.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["k.cu"]
    assert (tmp_path / "k.cu").read_text() == text


def test_config_definitions_folders_and_depfile(tmp_path):
    (tmp_path / "my headers").mkdir()
    (tmp_path / "my headers/base.h").write_text("#define BASE 123456\n")
    (tmp_path / "k.cu").write_text("#include <base.h>\n" + SMALL.replace("1", "BASE + STEP"))
    settings = {
        "file": "k.cu",
        "define": {"STEP": 654321},
        "include": ["my headers"],
        "arguments": {"x": "zeros:1"},
        "compile": {"output": "k.c", "depfile": "k.d", "name": "mine", "targets": ["opencl"]},
    }
    (tmp_path / "shoal.json").write_text(json.dumps(settings))
    result = attempt(SHOAL, "compile", "--config", tmp_path / "shoal.json")
    if "Jansson" in result.stderr:
        pytest.skip("the command was built without Jansson")
    assert (result.returncode, result.stderr) == (0, "")
    for words in ("123456", "654321", "shoal_image mine ="):
        assert words in (tmp_path / "k.c").read_text()
    assert f" {tmp_path}/my\\ headers/base.h\n" in (tmp_path / "k.d").read_text()


@pytest.mark.parametrize("words", ["", "-g --compiler=g++", "-g --compiler=clang++"])
def test_the_same_source_gives_the_same_file(tmp_path, words):
    if words and not shutil.which(compiler := words.partition("=")[2]):
        pytest.skip(f"{compiler} is not installed")
    words = ["-o-", "--targets=cpu", *words.split()]
    first, second = (
        compile_text(tmp_path, SMALL, *words, SHOAL_CACHE_DIR=str(tmp_path / cache))
        for cache in ("cache", "another cache")
    )
    assert "k_image" in first.stdout
    assert first.stdout == second.stdout
