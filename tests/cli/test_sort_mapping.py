"""Files that are large enough to be mapped, and what others do to them meanwhile."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from command import COMMAND, shoal, sort

ROWS = [b"%063d\n" % number for number in range(80 << 10)]  # they fill whole pages
GIVEN = b"".join(reversed(ROWS))
SORTED = b"".join(ROWS)


@pytest.fixture
def path(tmp_path: Path) -> Path:
    (tmp_path / "given").write_bytes(GIVEN)
    return tmp_path / "given"


@pytest.mark.parametrize("last", [b"", b"99999", b"9" * 4095, b"9" * 4096])
def test_the_last_line_may_end_anywhere_in_a_page(path: Path, last: bytes) -> None:
    path.write_bytes(GIVEN + last)
    assert sort(path) == SORTED + (last and last + b"\n")
    assert path.read_bytes() == GIVEN + last


def test_the_output_may_be_the_input(path: Path) -> None:
    sort(path, "-o", path)
    assert path.read_bytes() == SORTED


def test_standard_output_may_be_open_on_the_input(path: Path) -> None:
    with path.open("r+b") as output:
        assert shoal("sort", path, stdout=output).returncode == 0
    assert path.read_bytes() == SORTED


@pytest.mark.parametrize("skipped", [0, 3])
def test_standard_input_is_consumed_from_where_it_stands(path: Path, skipped: int) -> None:
    with path.open("rb", buffering=0) as given:
        given.seek(skipped * len(ROWS[0]))
        output = subprocess.check_output([COMMAND, "sort"], stdin=given, timeout=120)
        assert given.tell() == len(GIVEN)
    assert output == b"".join(ROWS[: len(ROWS) - skipped])


@pytest.mark.parametrize("mode", ["wb", "r+b", "ab"])
@pytest.mark.parametrize("is_suspended", [False, True])
def test_a_later_writer_changes_nothing(path: Path, mode: str, is_suspended: bool) -> None:
    # A group of its own is not orphaned, so it can be suspended.
    with subprocess.Popen(
        [COMMAND, "sort", path],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: (os.setpgid(0, 0), signal.signal(signal.SIGTSTP, signal.SIG_DFL)),
    ) as process:
        assert process.stdout is not None
        start = process.stdout.read(1)
        if is_suspended:
            process.send_signal(signal.SIGTSTP)
            assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
        with path.open(mode) as writer:
            writer.write(b"x" * (1 << 20))
        process.send_signal(signal.SIGCONT)
        output = start + process.stdout.read()
    assert process.returncode == 0
    assert output == SORTED
