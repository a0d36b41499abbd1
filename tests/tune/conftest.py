"""Each test has a folder of its own, and all share one empty store, apart from other suites'."""

import shutil

import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, tmp_path_factory, monkeypatch):
    store = tmp_path_factory.getbasetemp() / "store"
    shutil.rmtree(store / "tuning", ignore_errors=True)
    monkeypatch.setenv("SHOAL_CACHE_DIR", str(store))
    monkeypatch.chdir(tmp_path)
