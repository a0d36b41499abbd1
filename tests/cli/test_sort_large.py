"""Beyond its budget, `shoal sort` gives the output, the messages and the exit code that it gives in
memory."""

import gzip
import io
import os
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import COMMAND, IS_SANITIZED, assert_fails, real_file, shoal, slow_if_sanitized, sort

# More than the start from which a table's form is guessed, so that the rest arrives in pieces.
LONG_BYTES = 2_300_000
NO_FOLDER = {"TMPDIR": "/no/such/folder"}


def assert_same(tmp_path: Path, data: bytes, words: str, budget: str, code: int = 0) -> bytes:
    """From a file and from a pipe. Returns the messages."""
    path = tmp_path / "input"
    path.write_bytes(data)
    with path.open("rb") as file:
        expected = shoal("sort", *words.split(), stdin=file)
    assert expected.returncode == code, expected.stderr
    bounded = ["sort", *words.split(), "--memory", budget, "--temp-dir", tmp_path]
    # A sanitizer is slow, so there each case takes one of the two ways.
    for is_pipe in [(len(data) + len(words)) % 2] if IS_SANITIZED else [False, True]:
        with path.open("rb") as file:
            result = shoal(*bounded, stdin=data if is_pipe else file)
        assert (result.returncode, result.stderr) == (code, expected.stderr)
        is_same = result.stdout == expected.stdout
        assert is_same
    assert list(tmp_path.iterdir()) == [path]
    return expected.stderr


def saved(array: np.ndarray) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def awkward_floats(count: int) -> np.ndarray:
    """Many ties whose bits differ, so that any loss of stability shows."""
    source = np.random.default_rng(1)
    keys = source.integers(-50, 50, count).astype("f4")
    keys[source.random(count) < 0.1] = -0.0
    is_nan = source.random(count) < 0.1
    keys.view("u4")[is_nan] = source.integers(0, 1 << 32, is_nan.sum(), "u4") | 0x7FC00000
    return keys


def trades(count: int) -> np.ndarray:
    source = np.random.default_rng(2)
    items = np.zeros(count, [("name", "U3"), ("time", ">M8[s]"), ("price", "f4"), ("id", "u2")])
    items["name"] = source.choice(["a", "ab", "é", "abc"], count)
    items["time"] = source.choice(np.array(["NaT", 5, -7, 10**9], "M8[s]"), count)
    items["price"] = awkward_floats(count)
    items["id"] = np.arange(count)
    return items


FLAGS = ["", "-r --nan-first", "--argsort", "--first 7", "--first 900 --argsort -r", "--first 0"]


@pytest.mark.parametrize("flags", FLAGS)
@pytest.mark.parametrize("budget", ["2K", "600K"])  # many passes; one, with threads
def test_arrays(tmp_path: Path, budget: str, flags: str) -> None:
    count = 3001 if budget == "2K" else 200_001
    keys = awkward_floats(count)
    assert_same(tmp_path, keys.tobytes(), f"--type f32 {flags}", budget)
    assert_same(tmp_path, saved(keys.astype(">f4")), flags, budget)
    assert_same(tmp_path, saved(trades(count // 5)), f"--by name,time:desc {flags}", budget)


@pytest.mark.parametrize("dtype", ["?", "i1", ">u2", "f2", "u8", "S5", "m8[s]"])
def test_dtypes(tmp_path: Path, dtype: str) -> None:
    numbers = np.random.default_rng(3).integers(0, 100, 5000)
    assert_same(tmp_path, saved(numbers.astype(dtype)), "", "4K")
    assert_same(tmp_path, saved(numbers.astype(dtype)), "--argsort", "4K")


@pytest.mark.parametrize("step", [1, -1, 0])
def test_arrays_with_order(step: int) -> None:
    keys = np.arange(20_000) * step
    expected = np.argsort(keys, kind="stable").tobytes()
    assert sort("--type=i64", "--argsort", "--memory=16K", stdin=keys.tobytes()) == expected


def test_items_larger_than_the_budget(tmp_path: Path) -> None:
    assert_same(tmp_path, saved(np.array(list("shoalsorts"), "S5000")), "", "1K")


def test_checking_arrays_needs_no_files(tmp_path: Path) -> None:
    assert sort("--check", "--memory=1K", stdin=saved(np.arange(999)), env=NO_FOLDER) == b""
    # Some of these fall between two batches.
    for position in range(26, 31):
        keys = np.arange(999)
        keys[[position, 500]] = -1
        assert f"index {position}:".encode() in assert_same(tmp_path, saved(keys), "-c", "1K", 1)
    assert_same(tmp_path, saved(np.sort(trades(300), order="id")), "-c --by id", "1K")
    assert_same(tmp_path, saved(trades(300)), "-c", "1K", 1)


@pytest.mark.parametrize("flags", ["", "--check"])
def test_arrays_of_a_wrong_size(tmp_path: Path, flags: str) -> None:
    keys = awkward_floats(999)
    assert b"truncated" in assert_same(tmp_path, saved(keys)[:-4], flags, "1K", 2)
    assert b"trailing" in assert_same(tmp_path, saved(keys) + b"x", flags, "1K", 2)
    assert_same(tmp_path, keys.tobytes()[:-1], f"--type f32 {flags}", "1K", 2)


@pytest.mark.parametrize("flags", ["", "--argsort -r", "--first 3", "--first 0", "--check"])
def test_arrays_of_several_axes(tmp_path: Path, flags: str) -> None:
    keys = awkward_floats(4200).astype(">f4")
    if flags == "--check":
        keys = np.arange(4200)
        keys[4001] = -1
    cube = keys.reshape(70, 20, 3)
    for array, axis in [(keys.reshape(4200, 1), 0), (cube, 1), (cube, 2), (cube.T, 0)]:
        assert_same(tmp_path, saved(array), f"--axis {axis} {flags}", "8K", flags == "--check")


def test_lanes_that_cannot_fit(tmp_path: Path) -> None:
    data = saved(awkward_floats(4000).reshape(40, 100))
    result = shoal("sort", "--memory=4K", "--axis=0", stdin=data)
    assert_fails(result, 2, "(40, 100) along axis 0", "--memory 1M or more")
    assert sort("--memory=1M", "--axis=0", stdin=data) == sort("--axis=0", stdin=data)
    (tmp_path / "short").write_bytes(data[:-1])
    assert_fails(shoal("sort", "--memory=4K", tmp_path / "short"), 2, "truncated")


def filled(rows: list[str], size: int = LONG_BYTES) -> str:
    """Rows drawn from these, in which {} stands for a count."""
    source = random.Random(4)
    count = size * len(rows) // len("".join(rows).replace("{}", "12345"))
    return "".join(row.replace("{}", str(i)) for i, row in enumerate(source.choices(rows, k=count)))


PAD = "x" * 70
CITIES = [
    "Oslo",
    "Frankfurt an der Oder",
    "Frankfurt am Main",
    '"Rome, ""old""\n1,2,3\n"',
    "",
    "🐟",
]
PRICES = ["1.5", "1.50", "-3", "NA", "0.1234567890123456789", "0.1234567890123456788"]
ROWS = [f"{city},{price},{PAD}{{}}\n" for city in CITIES for price in PRICES]
SALES = "# a comment\ncity,price,note\n" + filled([*ROWS, "\n"])


@pytest.mark.parametrize("flags", [*FLAGS, "--threads 1"])
def test_tables(tmp_path: Path, flags: str) -> None:
    assert_same(tmp_path, SALES.encode(), f"--by city,price:desc {flags}", "600K")


def test_many_passes_over_a_list(tmp_path: Path) -> None:
    data = filled(["7\n", "+7\n", "{}\n", "-{}.5\n", "1e3\n"], 40_000).encode()
    for flags in ("", "--argsort", "--first 50"):
        assert_same(tmp_path, data, flags, "4K")


@pytest.mark.parametrize(
    ("data", "flags"),
    [
        pytest.param(SALES.replace("\n", "\r\n").rstrip().encode(), "", id="unfinished CRLF"),
        pytest.param(SALES.replace("\n", "\r").encode(), "", id="CR"),
        pytest.param(SALES.encode("utf-16"), "", id="UTF-16"),
        pytest.param((SALES + "end\n\nof it\n\n").encode(), "--footer 2", id="footer"),
        pytest.param((SALES + "Total,5,\n").encode(), "", id="totals"),
        pytest.param(("```\n" + SALES[12:] + "```\n").encode(), "", id="fence"),
        pytest.param(("# far\n" * 400_000 + SALES).encode(), "", id="long top"),
        pytest.param((SALES + "\n" * 999_999 + "a,1,\n" * 5).encode(), "", id="blank lines"),
        pytest.param(b"city,price\n" + b"\n" * LONG_BYTES, "", id="no rows"),
    ],
)
def test_forms(tmp_path: Path, data: bytes, flags: str) -> None:
    assert_same(tmp_path, data, f"--by price {flags}", "200K")


@slow_if_sanitized
def test_text_that_fits_without_its_rows(tmp_path: Path) -> None:
    """It is mapped, or read to its end, before that shows."""
    assert_same(tmp_path, filled(["{}.0000000\n", "-{}\n"], 4_300_000).rstrip().encode(), "", "6M")


def test_rows_larger_than_the_budget(tmp_path: Path) -> None:
    quoted = '"' + "line\n" * 500_000 + '"'
    rows = [f"9,{quoted}\n", *(f"{i % 7},{i}\n" for i in range(2999)), f"3,{'y' * 70_000}\n"]
    assert_same(tmp_path, "".join(["a,b\n", *rows, *rows]).encode(), "--by a", "1M")


def column(cells: list[str], late: str) -> bytes:
    """A table in which a late cell may overturn what the others suggest."""
    rows = filled([f"{cell}\t{PAD}{{}}\n" for cell in cells])
    return f"a\tb\n{rows}{late}\tlate\n{rows[: rows.index(chr(10), 99_999) + 1]}".encode()


DATES = ["01/02/2024", "02/01/2024", "1/2/2024", "03/01/2024"]
LATE_CELLS = {
    "month first": (DATES, "12/31/2024", b""),
    "decimal comma": (["1.000", "1000", "2.500", "7"], "0,5", b""),
    "text after nothing": (["NA", ""], "word", b""),
    "dates after nothing": (["NA", ""], "2024-01-31", b""),
    "doubt without effect": (["1/1/2024", "2/2/2024"], "3/4/2024", b""),
    "mild doubt": (["5", "7"], "1.234", b"is read with a decimal point"),
    "like numbers": (["12 kg", "7 kg"], "1 kg", b"sorted by its bytes"),
}
FAULTS = {
    "word among numbers": (["1", "2"], "word", b"is not a number, unlike"),
    "number among words": (["one", "two"], "3", b"is not a number, unlike"),
    "doubt": (["5", "7"], "1,234", b"can be read two ways"),
    "doubt among ties": (["1000", "2000"], "1,000", b"can be read two ways"),
    "contradiction": (["1.5", "2"], "2,5", b"contradicts"),
    "currencies": (["$1", "2"], "€3", b"differs in its currency"),
    "ragged": (["1", "2"], "3\t4", b"has 3 cells"),
    "open quote": (["1", "2"], '"3', b"a quote is not closed"),
}


@pytest.mark.parametrize("case", list(LATE_CELLS)[:: 2 if IS_SANITIZED else 1])
def test_a_late_cell_changes_the_reading(tmp_path: Path, case: str) -> None:
    cells, late, note = LATE_CELLS[case]
    data = column(cells, late)
    assert note in assert_same(tmp_path, data, "--by a", "200K")
    assert_same(tmp_path, data, "--by a --first 30 --argsort -r", "200K")
    assert_same(tmp_path, data, "--by a --check", "200K", 1)
    assert_same(tmp_path, shoal("sort", "--by=a", stdin=data).stdout, "--by a --check", "200K")


@pytest.mark.parametrize("case", list(FAULTS)[:: 2 if IS_SANITIZED else 1])
def test_a_late_cell_is_refused(tmp_path: Path, case: str) -> None:
    cells, late, cause = FAULTS[case]
    for flags in ("", "--first 1", "--check"):
        assert cause in assert_same(tmp_path, column(cells, late), f"--by a {flags}", "200K", 2)


def test_a_word_at_either_end_gets_its_hint(tmp_path: Path) -> None:
    numbers = filled([f"{{}},{PAD}\n"])
    data = f"a,b\n{numbers}end,\n".encode()
    assert b"--footer 1" in assert_same(tmp_path, data, "--by a", "200K", 2)
    data = f"a,b\nunit,\n{numbers}".encode()
    assert b"--top 2" in assert_same(tmp_path, data, "--by a --header 1", "200K", 2)


@slow_if_sanitized
def test_checking_a_table_finds_a_descent_between_batches(tmp_path: Path) -> None:
    for position in range(1, 12):
        numbers = [-1 if i == position else i for i in range(200)]
        data = "".join(f"{number}\n" for number in numbers).encode()
        assert f"line {position + 1}:".encode() in assert_same(tmp_path, data, "-c", "1K", 1)


def test_checking_a_file_needs_no_other(tmp_path: Path) -> None:
    path = tmp_path / "input"
    path.write_text(filled(["{}\n"], 99_999))
    assert sort("--check", "--memory=16K", path, env=NO_FOLDER) == b""


@pytest.mark.parametrize(
    ("name", "keys"),
    [("weather.csv", "3,2:desc"), ("birdstrikes.csv", "1,4"), ("zipcodes.csv", "state,latitude")],
)
def test_files_written_by_others(tmp_path: Path, name: str, keys: str) -> None:
    assert_same(tmp_path, real_file(name).read_bytes(), f"--by {keys}", "200K")


def test_the_manual(tmp_path: Path) -> None:
    page = (Path(__file__).resolve().parents[2] / "docs/large-files.md").read_text()
    np.save(tmp_path / "prices.npy", [2, 1])
    (tmp_path / "sales.csv.gz").write_bytes(gzip.compress(b"city,price\nb,1\na,2\na,3\n"))
    environment = {**os.environ, "PATH": f"{Path(COMMAND).parent}:{os.environ['PATH']}"}
    examples = page.split("```")[1].removeprefix("sh")
    subprocess.run(["sh", "-ec", examples], cwd=tmp_path, env=environment, check=True)
    assert list(np.load(tmp_path / "prices.npy")) == [1, 2]
    assert (tmp_path / "sorted.csv").read_text() == "city,price\na,3\na,2\nb,1\n"
