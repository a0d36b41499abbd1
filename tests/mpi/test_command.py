"""shoal-mpi sort, against shoal sort. Starting MPI is slow, so each run checks several things."""

import contextlib
import io
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

MPIRUN, SHOAL, SHOAL_MPI = (
    os.environ[name] for name in ["SHOAL_MPIRUN", "SHOAL_COMMAND", "SHOAL_MPI_COMMAND"]
)
# Each rank prints its exit code and succeeds, which spares mpirun's slow way of ending a job.
REPORTING = '"$0" "$@"; echo "exit $?"'


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def keys_of(dtype, count):
    """Random bits with many ties, and for floats both zeros and NaNs of both signs.

    Times have NaT, and the least and the greatest of the others.
    """
    random = np.random.default_rng(count)
    dtype = np.dtype(dtype)
    pool = np.frombuffer(random.bytes(200 * dtype.itemsize), dtype).copy()
    if dtype.kind == "f":
        pool[:4] = [0.0, -0.0, np.nan, -np.nan]
    if dtype.kind in "mM":
        pool.view(f"{dtype.byteorder}i8")[:3] = [-(2**63), 1 - 2**63, 2**63 - 1]
    return pool[random.integers(0, len(pool), count)]


def run(ranks, *arguments, before=""):
    command = [MPIRUN, "-n", str(ranks), "sh", "-c", before + REPORTING, SHOAL_MPI, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=True)


def sort(ranks, *arguments):
    result = run(ranks, "sort", *arguments)
    assert (result.stdout, result.stderr) == ("exit 0\n" * ranks, "")


def on_one_machine(*arguments):
    return subprocess.run([SHOAL, "sort", *arguments], capture_output=True, check=True).stdout


def snapshot():
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}


def assert_fails(code, phrase, *arguments, before=""):
    """Every rank has the same code, one says why, and no file is changed or left behind."""
    Path("out").write_bytes(b"earlier")
    files = snapshot()
    result = run(3, *arguments, before=before)
    assert result.stdout == f"exit {code}\n" * 3, result.stderr
    assert result.stderr.count(phrase) == 1, result.stderr
    assert snapshot() == files


@pytest.mark.parametrize(
    ("ranks", "dtype", "count", "options"),
    [
        (1, "<i4", 1000, []),
        (2, ">f8", 30001, ["-r"]),
        (3, "<f2", 5000, ["--nan-first", "--threads", "2"]),
        (4, "<f4", 100003, []),
        (4, ">i2", 9999, ["--argsort", "-r"]),
        (7, "|u1", 5, []),
        (2, "<u8", 0, []),
        (3, "<M8[ns]", 5000, []),
        (2, ">m8[15s]", 5000, ["-r", "--nan-first"]),
        (2, ">M8[D]", 5000, ["--argsort", "--nan-first"]),
        (2, "<m8[us]", 5000, ["-r"]),
    ],
)
def test_npy_gives_the_bytes_of_shoal_sort(ranks, dtype, count, options):
    np.save("in.npy", keys_of(dtype, count))
    sort(ranks, "in.npy", "-o", "out.npy", *options)
    assert Path("out.npy").read_bytes() == on_one_machine("in.npy", *options)
    assert sorted(snapshot()) == ["in.npy", "out.npy"]


def test_raw_file_is_replaced_through_a_link_and_keeps_its_mode():
    keys_of("<u2", 70001).tofile("keys")
    Path("keys").chmod(0o640)
    Path("link").symlink_to("keys")
    expected = on_one_machine("--type", "bf16", "keys")
    sort(3, "--type", "bf16", "keys", "-o", "link")
    assert Path("link").is_symlink()
    assert Path("keys").read_bytes() == expected
    assert Path("keys").stat().st_mode & 0o777 == 0o640


def test_long_path_with_a_colon_and_a_header_of_version_2():
    folder = Path("ufs:" + "a" * 200, "b" * 200)
    folder.mkdir(parents=True)
    keys = keys_of("<i8", 1000)
    with (folder / "in:1.npy").open("wb") as file:
        np.lib.format.write_array(file, keys, version=(2, 0))
    sort(2, folder / "in:1.npy", "-o", folder / "out:1.npy")
    assert np.array_equal(np.load(folder / "out:1.npy"), np.sort(keys))


def test_pipe_is_written_in_order():
    keys = keys_of("<u8", 3 * 2**17 + 2)  # one part is exactly a relayed message, and two are more
    np.save("in.npy", keys)
    os.mkfifo("pipe")
    with open("copy", "wb") as copy:
        reader = subprocess.Popen(["timeout", "300", "cat", "pipe"], stdout=copy)
    sort(3, "in.npy", "-o", "pipe")
    assert reader.wait() == 0
    assert Path("copy").read_bytes() == on_one_machine("in.npy")


def npy_bytes(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


GOOD = npy_bytes(np.arange(100))


@pytest.mark.parametrize(
    ("content", "options", "phrase"),
    [
        (GOOD[:-3], [], "in: byte 925: truncated"),
        (GOOD + b"x", [], "in: byte 928: trailing bytes"),
        (npy_bytes(np.zeros((2, 3))), [], "has the shape (2, 3)"),
        (npy_bytes(np.zeros(2, complex)), [], "can't use the dtype"),
        (npy_bytes(np.zeros(2, [("when", "M8[s]")])), [], "can't use the dtype"),
        (b"3\n1\n2\n", [], "is no .npy file"),
        (b"1234567", ["--type", "f32"], "the last key has 3 of its 4 bytes"),
        (GOOD, ["--type", "u8"], "leave out --type"),
        (GOOD, ["--revrese"], "shoal-mpi sort: unknown option '--revrese'"),
        (GOOD, ["-o", "nowhere/out"], "nowhere/out: can't create"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(content, options, phrase):
    Path("in").write_bytes(content)
    assert_fails(2, phrase, "sort", "in", "-o", "out", *options)


def test_input_that_is_a_pipe_is_refused_without_waiting_for_it():
    os.mkfifo("in")
    assert_fails(2, "is no regular file", "sort", "in", "-o", "out")


def test_write_that_fails_on_the_last_rank_alone():
    keys_of("<u8", 3 * 2**20).tofile("in")
    limit = f"ulimit -f {20 * 2**20 // 512}; "
    phrase = "rank 2: out: can't write"
    assert_fails(3, phrase, "sort", "--type", "u64", "in", "-o", "out", before=limit)


def test_full_device():
    keys_of("<u8", 2**19).tofile("in")
    assert_fails(3, "No space left", "sort", "--type", "u64", "in", "-o", "/dev/full")


def test_help_is_printed_once():
    output = run(2, "sort", "--help").stdout
    assert (output.count("Usage:"), output.count("exit 0")) == (1, 2)


def resident_bytes(process):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf(
            "SC_PAGESIZE"
        )
    return 0


@pytest.mark.parametrize("rank", [0, 1])
def test_signal_to_any_rank_leaves_the_earlier_output_and_no_partial_one(rank):
    with open("in", "wb") as file:
        file.truncate(2**29)
    Path("out").write_bytes(b"earlier")
    script = 'echo "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}" $$; exec "$0" sort --type u8 in -o out'
    command = [MPIRUN, "-n", "2", "sh", "-c", script, SHOAL_MPI]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as job:
        processes = dict(map(int, job.stdout.readline().split()) for _ in range(2))
        # Each rank reads its 256 MiB after it has learnt of the partial file.
        while min(map(resident_bytes, processes.values())) < 2**27:
            assert job.poll() is None
            time.sleep(0.002)
        os.kill(processes[1 - rank], signal.SIGSTOP)
        os.kill(processes[rank], signal.SIGTERM)
        while resident_bytes(processes[rank]) > 0:
            time.sleep(0.002)
        with contextlib.suppress(ProcessLookupError):
            os.kill(processes[1 - rank], signal.SIGKILL)  # as mpirun may, before it can clean up
    assert job.returncode != 0
    assert sorted(path.name for path in Path().iterdir()) == ["in", "out"]
    assert Path("out").read_bytes() == b"earlier"
