"""What `shoal sort` takes of the machine when its input doesn't fit, and what it leaves behind."""

import os
import re
import resource
import select
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from command import COMMAND, IS_SANITIZED, assert_fails, shoal, slow_if_sanitized, sort

MIB = 1 << 20
KEYS = np.random.default_rng(1).integers(0, 1 << 32, 1 << 17, "u4")
FORMATS = {
    "raw": (["--type=u32"], KEYS.tobytes()),
    "text": ([], "".join(f"{key}\n" for key in KEYS[:50_000]).encode()),
}

each_format = pytest.mark.parametrize("form", FORMATS)
needs_plain_build = pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer takes memory of its own")


def limit(kind: int, most: int) -> Callable[[], None]:
    return lambda: resource.setrlimit(kind, (most, most))


@pytest.mark.parametrize("size", ["1K", "1.5m", "2GiB", "10 MB", "4096", "2^20", "5e6", "25%"])
def test_sizes(size: str) -> None:
    assert sort("--memory", size, stdin=b"2\n1\n") == b"1\n2\n"


@pytest.mark.parametrize(
    "size", ["", "0", "100", "-1G", "1X", "1GG", "G", "1.2.3M", "0x9999", "9e99"]
)
def test_wrong_sizes(size: str) -> None:
    assert_fails(shoal("sort", "--memory", size), 2, "--memory needs")


@each_format
def test_the_folder(tmp_path: Path, form: str) -> None:
    words, data = FORMATS[form]
    absent = tmp_path / "absent"
    environment = {"TMPDIR": str(absent)}
    expected = sort(*words, stdin=data, env=environment)
    result = shoal("sort", *words, "--memory=64K", stdin=data, env=environment)
    assert_fails(result, 2, absent, "can't create a temporary file", "--temp-dir")
    chosen = ["--memory=64K", "--temp-dir", tmp_path]
    assert sort(*words, *chosen, stdin=data, env=environment) == expected
    assert_fails(shoal("sort", "--temp-dir", absent, stdin=b"1\n"), 2, absent)


@slow_if_sanitized
@each_format
def test_few_files_are_open(form: str) -> None:
    words, data = FORMATS[form]
    few_files = limit(resource.RLIMIT_NOFILE, 10)
    assert sort(*words, "--memory=8K", stdin=data, preexec_fn=few_files) == sort(*words, stdin=data)


def large_input(form: str, size: int) -> bytes:
    data = FORMATS[form][1]
    if form == "text":
        # Long rows give way to short ones, which cost more for their size.
        long_rows = data.replace(b"\n", b" " * 200 + b"\n")
        return long_rows * (size // len(long_rows)) + data * 20
    return data * (size // len(data))


# A child's peak starts at its parent's, so the parent must be small.
PEAK_OF = """import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss * 1024)
sys.exit(os.waitstatus_to_exitcode(status))"""


@needs_plain_build
@each_format
@pytest.mark.parametrize("is_pipe", [False, True])
def test_the_budget_is_kept(tmp_path: Path, form: str, is_pipe: bool) -> None:
    path = tmp_path / "input"
    data = large_input(form, 64 * MIB)
    if not is_pipe:
        path.write_bytes(data)
    words = [
        COMMAND,
        "sort",
        *FORMATS[form][0],
        "--memory=6M",
        "-o",
        path,
        "-" if is_pipe else path,
    ]
    result = subprocess.run(
        [sys.executable, "-S", "-c", PEAK_OF, *words],
        input=data if is_pipe else b"",
        stdout=subprocess.PIPE,
        check=True,
    )
    assert int(result.stdout) < (6 + 32) * MIB
    assert path.stat().st_size == len(data)
    sort("--check", *FORMATS[form][0], path)
    path.unlink()


@needs_plain_build
@pytest.mark.parametrize(("form", "size"), [("raw", 60 * MIB), ("text", 9 * MIB // 2)])
def test_the_budget_covers_a_named_algorithm(tmp_path: Path, form: str, size: int) -> None:
    """The input fits the budget, but not along with the radix sort's copy."""
    path = tmp_path / "input"
    path.write_bytes(b"2\n1\n1\n2\n" * (size // 8))
    words = [COMMAND, "sort", *FORMATS[form][0], "--memory=64M", "--algorithm=radix", path]
    peak = subprocess.check_output([sys.executable, "-S", "-c", PEAK_OF, *words, "-o", path])
    assert int(peak) < (64 + 32) * MIB
    path.unlink()


@needs_plain_build
@pytest.mark.parametrize(("form", "kind"), [("raw", "RLIMIT_AS"), ("text", "RLIMIT_DATA")])
def test_the_default_follows_a_limit(tmp_path: Path, form: str, kind: str) -> None:
    path = tmp_path / "input"
    words = FORMATS[form][0]
    data = large_input(form, 96 * MIB)
    sort(*words, "-o", path, stdin=data, preexec_fn=limit(getattr(resource, kind), 88 * MIB))
    assert path.stat().st_size == len(data)
    sort("--check", *words, path)
    path.unlink()


def assert_intact(folder: Path, data: bytes, partial_files: int = 0) -> None:
    assert len(list(folder.glob("shoal-*.partial"))) == partial_files
    assert len(list(folder.iterdir())) == 1 + partial_files
    assert (folder / "data").read_bytes() == data


@each_format
def test_no_room_for_runs(tmp_path: Path, form: str) -> None:
    words, data = FORMATS[form]
    (tmp_path / "data").write_bytes(data)
    words = [*words, "data", "-o", "data", "--memory=64K", "--temp-dir=."]
    result = shoal("sort", *words, cwd=tmp_path, preexec_fn=limit(resource.RLIMIT_FSIZE, 99_999))
    assert_fails(result, 3, "a temporary file in .", "File too large")
    assert_intact(tmp_path, data)


@each_format
def test_no_room_for_the_output(form: str) -> None:
    words, data = FORMATS[form]
    result = shoal("sort", *words, "--memory=512K", "-o", "/dev/full", stdin=data)
    assert_fails(result, 3, "/dev/full: can't write: No space left on device")


# The disk grows, so that it fills up in each pass in turn, until the sort succeeds.
ON_SMALL_DISKS = """for size in 600 800 1000 1200 1400 1600 2000 2400 2800 3200 4000; do
    mount -t tmpfs -o size=${size}k none disk && cp data disk/ || exit
    "$@" disk/data -o disk/data --temp-dir disk 2>&1
    echo "code $? with" $(ls disk) $(cmp -s data disk/data && echo intact)
    umount disk
done"""


@slow_if_sanitized
@each_format
def test_a_full_disk_at_any_stage(tmp_path: Path, form: str) -> None:
    words, data = FORMATS[form]
    (tmp_path / "data").write_bytes(data)
    (tmp_path / "disk").mkdir()
    isolated = ["unshare", "--map-root-user", "--mount"]
    trial = [*isolated, "mount", "-t", "tmpfs", "none", "disk"]
    if not shutil.which("unshare") or subprocess.run(trial, cwd=tmp_path).returncode != 0:
        pytest.skip("a small file system can't be mounted here")
    command = [*isolated, "sh", "-c", ON_SMALL_DISKS, "sh", COMMAND, "sort", *words, "--memory=64K"]
    log = subprocess.check_output(command, cwd=tmp_path, text=True)
    outcomes = re.findall("^code .*", log, re.MULTILINE)
    assert set(outcomes) == {"code 3 with data intact", "code 0 with data"}
    assert log.count("No space left on device") == outcomes.count("code 3 with data intact")


def bytes_written(process: subprocess.Popen[bytes]) -> int:
    try:
        return int(Path(f"/proc/{process.pid}/io").read_text().split("wchar:")[1].split()[0])
    except (PermissionError, ProcessLookupError):  # it has just ended
        return 0


@slow_if_sanitized
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@each_format
def test_a_signal_at_any_stage(tmp_path: Path, form: str, number: int) -> None:
    words, data = FORMATS[form][0], FORMATS[form][1] * 4
    expected = sort(*words, stdin=data)
    path = tmp_path / "data"
    command = [COMMAND, "sort", *words, path, "-o", path, "--memory=128K", "--temp-dir", tmp_path]
    interrupted = 0
    # Runs are written, then merged into longer ones, and then into the output.
    for times in (0.1, 0.7, 1.5, 2.1, 2.8, 4, 5.6):
        path.write_bytes(data)
        default_action = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
        with subprocess.Popen(command, preexec_fn=default_action) as process:
            while process.poll() is None and bytes_written(process) < times * len(data):
                time.sleep(0.001)
            process.send_signal(number)
        if path.read_bytes() == expected:
            assert_intact(tmp_path, expected)
            continue
        interrupted += 1
        assert process.returncode == -number
        assert_intact(tmp_path, data, partial_files=number == signal.SIGKILL)
        for partial in tmp_path.glob("*.partial"):
            partial.unlink()
    assert interrupted > 0


def test_a_terminal_shows_progress() -> None:
    """Slow pipes at both ends make each pass last."""
    screen, terminal = os.openpty()
    shown = b""

    def look() -> bytes:
        return os.read(screen, 9999) if select.select([screen], [], [], 0.05)[0] else b""

    command = [COMMAND, "sort", "--type=u32", "--memory=64K"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal, bufsize=0
    ) as process:
        assert process.stdin is not None and process.stdout is not None
        # However soon reading shows, there is then enough output to draw merging out.
        process.stdin.writelines([KEYS.tobytes()] * 4)
        for _ in range(200):
            process.stdin.write(KEYS.tobytes())
            if b"so far" in (shown := shown + look()):
                break
        process.stdin.close()
        while process.stdout.read(1 << 16):
            shown += b"" if b"left" in shown else look()
    while more := look():
        shown += more
    assert process.returncode == 0
    assert re.search(rb"shoal sort: reading, [\d.]+ .iB so far", shown)
    assert re.search(rb"shoal sort: merging, \d+% of [\d.]+ .iB, about \d+:\d\d:\d\d left", shown)
    assert shown.endswith(b"\r\x1b[K")
    os.close(screen)
    os.close(terminal)
