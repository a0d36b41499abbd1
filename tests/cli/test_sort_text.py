"""`shoal sort` on text, against Python's exact decimals."""

import csv
import gzip
import os
import random
from decimal import Decimal

import pytest
from command import assert_fails, real_file, shoal, sort

MISSING = ["NA", "nan"]


def text(cells: list[str]) -> bytes:
    return "".join(cell + "\n" for cell in cells).encode()


def in_order(cells: list[str], reverse: bool = False, nan_first: bool = False) -> list[str]:
    missing = [cell for cell in cells if cell in MISSING]
    numbers = sorted((cell for cell in cells if cell not in MISSING), key=Decimal, reverse=reverse)
    return missing + numbers if nan_first else numbers + missing


def close_numbers(seed: int, count: int) -> list[str]:
    """Numbers that often tie, or differ only in a late digit, in many spellings."""
    rng = random.Random(seed)
    stem = "".join(rng.choices("0123456789", k=80))
    cells = []
    for _ in range(count):
        digits = stem[: rng.choice([0, 3, 14, 15, 16, 17, 18, 33, 34, 35, 52, 80])]
        digits += "".join(rng.choices("019", k=rng.randint(1, 3)))
        point = rng.choice([0, 1, len(digits)])
        exponent = rng.choice([0, 0, 0, 5, -254, -256, 254, 256, 9999, -9999])
        spelled = f"{digits[:point]}.{digits[point:]}e{exponent - point}"
        plain = rng.choice([digits, "00" + digits, f"{digits[:point]}.{digits[point:]}"])
        number = rng.choice(["", "-", "+"]) + rng.choice([spelled, plain])
        cells.append(number if rng.random() < 0.95 else rng.choice([*MISSING, "inf", "-inf"]))
    return cells


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("nan_first", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_exact_stable_order(seed: int, reverse: bool, nan_first: bool) -> None:
    flags = ["-r"] * reverse + ["--nan-first"] * nan_first
    cells = close_numbers(seed, 10_000)
    result = sort(*flags, stdin=text(cells))
    assert result.decode().splitlines() == in_order(cells, reverse, nan_first)
    assert sort("--check", *flags, stdin=result) == b""


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (b"", b""),
        (b"\n", b""),
        (b"7", b"7\n"),
        (b"price", b"price\n"),
        (b"1e3\n5\n+7\n", b"5\n+7\n1e3\n"),
        (b"010\n9\n", b"9\n010\n"),
        (b"0\n-0.0\n0e5\n-1\n", b"-1\n0\n-0.0\n0e5\n"),
        (b"9007199254740993\n.5\n9007199254740992", b".5\n9007199254740992\n9007199254740993\n"),
        (b"price\n2\n1", b"price\n1\n2\n"),
        (b"sales 2024\n2\n1\n", b"sales 2024\n1\n2\n"),
        (b"x,\n2,\n1,\n", b"x,\n1,\n2,\n"),
        (b"Temp \xb0C\n2\n1\n", b"Temp \xb0C\n1\n2\n"),
        (b"\r\n \nprice\n2\n1\n", b"\r\n \nprice\n1\n2\n"),
        (b"NA\n2\n\n1\n", b"1\n2\nNA\n"),
        (b"\n2\n1\n", b"1\n2\n"),
        (b"x\r\n2\r\n\r\n1", b"x\r\n1\r\n2\r\n"),
        (b"2\r\n1\r", b"1\r\n2\r\n"),
        (b"3\n2\r\n1", b"1\n2\r\n3\n"),
        (b"3\r1\r\n2\n", b"1\r\n2\n3\r"),
        (b"1,5\n10\n1,25\n", b"1,25\n1,5\n10\n"),
        (b"$1,200.50\n$30\n", b"$30\n$1,200.50\n"),
        (b"2 000\n1 000\n", b"1 000\n2 000\n"),
        (b"day\n3 Feb 2024\n9 Jan 2024\n", b"day\n9 Jan 2024\n3 Feb 2024\n"),
        (b"# made by hand\n2\n1\n", b"# made by hand\n1\n2\n"),
        (b"Prices\n\nprice\n2\n1\n", b"Prices\n\nprice\n1\n2\n"),
        (b"x\r2\r1", b"x\r1\r2\r"),
        (b"\xef\xbb\xbf", b"\xef\xbb\xbf"),
        (b"\xef\xbb\xbf2\n1\n", b"\xef\xbb\xbf1\n2\n"),
        (b"\xef\xbb\xbfx\n2\n1\n", b"\xef\xbb\xbfx\n1\n2\n"),
        (b'"x"\n""\n"10"\n 9\t\n', b'"x"\n 9\t\n"10"\n""\n'),
    ],
)
def test_lines_come_back_as_they_were(given: bytes, wanted: bytes) -> None:
    assert sort(stdin=given) == wanted


def test_the_longest_numbers_and_lines() -> None:
    cells = ["7" * 4095 + last for last in "312"] + ["1" + "0" * 200_000, "0" * 200_000 + "1"]
    assert sort(stdin=text(cells)) == text(in_order(cells))
    assert_fails(shoal("sort", stdin=b"7" * 4097), 2, "column 1: '777", "...' has too many digits")


def test_the_locale_changes_nothing() -> None:
    german = {**os.environ, "LC_ALL": "de_DE.UTF-8"}
    assert sort(stdin=b"1.5\n1.25\n10.1\n", env=german) == b"1.25\n1.5\n10.1\n"


@pytest.mark.parametrize(
    ("given", "phrase"),
    [
        (b"1\n2\nthree\n", "line 3, column 1: 'three' is not a number, unlike '1' in line 1"),
        (b"\nx\r\ny\r\n", "line 2: 'x' is not a number, and may or may not be a header"),
        (b"x\nabout 5\n1\n2\n3\n", "line 2, column 1 (x): 'about 5' is not a number"),
        (b"1\n12abc\n", "line 2, column 1: '12abc' is not a number"),
        (b"a,b\n1,2\n", "has 2 columns, so give --by"),
        (b"1,234\n999\n", "line 1, column 1: '1,234' can be read two ways"),
        (b"2\t1\n", "has 2 columns"),
        (b"3 -1 2e3\n", "has 3 columns"),
        (b"1\n2\0\n", "is not text"),
        (b"\0\0\x80?\0\0\0@", "raw binary needs --type"),
        (b"\3\0\1\0\2\0\4\0", "raw binary needs --type"),
        ("2\n1\n".encode("utf-32"), "is UTF-32"),
        ("2\n1\n".encode("utf-16") + b"3", "ends within a character"),
        (gzip.compress(b"2\n1\n", mtime=0), "gzip"),
        (b"PK\3\4", ".npz"),
    ],
)
def test_refusals(given: bytes, phrase: str) -> None:
    assert_fails(shoal("sort", stdin=given), 2, "standard input: ", phrase)


@pytest.mark.parametrize(
    ("given", "phrase"),
    [
        (b"x\n1\n1.0\n3\n2\n0\n", "line 5: not sorted: '2' belongs before '3'"),
        (b"1\nNA\n2\n", "line 3: not sorted"),
        (text([str(10**40 + last) for last in (1, 3, 3, 2)] + ["0"]), "line 4: not sorted"),
    ],
)
def test_check_names_the_first_line(given: bytes, phrase: str) -> None:
    assert_fails(shoal("sort", "--check", stdin=given), 1, phrase)


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("weather.csv", "pressure"),
        ("weather.csv", "wind_gust"),
        ("zipcodes.csv", "zip_code"),
        ("zipcodes.csv", "longitude"),
        ("birdstrikes.csv", "Speed IAS in knots"),
        ("machine_temperature_system_failure.csv", "value"),
    ],
)
def test_real_columns(name: str, column: str) -> None:
    with real_file(name).open(newline="", encoding="utf-8") as file:
        cells = [row[column] or "NA" for row in csv.DictReader(file)]
    assert sort(stdin=text([column, *cells])).decode().splitlines() == [column, *in_order(cells)]
