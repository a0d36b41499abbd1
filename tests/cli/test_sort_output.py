"""Where `shoal sort` writes, and what is left when it can't."""

import os
import resource
import signal
import stat
import subprocess
from pathlib import Path
from typing import Any

import pytest
from command import COMMAND, assert_fails, shoal, sort

GIVEN = b"2\n1\n"
SORTED = b"1\n2\n"


@pytest.fixture
def old(tmp_path: Path) -> Path:
    path = tmp_path / "old"
    path.write_bytes(GIVEN)
    return path


def assert_alone_with(path: Path, content: bytes) -> None:
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == content


def test_in_place_keeps_the_mode(old: Path) -> None:
    old.chmod(0o654)
    assert sort("old", "-o", "old", cwd=old.parent, umask=0o077) == b""
    assert_alone_with(old, SORTED)
    assert stat.S_IMODE(old.stat().st_mode) == 0o654


def test_a_new_file_follows_the_umask(tmp_path: Path) -> None:
    path = tmp_path / ("n" * 255)
    sort("-o", path, stdin=GIVEN, umask=0o027)
    assert_alone_with(path, SORTED)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


@pytest.mark.parametrize("dangling", [False, True])
def test_links_are_followed(tmp_path: Path, dangling: bool) -> None:
    target = tmp_path / "folder" / "target"
    target.parent.mkdir()
    if not dangling:
        target.touch()
    (tmp_path / "1").symlink_to("folder/target")
    (tmp_path / "absolute").symlink_to(tmp_path / "1")
    sort("-o", tmp_path / "absolute", stdin=GIVEN)
    assert_alone_with(target, SORTED)
    assert (tmp_path / "1").is_symlink()
    assert (tmp_path / "absolute").is_symlink()


@pytest.mark.parametrize(
    ("name", "cause"),
    [(".", "Is a directory"), ("no/file", "No such file"), ("loop", "symbolic links")],
)
def test_wrong_paths(tmp_path: Path, name: str, cause: str) -> None:
    (tmp_path / "loop").symlink_to("loop")
    assert_fails(shoal("sort", "-o", name, stdin=GIVEN, cwd=tmp_path), 2, f"{name}: can't", cause)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write any file")
def test_a_read_only_file_stays(old: Path) -> None:
    old.chmod(0o444)
    assert_fails(shoal("sort", old, "-o", old), 2, old, "Permission denied")
    assert_alone_with(old, GIVEN)


def test_a_named_pipe_is_written_directly(tmp_path: Path) -> None:
    path = tmp_path / "pipe"
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        sort("-o", path, stdin=GIVEN)
        assert reader.read() == SORTED
    assert path.is_fifo()


@pytest.mark.parametrize("name", ["-", "/dev/fd/1"])
def test_a_redirection_is_respected(old: Path, name: str) -> None:
    with old.open("ab") as appended:
        sort("-o", name, stdin=GIVEN, stdout=appended)
    assert_alone_with(old, GIVEN + SORTED)


def test_notes_stay_out_of_the_output_when_standard_error_is_closed(old: Path) -> None:
    given, wanted = b"x,y\na,d\nb,c\n", b"x,y\nb,c\na,d\n"
    assert b"note" in shoal("sort", "--by=2", stdin=given).stderr
    assert sort("--by=2", stdin=given, preexec_fn=lambda: os.close(2)) == wanted
    sort("--by=2", "-o", old, stdin=given, preexec_fn=lambda: os.close(2))
    assert_alone_with(old, wanted)


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_closed_input_is_not_an_empty_one(old: Path, name: str) -> None:
    assert shoal("sort", name, "-o", old, preexec_fn=lambda: os.close(0)).returncode != 0
    assert_alone_with(old, GIVEN)


def test_a_closed_output_is_an_error(old: Path) -> None:
    assert_fails(shoal("sort", old, preexec_fn=lambda: os.close(1)), 3, "standard output")


def test_a_terminal_gets_text_but_no_binary() -> None:
    screen, terminal = os.openpty()
    assert_fails(shoal("sort", "--type", "u8", stdin=b"ba", stdout=terminal), 2, "give -o")
    sort(stdin=b"1", stdout=terminal)
    assert os.read(screen, 1) == b"1"
    os.close(screen)
    os.close(terminal)


def test_bad_input_harms_nothing(old: Path) -> None:
    for path in (old, old.with_name("new")):
        assert_fails(shoal("sort", "-o", path, stdin=b"1\nx\n"), 2, "line 2")
    assert_alone_with(old, GIVEN)


@pytest.mark.parametrize("words", ["sort", "sort --type u8", "sort -o /dev/fd/1", "--help"])
def test_a_full_device(words: str) -> None:
    with open("/dev/full", "wb") as full:
        result = shoal(*words.split(), stdin=GIVEN, stdout=full)
    assert_fails(result, 3, "can't write: No space left on device")


@pytest.mark.parametrize("repeats", [1000, 100_000])
def test_a_file_size_limit_harms_nothing(old: Path, repeats: int) -> None:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    result = shoal("sort", "-o", old, stdin=GIVEN * repeats, preexec_fn=limit)
    assert_fails(result, 3, f"{old}: can't write: File too large")
    assert_alone_with(old, GIVEN)


def signal_midway(path: Path, number: int, disposition: Any) -> int:
    with subprocess.Popen(
        [COMMAND, "sort", "--type", "u8", "-o", path],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, disposition),
    ) as process:
        assert process.stdin is not None
        # This is more than a pipe holds, so the command is reading by the time it returns.
        process.stdin.write(bytes(2 << 20))
        assert len(list(path.parent.glob("*.partial"))) == 1
        process.send_signal(number)
    return process.returncode


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_nothing_behind(old: Path, number: int) -> None:
    assert signal_midway(old, number, signal.SIG_DFL) == -number
    assert_alone_with(old, GIVEN)


def test_an_ignored_signal_stays_ignored(old: Path) -> None:
    assert signal_midway(old, signal.SIGHUP, signal.SIG_IGN) == 0
    assert_alone_with(old, bytes(2 << 20))
