"""The public headers, under each compiler and language that they promise to work with."""

import shutil

import pytest
from commands import HERE, SOURCE, attempt

# test_mpi.py has the one that needs MPI.
HEADERS = sorted({path.name for path in (SOURCE / "include/shoal").glob("*.h")} - {"mpi.h"})
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wundef", "-Werror"]


@pytest.fixture(params=["gcc", "clang"])
def errors_in(request, tmp_path):
    if shutil.which(request.param) is None:
        pytest.skip(f"{request.param} is not installed")

    def compile_text(text, standard, warnings=WARNINGS):
        source = tmp_path / ("source.cpp" if "++" in standard else "source.c")
        source.write_text(text)
        flags = [f"-std={standard}", "-fsyntax-only", f"-I{SOURCE}/include", *warnings]
        result = attempt(request.param, *flags, source)
        return result.stderr if result.returncode != 0 else ""

    return compile_text


@pytest.mark.parametrize("standard", ["c99", "c11", "c++11"])
@pytest.mark.parametrize("header", HEADERS)
def test_header_compiles_alone(errors_in, header, standard):
    assert errors_in(f"#include <shoal/{header}>\n", standard) == ""


@pytest.mark.parametrize("standard", ["c11", "c++11", "c++20"])
def test_type_of_gives_each_key_type(errors_in, standard):
    assert errors_in((HERE / "type_of.c").read_text(), standard) == ""


@pytest.mark.parametrize("standard", ["c11", "c++11"])
def test_type_of_refuses_other_types(errors_in, standard):
    def compiles(element):
        text = f"""#include <shoal/shoal.h>
            struct pair {{ int key, value; }};
            shoal_type type_of({element} *keys) {{ return SHOAL_TYPE_OF(keys); }}"""
        return errors_in(text, standard, warnings=[]) == ""

    elements = ["int", "char", "bool", "void", "long double", "struct pair", "int *"]
    assert [element for element in elements if compiles(element)] == ["int"]


@pytest.mark.parametrize("standard", ["c11", "c++11"])
def test_launch_arguments_take_buffers_and_numbers_only(errors_in, standard):
    def compiles(declaration):
        text = f"""#include <shoal/shoal.h>
            shoal_status launch(shoal_queue *queue, shoal_program *program, {declaration}) {{
                shoal_launch_size size = SHOAL_LAUNCH_SIZE_INIT;
                return shoal_launch(queue, program, "k", &size,
                                    SHOAL_ARGUMENTS(x, 1, 2.5f, SHOAL_ARGUMENT(x)));
            }}\n"""
        return errors_in(text, standard) == ""

    good = ["shoal_buffer *const x", "size_t x", "int8_t x", "bool x", "shoal_argument x"]
    bad = ["float *x", "void *x", "const char *x", "shoal_queue *x"]
    assert [each for each in good + bad if compiles(each)] == good


@pytest.mark.parametrize("standard", ["c99", "c++11"])
def test_initialisers_set_every_field(errors_in, standard):
    text = """#include <shoal/shoal.h>
        shoal_build_options options = SHOAL_BUILD_OPTIONS_INIT;
        shoal_check_options check = SHOAL_CHECK_OPTIONS_INIT;
        shoal_emit_options emit = SHOAL_EMIT_OPTIONS_INIT;
        shoal_tune_options tune = SHOAL_TUNE_OPTIONS_INIT;
        shoal_launch_size size = SHOAL_LAUNCH_SIZE_INIT;\n"""
    assert errors_in(text, standard) == ""
