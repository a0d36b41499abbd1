"""The Debian packages that `make deb` makes."""

import re
import shutil

import pytest
from commands import BUILD, SOURCE, run
from test_mpi import needs_mpi

pytestmark = pytest.mark.skipif(
    not (shutil.which("dpkg-shlibdeps") and shutil.which("file")),
    reason="Debian packages need dpkg-dev and file",
)


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """Each package's unpacked files by its name, with the control files in DEBIAN."""
    folder = tmp_path_factory.mktemp("deb")
    strict_umask = ["sh", "-c", 'umask 077 && exec "$@"', "sh"]
    run(*strict_umask, "cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    unpacked = {}
    for archive in folder.glob("*.deb"):
        name = archive.name.split("_")[0]
        unpacked[name] = folder / name
        run("dpkg-deb", "--raw-extract", archive, unpacked[name])
    return unpacked


def field(package, name):
    return re.search(rf"(?m)^{name}: (.*)", (package / "DEBIAN/control").read_text())[1]


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def test_they_hold_all_that_is_installed_once(packages, prefix):
    packed = [name for package in packages.values() for name in files_in(package / "usr")]
    installed = [
        re.sub(r"(man1/.*)", r"\1.gz", name).replace("site-functions", "vendor-completions")
        for name in files_in(prefix)
    ]
    licences = [f"share/doc/{name}/copyright" for name in packages]
    assert sorted(packed) == sorted(installed + licences)


def test_each_has_the_licence_and_the_trigger_and_is_readable_by_all(packages):
    for name, package in packages.items():
        licence = package / f"usr/share/doc/{name}/copyright"
        assert licence.read_text() == (SOURCE / "LICENSE").read_text()
        assert (package / "DEBIAN/triggers").read_text() == "activate-noawait ldconfig\n"
        assert {path.name for path in package.iterdir()} == {"DEBIAN", "usr"}
        assert run("find", package / "usr", "!", "-perm", "-o=r") == ""


def test_shoal_runs_and_needs_no_mpi(packages):
    shoal = packages["shoal"]
    assert field(shoal, "Version") in run(shoal / "usr/bin/shoal", "--version").split()
    needed = {entry.split()[0] for entry in field(shoal, "Depends").split(",")}
    assert needed - {"libjansson4"} == {"libc6"}
    assert [name for name in files_in(shoal) if "mpi" in name and "/doc/" not in name] == []


@needs_mpi
def test_shoal_mpi_needs_the_same_shoal_and_an_mpi(packages):
    needed = field(packages["shoal-mpi"], "Depends")
    assert f"shoal (= {field(packages['shoal'], 'Version')})" in needed
    assert re.search(r"\blib(openmpi|mpich)", needed)
