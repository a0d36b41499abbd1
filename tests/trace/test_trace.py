"""SHOAL_TRACE, on the scenes of traced.c."""

import os
import re
import resource
import signal
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from trace_file import named, read_trace

HEADERS = Path(__file__).resolve().parents[2] / "include" / "shoal"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def play(scene, path="trace.json", code=0, **options):
    words = [os.environ["TRACED_PROGRAM"], scene]
    env = {**os.environ, "SHOAL_TRACE": path}
    result = subprocess.run(words, env=env, capture_output=True, timeout=120, **options)
    assert (result.returncode, result.stderr) == (code, b"")
    return result.stdout.decode()


def sorts_in(scene, **options):
    play(scene, **options)
    return named(read_trace(), "shoal_sort")


def test_every_sorting_function_shows():
    names = ["sort", "records", "segments", "merge", "buffer_sort"]
    text = "".join((HEADERS / f"{name}.h").read_text() for name in names)
    functions = set(re.findall(r"SHOAL_API shoal_status (\w+)", text))
    assert len(functions) > 20
    play("everything")
    slices = read_trace()
    for function in functions:
        assert {event["args"]["n"] for event in named(slices, function)} == {4}, function
    assert named(slices, "shoal_sort")[0]["args"]["type"] == "i32"
    assert len(named(slices, "sort")) == 3


def test_threads_and_processes_lose_nothing():
    tracks = Counter((event["pid"], event["tid"]) for event in sorts_in("crowd"))
    assert sorted(tracks.values()) == [1] + [200] * 8
    assert len({process for process, _ in tracks}) == 5


def test_a_run_replaces_the_last_but_children_do_not():
    Path("trace.json").write_text("stale " * 1000)
    assert len(sorts_in("forks")) == 2
    assert len(sorts_in("forks")) == 2


def test_work_from_before_a_fork_shows_once():
    play("queue")
    assert sorted(event["args"]["traffic"] for event in named(read_trace(), "fill")) == [1, 1, 2]


def test_it_outlasts_dlclose():
    assert len(sorts_in("loads")) == 4


def test_it_outlasts_a_kill():
    assert len(sorts_in("killed", code=-signal.SIGKILL)) == 1


def test_it_never_writes_to_a_file_of_the_programs():
    assert len(sorts_in("daemon")) == 2
    assert Path("own").read_bytes() == b""


def test_a_name_may_hold_the_process():
    assert play("ask", "trace-%p.json") == ""
    (path,) = Path().iterdir()
    assert path.name == f"trace-{read_trace(path)[0]['pid']}.json"


def test_an_empty_name_is_none():
    assert play("ask", "") == ""
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("absent/t.json", "No such file"),
        (".", "directory"),
        ("pipe", "no regular file"),
        ("x" * 5000, "too long"),
    ],
    ids=["absent", "folder", "pipe", "long"],
)
def test_an_unwritable_file_stops_nothing(path, cause):
    os.mkfifo("pipe")
    assert cause in play("ask", path)


def test_a_full_file_stays_whole():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    assert "too large" in play("ask", preexec_fn=limit)
    assert 10 < len(read_trace()) < 200
