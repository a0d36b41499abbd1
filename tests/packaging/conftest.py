import pytest
from commands import BUILD, run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that has been moved, so that any path recorded in it is wrong."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="session")
def libdir(prefix):
    return next(prefix.rglob("libshoal.a")).parent
