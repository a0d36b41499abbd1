"""Each way of installing the Python package, in a clean environment outside the checkout.

`make test-pip` runs this. It is apart from `make test` because pip builds the library anew.
"""

import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
USE = """
import pathlib, sys
import numpy as np, shoal
assert pathlib.Path(shoal.__file__).is_relative_to(sys.prefix)
assert (pathlib.Path(shoal.__file__).parent / "py.typed").exists()
x = np.zeros(1, np.int32)
shoal.compile("__global__ void k(int *x) { *x = 7; }").kernel().launch(x, grid=1, block=1)
print(shoal.argsort([3, 1, 2]).tolist(), x[0], shoal.__version__)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    scratch = tmp_path_factory.getbasetemp()
    # The first build is made quick, and equal relative paths let ccache serve the others.
    environment = os.environ | {
        "CMAKE_ARGS": "-DCMAKE_C_FLAGS_RELEASE=-O0 -DSHOAL_EMBED_PTX=OFF",
        "SKBUILD_BUILD_DIR": "build/pip",
        "CMAKE_C_COMPILER_LAUNCHER": shutil.which("ccache") or "",
        "CCACHE_BASEDIR": str(scratch),
        "TMPDIR": str(scratch),
        "SHOAL_CACHE_DIR": str(scratch / "cache"),
    }
    environment.pop("PYTHONPATH", None)

    def run(*command, cwd=scratch, given=None):
        result = subprocess.run(
            command, cwd=cwd, env=environment, input=given, capture_output=True, text=True
        )
        assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
        return result.stdout

    return run


@pytest.fixture(scope="module")
def checkout(run, tmp_path_factory):
    """A repository of the working tree's files."""
    copy = tmp_path_factory.mktemp("checkout")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Copy", cwd=copy)
    return copy


def install_and_use(run, folder, requirement):
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    python, command = folder / "bin/python", folder / "bin/shoal"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", requirement)
    version = run(command, "--version").split()[1]
    assert run(python, "-c", USE) == f"[1, 2, 0] 7 {version}\n"
    assert run(command, "sort", given="3\n1\n2\n") == "1\n2\n3\n"


def test_a_checkout(run, checkout, tmp_path):
    install_and_use(run, tmp_path, checkout)


def test_a_git_url(run, checkout, tmp_path):
    install_and_use(run, tmp_path, f"git+file://{checkout}")


def test_an_sdist_and_its_wheel(run, checkout, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, checkout)
    (sdist,), (wheel,) = tmp_path.glob("*.tar.gz"), tmp_path.glob("*.whl")
    assert "-cp311-abi3-" in wheel.name
    with tarfile.open(sdist) as archive:
        assert not [name for name in archive.getnames() if "/build/" in name]
    install_and_use(run, tmp_path / "from-wheel", wheel)
    install_and_use(run, tmp_path / "from-sdist", sdist)
