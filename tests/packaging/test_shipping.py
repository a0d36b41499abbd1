"""The examples of docs/shipping.md, with an installed shoal."""

import os
import re
import shlex
import shutil

import pytest
from commands import SOURCE, run

PAGE = (SOURCE / "docs/shipping.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)


@pytest.fixture
def project(tmp_path, monkeypatch, prefix, libdir):
    for name, language in [("reverse.cu", "cuda"), ("main.c", "c"), ("CMakeLists.txt", "cmake")]:
        (tmp_path / name).write_text(*blocks(language))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("PKG_CONFIG_PATH", f"{libdir}/pkgconfig")
    return tmp_path


@pytest.mark.parametrize("session", blocks("console"), ids=["static", "gdb", "gdb-run"])
def test_sessions_print_what_the_page_says(project, session):
    lines = session.splitlines()
    typed = [line.removeprefix("(gdb) ") for line in lines if line.startswith("(gdb) ")]
    if typed and not shutil.which("gdb"):
        pytest.skip("gdb is not installed")
    script = "\n".join(line.removeprefix("$ ") for line in lines if line.startswith("$ "))
    batch = " ".join(f"-ex {shlex.quote(command)}" for command in typed)
    printed = iter(
        run("sh", "-ec", script.replace("gdb -q", f"gdb -nx -batch {batch}")).splitlines()
    )
    for line in lines:
        assert line.startswith(("$ ", "(gdb) ")) or line in printed


def test_cmake_follows_included_files(project, prefix):
    kernel, header = project / "reverse.cu", project / "extra.h"
    kernel.write_text(
        '#include "extra.h"\n' + kernel.read_text().replace("[mirror]", "[mirror] + EXTRA")
    )
    header.write_text("#define EXTRA 0\n")
    run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=Debug")
    assert "Compiling the kernels" in run("cmake", "--build", "build")
    assert run("build/reverse") == "4 3 2 1\n"
    assert "Compiling the kernels" not in run("cmake", "--build", "build")
    header.write_text("#define EXTRA 10\n")
    run("cmake", "--build", "build")
    assert run("build/reverse") == "14 13 12 11\n"
