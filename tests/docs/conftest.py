import os

import pytest
from pages import BUILD, output_of


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", BUILD, "--prefix", folder)
    return folder


@pytest.fixture
def installed(prefix, monkeypatch, tmp_path):
    """Works in an empty folder, as a user who has installed shoal."""
    libraries = next(prefix.rglob("libshoal.a")).parent
    monkeypatch.setenv("PATH", str(prefix / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(libraries), prepend=os.pathsep)
    monkeypatch.setenv("PKG_CONFIG_PATH", str(libraries / "pkgconfig"), prepend=os.pathsep)
    monkeypatch.setenv("CMAKE_PREFIX_PATH", str(prefix))
    monkeypatch.chdir(tmp_path)
    return prefix
