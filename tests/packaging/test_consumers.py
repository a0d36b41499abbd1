"""A small program outside the checkout, built in each of the documented ways."""

import json
import re
import shlex
import shutil

import pytest
from commands import CC, HERE, SOURCE, run

CONSUMER = HERE / "consumer"
SORTED = "-1 0.5 2.5 9.75\n"


def is_dynamic(program):
    return "libshoal.so" in run("readelf", "-d", program)


def configure(build, *options):
    run("cmake", "-S", CONSUMER, "-B", build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)


def build_and_run(build):
    run("cmake", "-DWITH_KERNELS=ON", "-DSHOAL_EMBED_PTX=OFF", build)
    run("cmake", "--build", build)
    assert run(build / "with_kernels") == "42\n"
    assert run(build / "with_shoal") == SORTED
    assert run(build / "with_static") == SORTED
    assert not is_dynamic(build / "with_static")


@pytest.mark.parametrize("linking", [[], ["--static"]], ids=["shared", "static"])
def test_pkg_config(libdir, tmp_path, linking):
    query = ["pkg-config", *linking, "--cflags", "--libs", "shoal"]
    flags = shlex.split(run(*query, PKG_CONFIG_PATH=libdir / "pkgconfig"))
    program = tmp_path / "program"
    run(CC, *linking, CONSUMER / "main.c", *flags, "-o", program)
    assert run(program, LD_LIBRARY_PATH=libdir) == SORTED
    assert is_dynamic(program) == (not linking)


def test_static_program_that_only_sorts_links_no_device(prefix, libdir, tmp_path):
    program = tmp_path / "program"
    archive = libdir / "libshoal.a"
    run(CC, f"-I{prefix}/include", CONSUMER / "main.c", archive, "-pthread", "-o", program)
    assert run(program) == SORTED
    assert re.findall(r"dlopen|posix_spawn|shoal_\w+_backend", run("nm", program)) == []


def test_find_package(prefix, tmp_path):
    configure(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    build_and_run(tmp_path)
    assert is_dynamic(tmp_path / "with_shoal")


def test_find_package_through_a_link_to_the_library_folder(prefix, libdir, tmp_path):
    top = libdir.relative_to(prefix).parts[0]
    (tmp_path / top).symlink_to(prefix / top)
    configure(tmp_path / "build", f"-DCMAKE_PREFIX_PATH={tmp_path}")
    assert f"{prefix}/include" in (tmp_path / "build/compile_commands.json").read_text()


# This test and the next compile the whole library, so they make Debug builds, which are quicker.
def test_add_subdirectory(tmp_path):
    configure(
        tmp_path, f"-DCHECKOUT={SOURCE}", "-DCMAKE_BUILD_TYPE=Debug", "-DBUILD_SHARED_LIBS=ON"
    )
    build_and_run(tmp_path)
    assert is_dynamic(tmp_path / "with_shoal")


def test_fetch_content(tmp_path):
    origin, build = tmp_path / "origin", tmp_path / "build"
    shutil.copytree(SOURCE, origin, ignore=shutil.ignore_patterns(".*", "build", "build-*"))
    git = ["git", "-C", origin, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in ["init", "checkout -b main", "add .", "commit -m Copy"]:
        run(*git, *step.split(), GIT_CONFIG_GLOBAL="/dev/null")
    configure(build, f"-DGIT_URL={origin.as_uri()}", "-DCMAKE_BUILD_TYPE=Debug")
    build_and_run(build)
    assert not is_dynamic(build / "with_shoal")


def test_subproject_is_optimised_and_leaks_nothing(tmp_path):
    configure(tmp_path, f"-DCHECKOUT={SOURCE}", "-DCMAKE_C_FLAGS=", "-DCMAKE_BUILD_TYPE=")
    commands = json.loads((tmp_path / "compile_commands.json").read_text())
    parents = [each for each in commands if each["file"] == str(CONSUMER / "main.c")]
    assert 0 < len(parents) < len(commands)
    for each in commands:
        flags = {word for word in shlex.split(each["command"]) if word.startswith("-")}
        if each in parents:
            assert flags - {"-pthread"} == {f"-I{SOURCE}/include", "-o", "-c"}
        else:
            assert re.search(r"shoal_(objects|sort_images\w*)\.dir", each["command"])
            assert "-O3" in flags
            assert "-march=native" not in flags

    cache = (tmp_path / "CMakeCache.txt").read_text()
    assert "\nCMAKE_BUILD_TYPE:STRING=\n" in cache
    assert re.findall(r"^(?:SHOAL_|CMOCKA_|CMAKE_PROJECT_VERSION)\w*", cache, re.MULTILINE) == []
    assert "Total Tests: 0" in run("cmake", "-E", "chdir", tmp_path, "ctest", "--show-only")
