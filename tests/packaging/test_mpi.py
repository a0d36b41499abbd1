"""The installed libshoal_mpi, and the build without it."""

import re
import shlex

import pytest
from commands import BUILD, SOURCE, attempt, run
from test_headers import WARNINGS
from test_installed import exports_of, globals_in

EXAMPLE = SOURCE / "examples/mpi_sort.c"
PROJECT = f"""cmake_minimum_required(VERSION 3.16)
project(consumer C)
find_package(shoal 1.0 REQUIRED COMPONENTS mpi)
foreach(library mpi mpi_static)
  add_executable(with_${{library}} {EXAMPLE})
  target_link_libraries(with_${{library}} PRIVATE shoal::${{library}})
endforeach()
"""
# FindMPI must run and fail, as on a machine without MPI, for it leaves targets behind.
HIDING_MPI = [
    "-DMPI_SKIP_COMPILER_WRAPPER=ON",
    "-DMPI_SKIP_GUESSING=ON",
    "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
]
needs_mpi = pytest.mark.skipif(not (BUILD / "shoal-mpi").exists(), reason="this build has no MPI")


def assert_sorts(program, **variables):
    output = run(SOURCE / "scripts/mpirun-here.sh", "-n", 2, program, **variables)
    assert sorted(output.splitlines()) == ["rank 0: 2 3 5.25", "rank 1: 6.25 8.5 9.5"]


@needs_mpi
def test_pkg_config(libdir, tmp_path):
    query = ["pkg-config", "--cflags", "--libs", "shoal-mpi"]
    flags = shlex.split(run(*query, PKG_CONFIG_PATH=libdir / "pkgconfig"))
    run("mpicc", "-std=c99", *WARNINGS, EXAMPLE, *flags, "-o", tmp_path / "program")
    assert_sorts(tmp_path / "program", LD_LIBRARY_PATH=libdir)


@needs_mpi
def test_find_package(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    assert_sorts(tmp_path / "build/with_mpi")
    assert_sorts(tmp_path / "build/with_mpi_static")


def test_find_package_says_that_mpi_is_missing(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", *HIDING_MPI]
    result = attempt("cmake", "-S", tmp_path, "-B", tmp_path / "build", *options)
    assert "The component mpi needs MPI" in result.stderr


@needs_mpi
def test_header_compiles_as_cxx(prefix):
    run("mpicxx", "-std=c++11", "-fsyntax-only", f"-I{prefix}/include", "-x", "c++", EXAMPLE)


@needs_mpi
def test_exports_exactly_the_public_functions(prefix, libdir):
    header = (prefix / "include/shoal/mpi.h").read_text()
    declared = set(re.findall(r"^SHOAL_API \w+ (\w+)\(", header, re.MULTILINE))
    assert exports_of(libdir / "libshoal_mpi.so.1", r"SHOAL_MPI_1\.\d+") == declared
    assert all(name.startswith("shoal_mpi_") for name in globals_in(libdir / "libshoal_mpi.a"))
    assert (prefix / "bin/shoal-mpi").exists()


@needs_mpi
def test_example_in_the_manual_is_the_one_that_is_run():
    shown = re.search(r"```c\n(#include.*?)```", (SOURCE / "docs/mpi.md").read_text(), re.DOTALL)
    assert EXAMPLE.read_text().endswith(shown[1])


def test_without_mpi_the_rest_is_configured_and_the_tests_say_so(tmp_path):
    run("cmake", "-S", SOURCE, "-B", tmp_path, *HIDING_MPI)
    assert "shoal_mpi" not in (tmp_path / "compile_commands.json").read_text()
    assert 'CPACK_COMPONENTS_ALL "Unspecified"' in (tmp_path / "CPackConfig.cmake").read_text()
    result = attempt("cmake", "-E", "chdir", tmp_path, "ctest", "-V", "-R", "^mpi")
    assert "SKIPPED mpi: this build has no MPI" in result.stdout
